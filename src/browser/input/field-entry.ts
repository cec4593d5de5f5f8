import { ToolFailure } from '../../common/failure.js';
import { clip } from '../../common/text.js';
import { ignore } from '../../common/waiting.js';
import type { FieldSignature } from '../../page/act/redrawn-fields.js';
import type { Field, FieldKind, Handle } from '../../page/protocol.js';
import { quote } from '../../snapshot/escape.js';
import { ContextDestroyed, undefinedIfGone } from '../frames/isolated-world.js';
import type { Operation } from '../tab/operation.js';
import type { LocatorSource, RecordedInput, RecordedText } from '../tab/recorded-input.js';
import { aimAt } from './aim.js';
import { focused, insertText, typeKeyByKey } from './keyboard.js';
import { requireOpen } from './protected-fields.js';
import { record } from './record.js';
import type { Target } from './targets.js';

const MAX_QUOTED = 300;
/** Of a longer text only the last word is typed key by key. */
const MAX_KEYS = 100;
const TEXT_KINDS: FieldKind[] = ['text', 'combobox', 'segment', 'rich', 'editor'];

/** Text, or a secret, whose value depends on the frame that is to receive it. */
export type FieldInput = { text: string } | { secret: string; secretFor(frameUrl: string): string };

/** Reads the field back. Throws if it does not hold what was entered, and returns any remark. */
export type ReadBack = () => Promise<string | undefined>;

/** A field on the page and the text that is to go into it: what every way of entering text works with. */
export class FieldEntry {
  readonly operation: Operation;
  readonly text: string;
  readonly isSecret: boolean;
  /** The field as it was found. */
  readonly first: Field;
  /** Its handle changes if the page redraws the field. */
  target: Target;
  /** What the result is to say if a dialog comes of the last input. Unset when more is to follow. */
  finalSummary: string | undefined;
  readonly #input: FieldInput;
  #signature: FieldSignature | undefined;
  #findAgain: (() => Promise<Target>) | undefined;

  /** Throws if the field is closed to this input. */
  constructor(operation: Operation, target: Target, input: FieldInput, field: Field) {
    this.operation = operation;
    this.target = { ...target, field: undefined, handle: field.handle };
    this.first = field;
    this.isSecret = 'secretFor' in input;
    this.#input = input;
    this.text = this.#admit(field);
  }

  /** The same text, for a field that has opened in this one's place. */
  handOver(target: Target, field: Field, isLast = true): FieldEntry {
    const entry = new FieldEntry(this.operation, target, this.#input, field);
    if (isLast) entry.finalSummary = this.finalSummary;
    return entry;
  }

  get locator(): LocatorSource {
    return this.target.traced?.field.locator;
  }

  record(input: RecordedInput): void {
    record(this.operation, input);
  }

  /** The text as it may be kept. */
  recorded(text: string): RecordedText {
    return 'secret' in this.#input ? { secret: this.#input.secret } : text;
  }

  /** From now on a field that is plainly the same stands in for this one, should the page replace it. Failing that, `findAgain` is asked. */
  async followRedraws(findAgain?: () => Promise<Target>): Promise<void> {
    this.#findAgain = findAgain;
    this.#signature = await this.operation.call(this.target.world, 'fieldSignature', this.target.handle);
  }

  async inspect(): Promise<Field> {
    const { world, handle } = this.target;
    try {
      return await this.operation.call(world, 'field', handle, false);
    } catch (error) {
      const redrawn = error instanceof ContextDestroyed && !world.isLost ? await this.#findRedrawn() : undefined;
      if (redrawn === undefined) throw error;
      const field = await this.operation.call(world, 'field', redrawn, true);
      this.#admit(field);
      this.target = { ...this.target, handle: field.handle };
      return field;
    }
  }

  async #findRedrawn(): Promise<Handle | undefined> {
    const { world } = this.target;
    const same = this.#signature && (await this.operation.call(world, 'findRedrawnField', this.#signature));
    const found = same === undefined ? await this.#findAgain?.().catch(ignore) : undefined;
    return same ?? (found?.world === world ? found.handle : undefined);
  }

  /** Entering a value may rightly take the field away, as a search box does. */
  inspectIfPresent(): Promise<Field | undefined> {
    return this.inspect().catch(undefinedIfGone);
  }

  async focus(selectText = false): Promise<void> {
    const { operation } = this;
    const { world, handle, label } = this.target;
    // The real input of a combobox or an editor is often tiny, and under what is drawn for it; the focus decides.
    const obstacle = await aimAt(operation, this.target, 'type').then(
      () => undefined,
      (error: unknown) => error,
    );
    if (obstacle instanceof ToolFailure && obstacle.code !== 'not_visible') throw obstacle;
    if (!(await operation.prepare(() => world.call('focus', handle, selectText)))) {
      throw obstacle ?? new ToolFailure('not_editable', `The page keeps the focus from ${label}. Click it first.`);
    }
    await this.admitFocus();
  }

  /** Leaving a field is what makes a page take and check its value. */
  async leave(): Promise<void> {
    if (await this.operation.input(() => this.target.world.call('blur'))) this.record({ type: 'blur' });
  }

  /** Throws if the focus is in a field that is closed to this input. */
  async admitFocus(): Promise<void> {
    this.#admit((await focused(this.operation)).field);
  }

