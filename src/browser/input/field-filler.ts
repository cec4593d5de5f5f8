import { ToolFailure } from '../../common/failure.js';
import { clip } from '../../common/text.js';
import { ignore } from '../../common/waiting.js';
import type { Field } from '../../page/protocol.js';
import { quote } from '../../snapshot/escape.js';
import { ContextDestroyed } from '../frames/isolated-world.js';
import type { Operation } from '../tab/operation.js';
import { aimAt } from './aim.js';
import { focused, insertText, typeKeyByKey } from './keyboard.js';
import { click } from './pointer.js';
import { requireOpen } from './protected-fields.js';
import type { Target } from './targets.js';
import { isFormOf } from './value-forms.js';
import { chooseFromDropdown, slideTo } from './widgets.js';

/** Text this short is typed key by key, since it may be a code that the page spreads over several boxes. */
const SHORT_CODE = /^\d{2,8}$/;
const MAX_RETYPED = 200;
const LISTED_CHOICES = 100;
const TRUTHS = new Map([
  ...['true', 'yes', 'on', 'checked', '1'].map((word) => [word, 'true'] as const),
  ...['false', 'no', 'off', 'unchecked', '0', ''].map((word) => [word, 'false'] as const),
]);

/** Text, or a secret, whose value depends on the frame that is to receive it. */
export type FieldInput = { text: string } | { secretFor(frameUrl: string): string };

/** Reads the field back. Throws if it does not hold what was entered, and returns any remark. */
export type ReadBack = () => Promise<string | undefined>;

/** A field that has been found and judged, and not yet touched. */
export class FieldFiller {
  readonly target: Target;
  readonly #operation: Operation;
  readonly #entry: FieldInput;
  readonly #text: string;

  private constructor(operation: Operation, target: Target, entry: FieldInput, field: Field) {
    this.#operation = operation;
    this.target = { ...target, handle: field.handle };
    this.#entry = entry;
    this.#text = this.#admit(field);
  }

  static async prepare(operation: Operation, target: Target, entry: FieldInput): Promise<FieldFiller> {
    return new FieldFiller(operation, target, entry, await operation.call(target.world, 'field', target.handle, true));
  }

  /** Replaces the field's value, or with `append` types at the caret. */
  async enter(append = false): Promise<ReadBack> {
    const field = await this.#field();
    const { label } = this.target;
    if (field.locked) {
      throw new ToolFailure('disabled', `The page has made ${label} ${field.locked}, so nothing was entered in it.`);
    }
    if (field.kind === 'toggle') return this.#toggle(field);
    if (field.kind === 'select') return this.#select();
    if (field.kind === 'dropdown') return this.#dropdown();
    if (field.kind === 'picker') return this.#pick(field);
    if (field.kind === 'slider') return this.#slide();
    if (field.kind === 'text' || field.kind === 'rich') {
      return 'secretFor' in this.#entry ? this.#typeSecret(field, append) : this.#type(field, append);
    }
    const advice = 'If it opens a list, an editor or a file chooser, click it, then use what appears.';
    throw new ToolFailure('not_editable', `Text cannot be entered in ${label}. ${advice}`);
  }

