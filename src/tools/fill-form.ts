import { z } from 'zod';
import { undefinedIfGone } from '../browser/frames/isolated-world.js';
import { requireField } from '../browser/input/drivers/index.js';
import type { FieldEntry, ReadBack } from '../browser/input/field-entry.js';
import { fillField, prepareField } from '../browser/input/field-filler.js';
import { pressKey } from '../browser/input/keyboard.js';
import { locatorOf } from '../browser/input/locator.js';
import { findTarget } from '../browser/input/targets.js';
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
import type { Done } from './shared/run-on-tab.js';

const field = z
  .strictObject({
    ref: refArgument,
    selector: optionalText,
    element: optionalText,
    value: z.string().optional().describe('Text, option labels (a, b), or true/false for a checkbox'),
    secret: optionalText,
  })
  .refine(hasTarget, TARGET_NEEDED)
  .refine(({ value, secret }) => (secret ? !value : value !== undefined), 'give either value or secret');

/** Failures that may only mean that an earlier field's effects are not in yet: a country fills its list of cities. */
const MAY_BE_EARLY = new Set(['value_rejected', 'disabled', 'not_visible', 'covered', 'stale_ref']);

/** After a redraw, such a selector may mean another row's field. */
const BY_PLACE = /\bnth[=-]|:(?:first|last)-|\[\d+\]|[+~]\s/;

export const fillForm = defineActionTool({
  name: 'fill_form',
  description: 'Fill several fields in one call, in order.',
  input: z.strictObject({
    pageId,
    fields: z.array(field).min(1).max(200),
    submit: z.boolean().optional().describe('Submit the form afterwards'),
  }),
  whileDialog: 'refuse',
  label: () => labelled('Fill a form'),

  async perform(args, operation, context) {
    // Every field is found and judged first, so that a bad one leaves the form untouched.
    const fields: FieldEntry[] = [];
    for (const [index, each] of args.fields.entries()) {
      try {
        const input = fieldInputOf({ text: each.value, secret: each.secret }, context);
        const entry = await prepareField(operation, await findTarget(operation, each), input);
        await requireField(entry);
        const isNamed = !each.ref && !BY_PLACE.test(each.selector ?? '');
        await entry.followRedraws(isNamed ? () => findTarget(operation, each, false) : undefined);
        fields.push(entry);
      } catch (error) {
        throw explained(error, `Field ${index + 1} is at fault, and none was filled.`);
      }
    }
    const readBacks: ReadBack[] = [];
    for (const [index, entry] of fields.entries()) {
      operation.progress.start(
        `${count(index, 'field')} of ${fields.length} had been filled, and field ${index + 1} may be. The rest were not, and nothing was submitted.`,
      );
      try {
        readBacks.push(await fill(entry, index > 0));
        // A choice may have the server redraw the form, which would wipe what is entered meanwhile.
        const isChoice = entry.first.kind === 'select' || entry.first.kind === 'toggle';
        if (isChoice && index + 1 < fields.length) await settle(operation, { keepWatching: true });
      } catch (error) {
        if (!isFieldFailure(error)) throw error;
        await readAllBack(fields, [...readBacks, () => Promise.reject(error)], args.submit);
      }
    }

    const text = `Filled ${count(fields.length, 'field')}`;
    const last = fields.at(-1) as FieldEntry;
    if (!args.submit) {
      operation.progress.completeWithNextInput(`${text}.`);
      await last.leave();
      return { text: `${text}.`, readBacks: [() => readAllBack(fields, readBacks)] };
    }
    operation.progress.start(`${text}, and nothing was submitted.`);
    await settle(operation, { keepWatching: true });
    const remarks = await readAllBack(fields, readBacks, true);
    return { ...(await submit(last, text)), readBacks: [async () => remarks] };
  },
});

async function fill(entry: FieldEntry, followsAnother: boolean): Promise<ReadBack> {
  try {
    return await fillField(entry, 'set');
  } catch (error) {
    if (!followsAnother || !isFieldFailure(error) || !MAY_BE_EARLY.has(error.code)) throw error;
    await settle(entry.operation, { keepWatching: true });
    return fillField(entry, 'set');
  }
}

/** Returns the remarks on the fields. If any has failed, it throws that failure with a line on every field. */
async function readAllBack(fields: FieldEntry[], readBacks: ReadBack[], wouldSubmit = false): Promise<string> {
  const outcomes: (string | ToolFailure)[] = [];
  for (const readBack of readBacks) {
    const outcome = await readBack().catch((error: unknown) => (isFieldFailure(error) ? error : Promise.reject(error)));
    outcomes.push(outcome ?? '');
  }
  const failure = outcomes.find(isFieldFailure);
  if (!failure) return outcomes.filter(Boolean).join('\n');

  const lines = fields.map(({ target }, index) => {
    const outcome = outcomes[index];
    const start = `field ${index + 1} (${target.label}):`;
    if (outcome === undefined) return `${start} not filled`;
    if (typeof outcome === 'string') return `${start} filled${outcome && `; ${outcome}`}`;
    return `${start} failed as ${outcome.code}${outcome.content ? `; ${outcome.content}` : ''}`;
  });
  const message = [
    failure.message,
    `That is field ${outcomes.indexOf(failure) + 1}; each field is listed below.`,
    wouldSubmit && 'The form was not submitted.',
  ];
  throw new ToolFailure(failure.code, message.filter(Boolean).join(' '), {
    status: failure.status,
    content: lines.join('\n'),
  });
}

/** A page may have no form, or keep Enter for itself, so only a form's own event counts as submitting. */
async function submit(last: FieldEntry, filled: string): Promise<Done> {
  const { operation } = last;
  const field = await last.inspect();
  const { world, handle } = last.target;
  const submitter = await operation.call(world, 'beginSubmit', handle);
  const attempt = (text: string, otherwise: string): Done => {
    operation.progress.completeWithNextInput(`${text}.`);
    const checkSubmit = async (): Promise<string> => {
      const wasSubmitted = (await operation.call(world, 'endSubmit').catch(undefinedIfGone)) ?? true;
      return wasSubmitted ? `${filled} and submitted.` : `${text}, which submitted no form. ${otherwise}`;
    };
    return { text: `${text}.`, checkSubmit };
  };
  if (submitter?.isDisabled) {
    const message = "The fields were filled, but the form's button is disabled, so nothing was submitted.";
    throw new ToolFailure('disabled', `${message} See what it needs first.`);
  }
  if (submitter) {
    const locator = await locatorOf(operation, { world, handle: submitter.handle });
    last.record(
      submitter.isShownButton ? { type: 'click', at: { locator } } : { type: 'submit', locator: last.locator },
    );
    const done = attempt(`${filled} and used the form's button`, 'The page may have taken the values itself.');
    await operation.input(() => world.call('submitBy', submitter.handle));
    return done;
  }
  if (field.kind === 'editor') {
    const message = 'The fields were filled, but the last is a code editor in no form, so nothing was submitted.';
    throw new ToolFailure('not_editable', `${message} Click the page's own button.`);
  }
  if (!field.focused) {
    last.record({ type: 'focus', locator: last.locator });
    await operation.prepare(() => world.call('focus', handle));
  }
  const done = attempt(`${filled} and pressed Enter`, 'Unless the page has taken the values, click its own button.');
  await pressKey(operation, 'Enter');
  return done;
}

function isFieldFailure(error: unknown): error is ToolFailure {
  return error instanceof ToolFailure && !(error instanceof CallHalted);
}

function explained(error: unknown, more: string): unknown {
  return isFieldFailure(error) ? new ToolFailure(error.code, `${error.message} ${more}`, error) : error;
}
