import type { Dialog, ElementHandle, Page } from 'playwright-core';
import type { LiveInput, LivePrompt } from '../../common/live-view-protocol.js';
import { ignore } from '../../common/waiting.js';

type Answer = LiveInput & { type: 'answer' };
type Field = HTMLInputElement | HTMLSelectElement;

const OPEN_FIELD = 'select:open, input:open';

/** Follows what the browser draws above a page: a dialog, the list of a select, or a picker. */
export class LiveViewPrompts {
  readonly #page: Page;
  readonly #onChange: (prompt: LivePrompt | undefined) => void;
  #dialog: Dialog | undefined;
  #field: ElementHandle<Field> | undefined;

  constructor(page: Page, onChange: (prompt: LivePrompt | undefined) => void) {
    this.#page = page;
    this.#onChange = onChange;
  }

  get hasDialog(): boolean {
    return this.#dialog !== undefined;
  }

  showDialog(dialog: Dialog): void {
    this.#forgetField();
    this.#dialog = dialog;
    const type = dialog.type() as 'alert' | 'confirm' | 'prompt' | 'beforeunload';
    this.#onChange({ type, message: dialog.message(), defaultValue: dialog.defaultValue() });
  }

  /** For when the page has moved on, or someone else has answered. */
  clear(): void {
    if (!this.#dialog && !this.#field) return;
    this.#dialog = undefined;
    this.#forgetField();
    this.#onChange(undefined);
  }

  /** Call it after an input that may have opened a list or a picker. The browser's own is closed, since nobody sees it. */
  async findOpenField(): Promise<void> {
    const search = async (frame: Pick<Page, '$'>): Promise<ElementHandle<Field>> =>
      ((await frame.$(OPEN_FIELD)) as ElementHandle<Field> | null) ?? Promise.reject();
    const field = await Promise.any(this.#page.frames().map(search)).catch(ignore);
    const [box, described] = await Promise.all([field?.boundingBox(), field?.evaluate(describeAndClose)]);
    if (!field || !box || !described || this.#dialog) return;
    this.#forgetField();
    this.#field = field;
    this.#onChange({ ...described, box });
  }

  async answer({ accept, text, index }: Answer): Promise<void> {
    const [dialog, field] = [this.#dialog, this.#field];
    this.#field = undefined;
    this.clear();
    if (dialog) return (accept ? dialog.accept(text ?? dialog.defaultValue()) : dialog.dismiss()).catch(ignore);
    if (!field) return;
    this.#onChange(undefined);
    // Not awaited: the page may answer the change with a dialog.
    if (accept) void field.evaluate(choose, { text, index }).catch(ignore);
    field.dispose().catch(ignore);
  }

  #forgetField(): void {
    this.#field?.dispose().catch(ignore);
    this.#field = undefined;
  }
}

type Described = LivePrompt extends infer Each ? (Each extends { box: unknown } ? Omit<Each, 'box'> : never) : never;

/** Runs in the page. */
function describeAndClose(field: Field): Described {
  field.blur();
  field.focus();
  if (field instanceof HTMLInputElement) {
    return { type: 'picker', inputType: field.type, value: field.value, min: field.min, max: field.max };
  }
  const options = [...field.options].map((option) => ({
    label: option.label,
    selected: option.selected,
    disabled: Boolean(option.hidden) || option.matches(':disabled'),
  }));
  return { type: 'select', options };
}

/** Runs in the page. The prototype's setter goes round a framework's own, so that it notices the change. */
function choose(field: Field, { text, index }: { text?: string; index?: number }): void {
  if (field instanceof HTMLSelectElement) field.selectedIndex = index ?? field.selectedIndex;
  else Reflect.set(HTMLInputElement.prototype, 'value', text ?? field.value, field);
  for (const type of ['input', 'change'])
    field.dispatchEvent(new Event(type, { bubbles: true, composed: type === 'input' }));
}