  /** The one guard on what may go into a field. */
  #admit(field: Field): string {
    if ('secretFor' in this.#entry) return this.#entry.secretFor(field.frameUrl);
    requireOpen(this.#operation, field);
    return this.#entry.text;
  }

  async #toggle(field: Field): Promise<ReadBack> {
    const wanted = TRUTHS.get(this.#text.trim().toLowerCase());
    if (!wanted) throw this.#rejected('takes "true" or "false"');
    if (field.value !== wanted) await click(this.#operation, this.target);
    return this.#expecting((value) => value === wanted);
  }

  async #select(): Promise<ReadBack> {
    const { world, handle } = this.target;
    await aimAt(this.#operation, this.target, 'type');
    const choice = await this.#operation.input(() => world.call('chooseByLabel', handle, this.#text));
    if ('choices' in choice) throw this.#noSuchOption(choice.choices);
    return this.#expecting((value) => value === choice.chosen);
  }

  async #dropdown(): Promise<ReadBack> {
    const { world, handle, label } = this.target;
    const choice = await chooseFromDropdown(this.#operation, this.target, this.#text);
    if ('choices' in choice) throw this.#noSuchOption(choice.choices);
    return async () => {
      const isShown = await this.#operation.call(world, 'showsChoice', handle, choice.chosen).catch(goneAs(true));
      // It may show a choice as a count or an icon, so this is no proof of failure.
      return isShown ? undefined : `${label} does not show that choice`;
    };
  }

  async #slide(): Promise<ReadBack> {
    const wanted = Number(this.#text.trim() || Number.NaN);
    if (Number.isNaN(wanted)) throw this.#rejected('takes a number');
    await slideTo(this.#operation, this.target, wanted);
    return this.#expecting((value) => Number(value) === wanted);
  }

  async #pick(field: Field): Promise<ReadBack> {
    const { world, handle } = this.target;
    const wanted = await this.#parsed(field);
    await aimAt(this.#operation, this.target, 'type');
    await this.#operation.input(() => world.call('setValue', handle, wanted));
    return this.#expecting((value) => value === wanted || Number(value) === Number(wanted));
  }

  async #typeSecret(field: Field, append: boolean): Promise<ReadBack> {
    const { world, handle } = this.target;
    await this.#operation.call(world, 'expectSecret', handle);
    return this.#type(field, append).finally(() => void world.call('expectSecret').catch(ignore));
  }

  async #type(field: Field, append: boolean): Promise<ReadBack> {
    const operation = this.#operation;
    const given = field.multiline ? this.#text.replace(/\r\n?/g, '\n') : this.#text.replace(/\r?\n/g, ' ');
    const text = field.expects && !append ? await this.#parsed(field) : given;
    const holdsText = (value: string): boolean => isFormOf(text, value, field.kind, append);
    const keyByKey = (): Promise<void> => typeKeyByKey(operation, text, (next) => void this.#admit(next));
    const isCode = SHORT_CODE.test(text) || (field.maxLength === 1 && text.length <= MAX_RETYPED);

    if (!append) await this.#selectAll(field);
    if (text === '') {
      if (!append && field.value) await operation.input(() => operation.tab.page.keyboard.press('Delete'));
    } else if (isCode) await keyByKey();
    else {
      await insertText(operation, text);
      const after = await this.#field().catch(goneAs(undefined));
      // A mask may take only one key at a time.
      if (after?.kind === 'text' && !append && !holdsText(after.value) && text.length <= MAX_RETYPED) {
        await this.#selectAll(field);
        await keyByKey();
      }
    }
    const after = await this.#field().catch(goneAs(undefined));
    const isSpread = after && !after.focused && after.value !== '' && text.startsWith(after.value);
    return this.#expecting(
      (value) => holdsText(value) || (isSpread === true && value === after.value),
      append || isSpread ? undefined : text,
    );
  }

  async #selectAll(field: Field): Promise<void> {
    const operation = this.#operation;
    const { world, handle, label } = this.target;
    // The real input of a combobox or an editor is often tiny, and under what is drawn for it; the focus decides.
    const obstacle = await aimAt(operation, this.target, 'type').then(
      () => undefined,
      (error: unknown) => error,
    );
    if (obstacle instanceof ToolFailure && obstacle.code !== 'not_visible') throw obstacle;
    if (!(await operation.input(() => world.call('focus', handle, field.kind === 'text')))) {
      throw obstacle ?? new ToolFailure('not_editable', `The page keeps the focus from ${label}. Click it first.`);
    }
    // An editor keeps a selection of its own, and may draw only part of its text.
    if (field.kind === 'rich') await operation.input(() => operation.tab.page.keyboard.press('ControlOrMeta+a'));
    this.#admit((await focused(operation)).field);
  }

  async #parsed({ expects }: Field): Promise<string> {
    const value = await this.#operation.call(this.target.world, 'parseValue', this.target.handle, this.#text);
    if (value === undefined)
      throw this.#rejected('cannot take that value, and was left as it was', `expects ${expects}`);
    return value;
  }

  #expecting(isRight: (value: string) => boolean, exactly?: string): ReadBack {
    return async () => {
      const field = await this.#field().catch(goneAs(undefined));
      if (!field) return undefined;
      const isHidden =
        'secretFor' in this.#entry || (field.protected && this.#operation.tab.environment.protectsFields());
      const { redactor } = this.#operation.tab.environment;
      const facts = [
        !isHidden && `holds ${quote(clip(redactor.text(field.value), 300))}`,
        field.expects && `expects ${quote(field.expects)}`,
        field.maxLength !== undefined && `takes at most ${field.maxLength} characters`,
        !isHidden && field.objection && `the browser objects: ${quote(field.objection)}`,
      ];
      const account = `${this.target.label} ${facts.filter(Boolean).join('; ')}`;
      if (!isRight(field.value)) throw this.#rejected('did not keep the value as given', account);
      const isReformatted = field.kind === 'text' && exactly !== undefined && field.value !== exactly;
      return !isHidden && (isReformatted || field.objection) ? account : undefined;
    };
  }

  #noSuchOption(labels: string[]): ToolFailure {
    const more = labels.length > LISTED_CHOICES ? `, ${labels.length - LISTED_CHOICES} more` : '';
    const listed = labels.slice(0, LISTED_CHOICES).map(quote).join(', ') || 'none; click it, and use what appears';
    return this.#rejected('has no such option. Use one of its labels', `options: ${listed}${more}`);
  }

  #rejected(problem: string, content?: string): ToolFailure {
    return new ToolFailure('value_rejected', `The field (${this.target.label}) ${problem}.`, { content });
  }

  #field(): Promise<Field> {
    return this.#operation.call(this.target.world, 'field', this.target.handle, false);
  }
}

function goneAs<T>(standIn: T): (error: unknown) => T {
  return (error) => {
    if (error instanceof ContextDestroyed) return standIn;
    throw error;
  };
}