  /** Stops if the focus goes to what is no field, where letters would be commands, or to a field whose text they would spoil. */
  async typeKeyByKey(text: string): Promise<void> {
    if (text !== '') this.record({ type: 'keys', text: this.recorded(text) });
    let { handle } = this.target;
    const isWhole = await typeKeyByKey(this.operation, text, async (field, isLast) => {
      this.#admit(field);
      // The next box of a code is empty or short, and a redrawn field has taken this one's place.
      const holdsOtherText =
        this.first.kind === 'text' &&
        field.handle !== handle &&
        field.value.length > 1 &&
        field.maxLength === undefined;
      if (holdsOtherText && (await this.inspectIfPresent())?.focused === false) return false;
      ({ handle } = field);
      const takesText = field.kind === this.first.kind || TEXT_KINDS.includes(field.kind);
      if (isLast && takesText) this.beforeLastInput();
      return takesText;
    });
    if (isWhole) return;
    const field = await this.inspectIfPresent();
    throw this.rejected('lost the focus, so only the start of the text was typed', field && this.account(field));
  }

  /** Whether the page should get real keys. A secret goes in at once, or a page could echo a part of it. */
  async wantsKeys(): Promise<boolean> {
    return !this.isSecret && this.operation.call(this.target.world, 'hasKeyListener', this.target.handle);
  }

  /**
   * Types at the caret, for a page that listens for keys. With `lastWordOnly`, or for a long text, the rest goes in at
   * once: that is enough for suggestions, and sets off no automatic formatting. A line break is never the Enter key.
   */
  async typeAsPerson(text: string, lastWordOnly = false): Promise<void> {
    const isShort = !lastWordOnly && text.length <= MAX_KEYS && !/[\n\t]/.test(text);
    const keys = isShort ? text : (/\S{1,30}$/u.exec(text.slice(-MAX_KEYS))?.[0] ?? '');
    const rest = text.slice(0, text.length - keys.length);
    if (keys === '') return this.insert(rest);
    if (rest !== '') {
      this.record({ type: 'insert', text: rest });
      await this.operation.input(() => this.operation.tab.page.keyboard.insertText(rest));
    }
    await this.typeKeyByKey(keys);
  }

  /** Enters the text at the caret, at once, as an input method does. */
  insert(text: string): Promise<void> {
    this.beforeLastInput();
    this.record({ type: 'insert', text: this.recorded(text) });
    return insertText(this.operation, text);
  }

  /** Editors take pasted text as it is, where they indent or join typed lines. One that ignores the paste gets `insert`. */
  async paste(text: string): Promise<void> {
    const { world, handle } = this.target;
    this.beforeLastInput();
    const focus = this.first.isPart ? (await focused(this.operation)).target.handle : handle;
    if (!(await this.operation.input(() => world.call('paste', focus, text)))) return this.insert(text);
    this.record({ type: 'paste', text: this.recorded(text) });
  }

  /** Deletes what is selected. */
  deleteSelection(key: 'Backspace' | 'Delete' = 'Delete'): Promise<void> {
    this.beforeLastInput();
    this.record({ type: 'press', key });
    return this.operation.input(() => this.operation.tab.page.keyboard.press(key));
  }

  beforeLastInput(): void {
    if (this.finalSummary) this.operation.progress.completeWithNextInput(this.finalSummary);
  }

  /** A read-back that judges the field's value. With `exactly`, one that is right but written otherwise is remarked on. */
  expecting(isRight: (value: string) => boolean, exactly?: string): ReadBack {
    return async () => {
      const field = await this.inspectIfPresent();
      if (!field) return this.unchecked();
      if (!isRight(field.value)) throw this.notKept(field);
      return this.remarkOn(field, exactly);
    };
  }

  /** The remark for a field that the page took away before it could be read back. */
  unchecked(): string {
    return `${this.target.label} is gone from the page, so its value was not checked`;
  }

  remarkOn(field: Field, exactly?: string): string | undefined {
    const isReformatted = exactly !== undefined && field.value !== exactly;
    return !this.#isHidden(field) && (isReformatted || field.validationMessage) ? this.account(field) : undefined;
  }

  notKept(field: Field, advice?: string): ToolFailure {
    return this.rejected(['did not keep the value as given', advice].filter(Boolean).join('. '), this.account(field));
  }

  rejected(problem: string, content?: string): ToolFailure {
    return new ToolFailure('value_rejected', `The field (${this.target.label}) ${problem}.`, { content });
  }

  /** What the field holds and takes. It is text from the page. */
  account(field: Field): string {
    const isHidden = this.#isHidden(field);
    const { redactor } = this.operation.tab.environment;
    const facts = [
      !isHidden && `holds ${quote(clip(redactor.text(field.value), MAX_QUOTED))}`,
      field.expects && `expects ${quote(field.expects)}`,
      field.maxLength !== undefined && `takes at most ${field.maxLength} characters`,
      !isHidden && field.validationMessage && `the browser objects: ${quote(field.validationMessage)}`,
    ];
    return `${this.target.label} ${facts.filter(Boolean).join('; ')}`;
  }

  /** The one guard on what may go into a field. */
  #admit(field: Field): string {
    if ('secretFor' in this.#input) return this.#input.secretFor(field.frameUrl);
    requireOpen(this.operation, field);
    return this.#input.text;
  }

  #isHidden(field: Field): boolean {
    return this.isSecret || (field.protected && this.operation.tab.environment.protectsFields());
  }
}
