import { z } from 'zod';
import { aimAt } from '../browser/input/aim.js';
import { placeCaret } from '../browser/input/drivers/rich-text.js';
import { describePaintedScreen } from '../browser/input/editor-text.js';
import type { FieldEntry, ReadBack } from '../browser/input/field-entry.js';
import { fillField, prepareField, replaceWords, selectWords } from '../browser/input/field-filler.js';
import { focused, pressKey, spellKey } from '../browser/input/keyboard.js';
import { record } from '../browser/input/record.js';
import { scrollByKey } from '../browser/input/scroll.js';
import { fieldOf, findTarget, type Target } from '../browser/input/targets.js';
import type { Operation } from '../browser/tab/operation.js';
import { settle } from '../browser/tab/settle.js';
import { ToolFailure } from '../common/failure.js';
import { ignore } from '../common/waiting.js';
import { defineActionTool } from './page-tool.js';
import { fieldInputOf, hasTarget, labelled, optionalText, pageId, subjectOf, target } from './shared/arguments.js';
import type { Done } from './shared/run-on-tab.js';

const FOCUSED = "locator(':focus').last()";

export const typeInPage = defineActionTool({
  name: 'type_in_page',
  description:
    'Enter text or press a key. With a target, text replaces its value (a select takes a label, a date YYYY-MM-DD); ' +
    'without, it goes to the focus. To scroll, press PageDown or End on a scrollable ref.',
  input: z
    .strictObject({
      pageId,
      ...target,
      text: z.string().optional(),
      // Spelled as it is parsed, so that run_steps refuses a bad one before its first step.
      key: z
        .string()
        .transform((key) => key && spellKey(key))
        .optional()
        .describe('e.g. Enter, Tab, ControlOrMeta+a'),
      select: optionalText.describe('Words in the target to select first'),
      secret: optionalText.describe('Name of a secret to enter'),
      submit: z.boolean().optional().describe('Press Enter afterwards'),
    })
    .refine(
      ({ text, key, secret, select }) =>
        [text, key, secret].filter(Boolean).length === 1 || ((text === '' || !!select) && !text && !key && !secret),
      'give exactly one of text, key and secret. To press Enter after text, use submit',
    ),
  whileDialog: 'refuse',
  label: (args) => (args.key ? labelled('Press', args.key) : labelled('Type in', subjectOf(args) ?? '…')),

  async perform(args, operation, context) {
    const { key, select } = args;
    const found = hasTarget(args) ? await findTarget(operation, args) : undefined;
    if (select && (key || (args.text === undefined && !args.secret))) {
      const target = found ?? (await focusedField(operation)).target;
      await selectWords(await prepareField(operation, target, { text: '' }), select);
      if (!key) return { text: `Selected the words in ${target.label}.` };
      return press(operation, key, undefined, args.submit);
    }
    if (key) return press(operation, key, found, args.submit);

    const place: { target: Target; description?: string } = found ? { target: found } : await focusedField(operation);
    const entry = await prepareField(operation, place.target, fieldInputOf(args, context));
    const typed = `Typed ${args.secret ? 'the secret ' : ''}into ${entry.target.label}`;
    if (!args.submit) entry.finalSummary = `${typed}.`;
    await entry.followRedraws();
    const mode = found ? 'replace' : 'append';
    const readBack = await (select ? replaceWords(entry, select) : fillField(entry, mode, entry.first));
    const where = async (): Promise<string | undefined> => place.description && `into ${place.description}`;
    const screen = entry.first.kind === 'text' ? [] : await screenOfFocusedTerminal(operation);
    if (!args.submit) return { text: `${typed}.`, readBacks: [where, readBack, ...screen] };

    // Read back first: a wrong value must not be sent, and sending often clears the field.
    operation.progress.start(`${typed}, and Enter was not pressed.`);
    if (screen.length === 0) await settle(operation, { keepWatching: true });
    const remark = await readBack();
    const text = `${typed} and pressed Enter.`;
    operation.progress.completeWithNextInput(text);
    await pressKey(operation, 'Enter');
    const choice = entry.first.kind === 'combobox' ? [() => uncheckedChoice(entry)] : [];
    return { text, readBacks: [where, async () => remark, ...choice, ...screen] };
  },
});

/** Text that was only a search may stay in a combobox until it loses the focus, and looks just like a choice. */
async function uncheckedChoice(entry: FieldEntry): Promise<string | undefined> {
  const field = await entry.inspectIfPresent();
  if (!field?.focused || field.value !== entry.text) return undefined;
  return `whether Enter chose an option of ${entry.target.label} was not checked; fill_form chooses one`;
}

async function press(operation: Operation, key: string, on: Target | undefined, submit = false): Promise<Done> {
  const done = { text: `Pressed ${key}.` };
  if (on) {
    await aimAt(operation, on, 'type');
    if (await scrollByKey(operation, on, key)) return done;
    await focusForKeys(operation, on);
  }
  const readBacks = await screenOfFocusedTerminal(operation);
  if (submit && key !== 'Enter') await pressKey(operation, key);
  operation.progress.completeWithNextInput(done.text);
  await pressKey(operation, submit ? 'Enter' : key);
  return { ...done, readBacks };
}

async function focusForKeys(operation: Operation, target: Target): Promise<void> {
  const field = await fieldOf(operation, target);
  if (field.isPart) return placeCaret(await prepareField(operation, target, { text: '' }));
  const type = await operation.prepare(() => target.world.call('focusForKeys', field.handle));
  if (type) return record(operation, { type, locator: target.traced?.field.locator });
  const message = `The page keeps the focus from ${target.label}, so no key was pressed. Click it first.`;
  throw new ToolFailure('not_editable', message);
}

async function focusedField(operation: Operation): Promise<{ target: Target; description?: string }> {
  const { target: found, field } = await focused(operation);
  if (field.kind === 'other') {
    const message = 'No field has the focus, so nothing was typed. Give the ref of one, or use key.';
    throw new ToolFailure('not_editable', message);
  }
  const { description, ref } = await operation.call(found.world, 'describeField', found.handle);
  const traced = { locator: FOCUSED, field: { kind: field.kind, locator: FOCUSED } };
  return { target: { ...found, traced, label: ref === undefined ? found.label : `e${ref}` }, description };
}

async function screenOfFocusedTerminal(operation: Operation): Promise<ReadBack[]> {
  const focus = await focused(operation).catch(ignore);
  return focus?.field.kind === 'terminal' ? [() => describePaintedScreen(operation)] : [];
}
