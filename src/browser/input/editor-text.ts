import { count } from '../../common/text.js';
import { ignore } from '../../common/waiting.js';
import { inert } from '../../snapshot/escape.js';
import { undefinedIfGone } from '../frames/isolated-world.js';
import type { Operation } from '../tab/operation.js';
import { focused, selectAll } from './keyboard.js';
import type { ReadBack } from './live-field.js';
import type { Target } from './targets.js';
import { bare } from './value-forms.js';

const SHOWN_TERMINAL_LINES = 20;
const CONTROL_CHARACTERS = /[^\P{Cc}\t\n]/gu;

/** The whole buffer of the editor that has the focus. It leaves the caret at the end. */
export async function copyBuffer(operation: Operation, { world, handle }: Target): Promise<string | undefined> {
  await selectAll(operation);
  const buffer = await operation.call(world, 'copySelection', handle);
  // The next key would replace everything.
  await operation.prepare(() => operation.tab.page.keyboard.press('ArrowRight'));
  await operation.call(world, 'frame');
  // With nothing to select, an editor copies its one empty line.
  return buffer === '\n' ? '' : buffer;
}

/**
 * The reading of an editor or a painted terminal with all of its text, which takes input to get. For any other target,
 * or if the page gives less than it draws, there is none.
 */
export async function readWholeText(operation: Operation, given: Target): Promise<string | undefined> {
  const { environment } = operation.tab;
  const field = await operation.call(given.world, 'field', given.handle, true);
  if (field.kind !== 'editor' && field.kind !== 'terminal') return undefined;
  if (field.protected && environment.protectsFields()) return undefined;
  const target = { ...given, handle: field.handle };
  const { world, handle } = target;

  const before = await focused(operation).catch(ignore);
  let text: string | undefined;
  if (field.kind === 'terminal') text = await operation.prepare(() => world.call('copyPaintedScreen', handle));
  else if (await operation.prepare(() => world.call('focus', handle))) text = await copyBuffer(operation, target);
  if (before && !field.focused) {
    await operation
      .prepare(() => before.target.world.call('focusForKeys', before.target.handle))
      .catch(undefinedIfGone);
  }
  const isTooShort = field.kind === 'editor' ? bare(text ?? '').length < bare(field.value).length / 2 : !text;
  if (text === undefined || isTooShort) return undefined;

  const { description } = await operation.call(world, 'describeField', handle);
  const lines = count(text.split('\n').length, 'line');
  const header =
    field.kind === 'terminal'
      ? `${description} type=terminal, its screen follows:`
      : `${description} type=code, caret now at the end; its whole text (${lines}) follows as it is:`;
  return inertText(operation, `${header}\n`, text);
}

/** A snapshot cannot hold the screen of a terminal that is painted on a canvas, so the result of typing in it does. */
export function paintedScreenOf(operation: Operation, { world, handle }: Target): ReadBack {
  return async () => {
    const field = await operation.call(world, 'field', handle).catch(undefinedIfGone);
    if (!field?.focused || (field.protected && operation.tab.environment.protectsFields())) return undefined;
    const screen = await operation.prepare(() => world.call('copyPaintedScreen', handle));
    if (!screen) return undefined;
    const lines = inertText(operation, '', screen).split('\n').slice(-SHOWN_TERMINAL_LINES);
    return ['the terminal ends with:', ...lines.map((line) => `  ${line}`)].join('\n');
  };
}

function inertText({ tab }: Operation, header: string, text: string): string {
  const { redactor } = tab.environment;
  return (redactor.text(header) + inert(redactor.text(text)).replace(CONTROL_CHARACTERS, '\ufffd')).toWellFormed();
}
