import { z } from 'zod';
import { aimAt } from '../browser/input/aim.js';
import type { ReadBack } from '../browser/input/field-filler.js';
import { atPoint, formatPoint } from '../browser/input/hit-test.js';
import { MODIFIERS } from '../browser/input/keyboard.js';
import { clickAt } from '../browser/input/mouse.js';
import { click } from '../browser/input/pointer.js';
import { requireOpen } from '../browser/input/protected-fields.js';
import { fieldOf, findTarget, type Target } from '../browser/input/targets.js';
import type { Operation } from '../browser/tab/operation.js';
import { ToolFailure } from '../common/failure.js';
import { ignore } from '../common/waiting.js';
import { quote } from '../snapshot/escape.js';
import { defineActionTool } from './page-tool.js';
import { isPlace, PLACE_NEEDED, point, pointOf } from './points.js';
import { hasTarget, labelled, pageId, subjectOf, target } from './shared/arguments.js';
import type { Done } from './shared/operate.js';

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
  label: (args) => labelled('Click', 'Нажать', subjectOf(args) ?? `(${args.x}, ${args.y})`),

  async perform(args, operation) {
    const { button = 'left', dblClick, modifiers } = args;
    const options = { button, clickCount: dblClick ? 2 : 1, modifiers };
    const verb = dblClick ? 'Double-clicked' : 'Clicked';
    const given = pointOf(args.x, args.y);
    if (given) {
      const origin = hasTarget(args) ? await findTarget(operation, args) : undefined;
      operation.progress.completeWithNextInput('The click was made.');
      const hit = await atPoint(operation, given, origin, (place) => clickAt(operation, place, options));
      const text = `${verb} at ${formatPoint(given)}${origin ? ` of ${origin.label}` : ''}.`;
      return { text, readBacks: [async () => `hit ${hit.description}`] };
    }
    const found = await findTarget(operation, args);
    const field = await fieldOf(operation, found);
    // With a modifier, an option of a list is added to the selection by a real click.
    if (field.kind === 'option' && !modifiers?.length) return chooseOption(operation, found);
    if (field.kind === 'select' && field.isItself && button === 'left') return openSelect(operation, found);
    // The middle button pastes on Linux.
    if (button === 'middle') requireOpen(operation, field);
    operation.progress.completeWithNextInput('The click was made.');
    await click(operation, found, options);
    const isToggling = field.kind === 'toggle' && field.isItself && button === 'left' && !dblClick;
    const readBacks = isToggling && field.value !== 'true' ? [stillUnticked(operation, found, field.value)] : [];
    return { text: `${verb}.`, readBacks };
  },
});

async function chooseOption(operation: Operation, option: Target): Promise<Done> {
  const { world, handle, label } = option;
  await aimAt(operation, option, 'press');
  operation.progress.completeWithNextInput(`Selected ${label}.`);
  const { select, chosen } = await operation.input(() => world.call('chooseOption', handle));
  const readBack: ReadBack = async () => {
    const { value = chosen } = (await operation.call(world, 'field', select).catch(ignore)) ?? {};
    if (value === chosen) return undefined;
    throw new ToolFailure('value_rejected', 'The page did not keep that choice.', { content: `holds ${quote(value)}` });
  };
  return { text: `Selected ${label}.`, readBacks: [readBack] };
}

/** The browser's own list is no part of the page, and would swallow the next click. */
async function openSelect(operation: Operation, select: Target): Promise<Done> {
  await click(operation, select);
  await operation.call(select.world, 'closePicker', select.handle).catch(ignore);
  return { text: `Clicked ${select.label}. To choose in it, call type_in_page with the option's label as text.` };
}

function stillUnticked(operation: Operation, { world, handle, label }: Target, before: string): ReadBack {
  return async () => {
    const after = await operation.call(world, 'field', handle).catch(ignore);
    return after?.value === before ? `${label} is still not checked` : undefined;
  };
}
