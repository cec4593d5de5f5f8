import { z } from 'zod';
import { aimAt } from '../browser/input/aim.js';
import { chooseOption } from '../browser/input/drivers/select.js';
import type { ReadBack } from '../browser/input/field-filler.js';
import { atPoint, formatPoint } from '../browser/input/hit-test.js';
import { MODIFIERS } from '../browser/input/keyboard.js';
import { locatorOf } from '../browser/input/locator.js';
import { clickAt } from '../browser/input/mouse.js';
import { click } from '../browser/input/pointer.js';
import { requireOpen } from '../browser/input/protected-fields.js';
import { record } from '../browser/input/record.js';
import { fieldOf, findTarget, type Target } from '../browser/input/targets.js';
import type { Operation } from '../browser/tab/operation.js';
import { ignore } from '../common/waiting.js';
import { defineActionTool } from './page-tool.js';
import { isPlace, PLACE_NEEDED, point, pointOf } from './points.js';
import { hasTarget, labelled, pageId, subjectOf, target } from './shared/arguments.js';
import type { Done } from './shared/run-on-tab.js';

export const clickElement = defineActionTool({
  name: 'click_element',
  description:
    'Click an element or point. Like every action, it waits for its effects and returns what changed ' +
    '(- old line, + new line) or <unchanged>, so you need not read the page again.',
  input: z
    .strictObject({
      pageId,
      ...target,
      ...point,
      button: z.enum(['left', 'right', 'middle']).optional(),
      dblClick: z.boolean().optional(),
      modifiers: z.array(z.enum(MODIFIERS)).optional(),
    })
    .refine((args) => isPlace(hasTarget(args), args.x, args.y), PLACE_NEEDED),
  whileDialog: 'refuse',
  label: (args) => labelled('Click', subjectOf(args) ?? `(${args.x}, ${args.y})`),

  async perform(args, operation) {
    const { button = 'left', dblClick, modifiers } = args;
    const options = { button, clickCount: dblClick ? 2 : 1, modifiers };
    const verb = dblClick ? 'Double-clicked' : 'Clicked';
    const given = pointOf(args.x, args.y);
    if (given) {
      const origin = hasTarget(args) ? await findTarget(operation, args) : undefined;
      operation.progress.completeWithNextInput('The click was made.');
      const hit = await atPoint(operation, given, origin, (point, at) => clickAt(operation, point, options, at));
      const text = `${verb} at ${formatPoint(given)}${origin ? ` of ${origin.label}` : ''}.`;
      return { text, readBacks: [async () => `hit ${hit.description}`] };
    }
    const found = await findTarget(operation, args);
    const field = await fieldOf(operation, found);
    // Only a real click adds to a selection, or does more than choose. The options of a closed select take none.
    const isPlain = !modifiers?.length && !dblClick && button === 'left';
    if (
      field.kind === 'option' &&
      (isPlain || (await operation.call(found.world, 'box', found.handle, false)).width === 0)
    )
      return clickOption(operation, found);
    if (field.kind === 'select' && field.isItself && button === 'left') return openSelect(operation, found);
    // The middle button pastes on Linux.
    if (button === 'middle') requireOpen(operation, field);
    operation.progress.completeWithNextInput('The click was made.');
    const remark = await click(operation, found, options);
    const isToggling = field.kind === 'toggle' && field.isItself && button === 'left' && !dblClick;
    const readBacks = isToggling ? [checkToggled(operation, found, field.value)] : [];
    return { text: `${verb}.`, readBacks: [async () => remark, ...readBacks] };
  },
});

async function clickOption(operation: Operation, option: Target): Promise<Done> {
  const text = `Selected ${option.label}.`;
  await aimAt(operation, option, 'press');
  operation.progress.completeWithNextInput(text);
  return { text, readBacks: [await chooseOption(operation, option)] };
}

/** The browser's own list is no part of the page, and would swallow the next click. */
async function openSelect(operation: Operation, select: Target): Promise<Done> {
  await click(operation, select);
  await operation.call(select.world, 'closePicker', select.handle).catch(ignore);
  return { text: `Clicked ${select.label}. To choose in it, call type_in_page with the option's label as text.` };
}

/** A radio button that is checked rightly stays so. */
function checkToggled(operation: Operation, { world, handle, label }: Target, before: string): ReadBack {
  return async () => {
    const after = await operation.call(world, 'field', handle).catch(ignore);
    if (after && after.value !== before && after.value !== 'mixed') {
      const locator = await locatorOf(operation, { world, handle }).catch(ignore);
      if (locator) record(operation, { type: 'expectChecked', locator, checked: after.value === 'true' });
    }
    if (after?.value !== before) return undefined;
    if (before !== 'true') return `${label} is still not checked`;
    const { description } = await operation.call(world, 'describeField', handle);
    return /^\w*radio/.test(description) ? undefined : `${label} is still checked`;
  };
}
