import { isDeepStrictEqual } from 'node:util';
import type { Dialog, ElementHandle, FileChooser, Page } from 'playwright-core';
import type { LivePrompt } from '../../common/live-view-protocol.js';
import { ignore } from '../../common/waiting.js';
import type { Tab } from '../tab/tab.js';
import { focusedFrame } from './clipboard.js';
import {
  type Answer,
  choose,
  describeAndClose,
  describeChooser,
  describeSuggestions,
  type Field,
  findField,
  type Unplaced,
  whenChosen,
} from './fields.js';

interface OpenField {
  handle: ElementHandle<Field>;
  prompt: LivePrompt;
}

/** Follows, for one view, what the browser draws above a page: a dialog, a list, a picker or a file chooser. */
export class LiveViewPrompts {
  readonly page: Page;
  readonly #tab: Tab;
  readonly #onChange: (prompt: LivePrompt | undefined) => void;
  #dialog: Dialog | undefined;
  #field: OpenField | undefined;
  /** Searches for suggestions overlap while the person types, and only the newest counts. */
  #searches = 0;

  constructor(tab: Tab, onChange: (prompt: LivePrompt | undefined) => void) {
    this.#tab = tab;
    this.page = tab.page;
    this.#onChange = onChange;
  }

  get hasDialog(): boolean {
    return this.#dialog !== undefined;
  }

  showDialog(dialog: Dialog): void {
    release(this.#takeField());
    this.#dialog = dialog;
    const type = dialog.type() as 'alert' | 'confirm' | 'prompt' | 'beforeunload';
    this.#onChange({ type, message: dialog.message(), defaultValue: dialog.defaultValue() });
  }

  /** The host, or the agent, may answer it too. */
  async showChooser(chooser: FileChooser): Promise<void> {
    const element = chooser.element() as ElementHandle<HTMLInputElement>;
    const chosen = element.evaluate(whenChosen).catch(ignore);
    // That handle is in an isolated world, from which the page would not get the paths of a folder's files.
    const handle = await (await element.ownerFrame())?.evaluateHandle((field) => field, element);
    if (!handle) return;
    this.#showField({ handle, prompt: await handle.evaluate(describeChooser) });
    await chosen;
    if (this.#field?.handle === handle) this.closeField();
  }

  /** Call it after an input that may have opened the list of a select, or a picker. */
  async findOpenField(): Promise<void> {
    const field = await describe(await findField(this.page.frames(), 'select:open, input:open'), describeAndClose);
    if (field) this.#showField(field);
  }

  /** Shows the `datalist` of the field that has the focus, if it also matches `condition`. */
  async findSuggestions(condition = ''): Promise<void> {
    const search = ++this.#searches;
    const handle = await findField([await focusedFrame(this.page)], `input[list]:focus${condition}`);
    const field = await describe(handle, describeSuggestions);
    if (search !== this.#searches) release(field);
    else if (field) this.#showField(field);
    else this.closeSuggestions();
  }

  closeDialog(): void {
    if (!this.#dialog) return;
    this.#dialog = undefined;
    this.#onChange(undefined);
  }

  closeField(): void {
    const field = this.#takeField();
    release(field);
    if (field) this.#onChange(undefined);
  }

  closeSuggestions(): void {
    this.#searches++;
    if (this.#field?.prompt.type === 'suggestions') this.closeField();
  }

  async answer(answer: Answer): Promise<void> {
    const [dialog, field] = [this.#dialog, this.#takeField()];
    this.closeDialog();
    if (dialog)
      return (answer.accept ? dialog.accept(answer.text ?? dialog.defaultValue()) : dialog.dismiss()).catch(ignore);
    if (!field) return;
    this.#onChange(undefined);
    if (field.prompt.type === 'file') this.#tab.modals.close(({ kind }) => kind === 'filechooser');
    // Not awaited: the page may answer the change with a dialog.
    field.handle
      .evaluate(choose, answer)
      .catch(ignore)
      .then(() => release(field));
  }

  #showField(field: OpenField): void {
    if (this.#dialog) {
      release(field);
      return;
    }
    const earlier = this.#takeField();
    release(earlier);
    this.#field = field;
    // Showing the same list again would lose the person's place in it.
    if (!isDeepStrictEqual(field.prompt, earlier?.prompt)) this.#onChange(field.prompt);
  }

  #takeField(): OpenField | undefined {
    const field = this.#field;
    this.#field = undefined;
    this.#searches++;
    return field;
  }
}

async function describe(
  handle: ElementHandle<Field> | undefined,
  inPage: (field: Field) => Unplaced | undefined,
): Promise<OpenField | undefined> {
  if (!handle) return undefined;
  const [box, described] = await Promise.all([handle.boundingBox(), handle.evaluate(inPage)]);
  return box && described ? { handle, prompt: { ...described, box } } : handle.dispose().then(ignore);
}

function release(field: OpenField | undefined): void {
  field?.handle.dispose().catch(ignore);
}
