import { count } from '../../common/text.js';
import { ignore } from '../../common/waiting.js';
import { inert } from '../../snapshot/escape.js';
import { undefinedIfGone } from '../frames/isolated-world.js';
import type { Operation } from '../tab/operation.js';
import { focused } from './keyboard.js';
import type { Target } from './targets.js';
import { bare } from './value-forms.js';

const SHOWN_TERMINAL_LINES = 20;
const CONTROL_CHARACTERS = /[^\P{Cc}\t\n]/gu;

/** The whole buffer of the editor that has the focus. It leaves the caret at the end. */
export async function copyBuffer(operation: Operation, { world, handle }: Target): Promise<string | undefined> {
  await operation.prepare(() => operation.tab.page.keyboard.press('ControlOrMeta+a'));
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
  if (text === undefined || (field.kind === 'editor' && bare(text).length < bare(field.value).length / 2))
    return undefined;

  const { description } = await operation.call(world, 'describeField', handle);
  const lines = count(text.split('\n').length, 'line');
  const header =
    field.kind === 'terminal'
      ? `${description} type=terminal, ${text ? 'its screen follows:' : 'its screen is blank, or the page does not give its text'}`
      : `${description} type=code, caret now at the end; its whole text (${lines}) follows as it is:`;
  return inertText(operation, `${header}\n`, text);
}

/** The screen of the terminal that has the focus, if it is painted on a canvas, where no snapshot can read it. */
export async function paintedScreen(operation: Operation): Promise<string | undefined> {
  const { target, field } = (await focused(operation).catch(ignore)) ?? {};
  if (!target || field?.kind !== 'terminal') return undefined;
  if (field.protected && operation.tab.environment.protectsFields()) return undefined;
  const screen = await operation
    .prepare(() => target.world.call('copyPaintedScreen', target.handle))
    .catch(undefinedIfGone);
  return screen ? inertText(operation, '', screen) : undefined;
}

/** The end of that screen, for a result. */
export async function describePaintedScreen(operation: Operation): Promise<string | undefined> {
  const lines = (await paintedScreen(operation))?.split('\n').slice(-SHOWN_TERMINAL_LINES);
  return lines && ['the terminal ends with:', ...lines.map((line) => `  ${line}`)].join('\n');
}

function inertText({ tab }: Operation, header: string, text: string): string {
  const { redactor } = tab.environment;
  return (redactor.text(header) + inert(redactor.text(text)).replace(CONTROL_CHARACTERS, '\ufffd')).toWellFormed();
}
