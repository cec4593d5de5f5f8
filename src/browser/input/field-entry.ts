import { ToolFailure } from '../../common/failure.js';
import { clip } from '../../common/text.js';
import type { FieldSignature } from '../../page/act/redrawn-fields.js';
import type { Field } from '../../page/protocol.js';
import { quote } from '../../snapshot/escape.js';
import { ContextDestroyed, undefinedIfGone } from '../frames/isolated-world.js';
import type { Operation } from '../tab/operation.js';
import { aimAt } from './aim.js';
import { focused, typeKeyByKey } from './keyboard.js';
import { requireOpen } from './protected-fields.js';
import type { Target } from './targets.js';

const MAX_QUOTED = 300;

/** Text, or a secret, whose value depends on the frame that is to receive it. */
export type FieldInput = { text: string } | { secretFor(frameUrl: string): string };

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

  /** Throws if the field is closed to this input. */
  constructor(operation: Operation, target: Target, input: FieldInput, field: Field) {
    this.operation = operation;
    this.target = { world: target.world, label: target.label, handle: field.handle };
    this.first = field;
    this.isSecret = 'secretFor' in input;
    this.#input = input;
    this.text = this.#admit(field);
  }

  /** From now on a field that is plainly the same stands in for this one, should the page replace it. */
  async followRedraws(): Promise<void> {
    this.#signature = await this.operation.call(this.target.world, 'fieldSignature', this.target.handle);
  }

  async inspect(): Promise<Field> {
    const { world, handle } = this.target;
    try {
      return await this.operation.call(world, 'field', handle, false);
    } catch (error) {
      if (!(error instanceof ContextDestroyed) || !this.#signature || world.isLost) throw error;
      const redrawn = await this.operation.call(world, 'findRedrawnField', this.#signature);
      if (redrawn === undefined) throw error;
      const field = await this.operation.call(world, 'field', redrawn, false);
      this.#admit(field);
      this.target = { ...this.target, handle: redrawn };
      return field;
    }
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

  /** Throws if the focus is in a field that is closed to this input. */
  async admitFocus(): Promise<void> {
    this.#admit((await focused(this.operation)).field);
  }

  typeKeyByKey(text: string): Promise<void> {
    return typeKeyByKey(this.operation, text, (field, isLast) => {
      this.#admit(field);
      if (isLast) this.beforeLastInput();
    });
  }

  beforeLastInput(): void {
    if (this.finalSummary) this.operation.progress.completeWithNextInput(this.finalSummary);
  }

  /** A read-back that judges the field's value. With `exactly`, one that is right but written otherwise is remarked on. */
  expecting(isRight: (value: string) => boolean, exactly?: string): ReadBack {
    return async () => {
      const field = await this.inspectIfPresent();
      if (!field) return undefined;
      if (!isRight(field.value)) throw this.notKept(field);
      return this.remarkOn(field, exactly);
    };
  }

  remarkOn(field: Field, exactly?: string): string | undefined {
    const isReformatted = exactly !== undefined && field.value !== exactly;
    return !this.#isHidden(field) && (isReformatted || field.objection) ? this.account(field) : undefined;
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
      !isHidden && field.objection && `the browser objects: ${quote(field.objection)}`,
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
