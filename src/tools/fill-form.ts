import { z } from 'zod';
import { FieldFiller, type ReadBack } from '../browser/input/field-filler.js';
import { pressKey } from '../browser/input/keyboard.js';
import { findTarget } from '../browser/input/targets.js';
import type { Operation } from '../browser/tab/operation.js';
import { settle } from '../browser/tab/settle.js';
import { ToolFailure } from '../common/failure.js';
import { CallHalted } from '../common/progress.js';
import { count } from '../common/text.js';
import { defineActionTool } from './page-tool.js';
import {
  fieldInputOf,
  hasTarget,
  labelled,
  optionalText,
  pageId,
  refArgument,
  TARGET_NEEDED,
} from './shared/arguments.js';

const field = z
  .strictObject({
    ref: refArgument,
    selector: optionalText,
    element: optionalText,
    value: z.string().optional().describe('Text, an option label, or true/false for a checkbox'),
    secret: optionalText,
  })
  .refine(hasTarget, TARGET_NEEDED)
  .refine(({ value, secret }) => (secret ? !value : value !== undefined), 'give either value or secret');

/** Failures that may only mean that an earlier field's effects are not in yet: a country fills its list of cities. */
const MAY_BE_EARLY = new Set(['value_rejected', 'disabled', 'not_visible', 'covered']);

export const fillForm = defineActionTool({
  name: 'fill_form',
  description: 'Fill several fields in one call, in order.',
  input: z.strictObject({
    pageId,
    fields: z.array(field).min(1).max(200),
    submit: z.boolean().optional().describe('Submit the form afterwards'),
  }),
  whileDialog: 'refuse',
  label: () => labelled('Fill a form', 'Заполнить форму'),

  async perform(args, operation, context) {
    // Every field is found and judged first, so that a bad one leaves the form untouched.
    const fillings: FieldFiller[] = [];
    for (const [index, each] of args.fields.entries()) {
      const entry = fieldInputOf({ text: each.value, secret: each.secret }, context);
      const prepare = async (): Promise<FieldFiller> =>
        FieldFiller.prepare(operation, await findTarget(operation, each), entry);
      fillings.push(await explained(prepare, `Field ${index + 1} is at fault, and none was filled.`));
    }
    const readBacks: ReadBack[] = [];
    for (const [index, filling] of fillings.entries()) {
      const progress = `That is field ${index + 1}: those before it were filled, those after it were not.`;
      operation.progress.start(
        `${count(index, 'field')} of ${fillings.length} had been filled, and field ${index + 1} may be. The rest were not, and nothing was submitted.`,
      );
      readBacks.push(await explained(() => enter(operation, filling, index > 0), progress));
    }

    const text = `Filled ${count(fillings.length, 'field')}`;
    const { world, handle } = (fillings.at(-1) as FieldFiller).target;
    if (!args.submit) {
      // Leaving a field is what makes a page take and check its value.
      operation.progress.completeWithNextInput(`${text}.`);
      await operation.input(() => world.call('blur'));
      return { text: `${text}.`, readBacks };
    }
    const remarks: string[] = [];
    for (const readBack of readBacks) remarks.push((await explained(readBack, 'The form was not submitted.')) ?? '');
    const submitting = (): void => operation.progress.completeWithNextInput(`${text} and submitted.`);
    submitting();
    if (!(await operation.input(() => world.call('submitFrom', handle)))) {
      submitting();
      await pressKey(operation, 'Enter');
    }
    return { text: `${text} and submitted.`, isSubmit: true, readBacks: remarks.map((remark) => async () => remark) };
  },
});

async function enter(operation: Operation, filling: FieldFiller, followsAnother: boolean): Promise<ReadBack> {
  try {
    return await filling.enter();
  } catch (error) {
    if (!followsAnother || !(error instanceof ToolFailure) || !MAY_BE_EARLY.has(error.code)) throw error;
    await settle(operation, { keepWatching: true });
    return filling.enter();
  }
}

async function explained<T>(work: () => Promise<T>, more: string): Promise<T> {
  try {
    return await work();
  } catch (error) {
    if (!(error instanceof ToolFailure) || error instanceof CallHalted) throw error;
    throw new ToolFailure(error.code, `${error.message} ${more}`, error);
  }
}
