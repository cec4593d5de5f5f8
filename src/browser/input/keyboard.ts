import { setTimeout } from 'node:timers/promises';
import { denial, invalidCall, messageOf } from '../../common/failure.js';
import { ignore, untilAborted, withTimeout } from '../../common/waiting.js';
import type { Field } from '../../page/protocol.js';
import type { IsolatedWorld } from '../frames/isolated-world.js';
import type { Operation } from '../tab/operation.js';
import { settle } from '../tab/settle.js';
import { requireOpen } from './protected-fields.js';
import { record } from './record.js';
import type { Target } from './targets.js';

/**
 * A submitted form starts to leave after the next frame. A key that is released sooner than a finger could wakes the
 * page's guard for unsaved changes, which then asks whether to leave.
 */
const ENTER_HOLD_MS = 50;

export const MODIFIERS = ['Alt', 'Control', 'Meta', 'Shift', 'ControlOrMeta'] as const;
export type Modifier = (typeof MODIFIERS)[number];

const NAMED_KEYS =
  'ArrowDown ArrowLeft ArrowRight ArrowUp Backspace ContextMenu Delete End Enter Escape Home Insert PageDown PageUp Space Tab';
const ALIASES = {
  ctrl: 'Control',
  cmd: 'Meta',
  command: 'Meta',
  option: 'Alt',
  esc: 'Escape',
  return: 'Enter',
  del: 'Delete',
};
const SPELLINGS = new Map([
  ...[...MODIFIERS, ...NAMED_KEYS.split(' ')].map((key) => [key.toLowerCase(), key] as const),
  ...['Up', 'Down', 'Left', 'Right'].map((way) => [way.toLowerCase(), `Arrow${way}`] as const),
  ...Object.entries(ALIASES),
]);
const OTHER_KEY = /^(?:.|F\d\d?|Key[A-Z]|Digit\d|Numpad\w+|Minus|Equal|Comma|Period|Slash|Backquote)$/su;
const HARMLESS_KEY = /^(?:Shift\+)?(?:Enter|NumpadEnter|Tab|Escape|Shift)$/;
const ON_US_LAYOUT = /^[ -~]$/;

/** Whether the key leaves or submits a protected field, and neither changes nor copies what it holds. */
export function isHarmlessKey(key: string): boolean {
  return HARMLESS_KEY.test(key);
}

/** A key or chord in Playwright's spelling. Checked here, since a chord that fails half-way leaves its modifier down. */
export function spellKey(key: string): string {
  const parts = key.split(/(?<=.)\+/s).map((part) => SPELLINGS.get(part.trim().toLowerCase()) ?? part);
  const last = parts.at(-1) ?? '';
  const isKnown = SPELLINGS.has(last.toLowerCase()) || OTHER_KEY.test(last);
  if (!isKnown || parts.slice(0, -1).some((part) => !MODIFIERS.includes(part as Modifier))) {
    throw invalidCall(
      'key must be one key or chord, such as Enter, Tab, ArrowDown or Control+a. To type words, use text.',
    );
  }
  return parts.join('+');
}

/** The element that keys would reach, in whichever frame it is. */
export function focused(operation: Operation): Promise<{ target: Target; field: Field }> {
  const within = async (world: IsolatedWorld): Promise<{ target: Target; field: Field }> => {
    const field = await operation.call(world, 'focusedField');
    if (!operation.tab.environment.mayShow(field.frameUrl)) {
      const message = 'The focus is in a frame that the domain rules block. Give a ref.';
      throw denial('blocked_frame', message);
    }
    if (field.kind !== 'frame') return { target: { world, handle: field.handle, label: 'the focused element' }, field };
    const { worlds } = await operation.link();
    return within(await operation.step(() => worlds.child(world, field.handle)));
  };
  return operation.inMain(within);
}

export async function pressKey(operation: Operation, given: string): Promise<void> {
  const field = isHarmlessKey(given) ? undefined : (await focused(operation)).field;
  if (field) requireOpen(operation, field);
  // On macOS Control+a only moves the caret, which is never what is meant outside a terminal.
  const key = /^Control\+a$/i.test(given) && field?.kind !== 'terminal' ? 'ControlOrMeta+a' : given;
  record(operation, { type: 'press', key });
  if ([...key].length === 1) return typeCharacter(operation, key);
  if (key === 'Enter') return pressEnter(operation);
  await operation
    .input(() => operation.tab.page.keyboard.press(key))
    .catch((error: unknown) => {
      if (!messageOf(error).includes('Unknown key')) throw error;
      for (const modifier of key.split('+').slice(0, -1)) operation.tab.page.keyboard.up(modifier).catch(ignore);
      throw invalidCall('key is not on a US keyboard. Use a key such as Enter, Tab or Control+a.');
    });
}

async function pressEnter(operation: Operation): Promise<void> {
  const { page, connection } = operation.tab;
  const { worlds } = await operation.link();
  try {
    await operation.input(() => page.keyboard.down('Enter'));
    // The page announces a navigation before it answers this.
    const answered = worlds.main().then((world) => world.call('ping'));
    await withTimeout(answered.catch(ignore), ENTER_HOLD_MS, ignore);
    if (connection.activity.expects('navigation')) await connection.activity.changed(ENTER_HOLD_MS);
  } catch (error) {
    page.keyboard.up('Enter').catch(ignore);
    throw error;
  }
  // Not refused after an abort or a dialog, as a step would be: the key would stay down.
  const released = page.keyboard.up('Enter');
  released.catch(ignore);
  await operation.prepare(() => released);
}

/** Holds a key or chord down for `ms`. It does not repeat. */
export async function holdKey(operation: Operation, key: string, ms: number): Promise<void> {
  if (!isHarmlessKey(key)) requireOpen(operation, (await focused(operation)).field);
  const { signal } = operation;
  operation.progress.start();
  await withKeysDown(operation, key.split(/(?<=.)\+/s), () =>
    untilAborted(setTimeout(ms, undefined, { signal }), signal),
  );
}

/** Runs `work` while the keys are down. They are released whatever happens, or they would change all later input. */
export async function withKeysDown<T>(
  operation: Operation,
  keys: readonly string[],
  work: () => Promise<T>,
): Promise<T> {
  const { keyboard } = operation.tab.page;
  const held: string[] = [];
  try {
    for (const key of new Set(keys)) {
      await operation.prepare(() => {
        held.unshift(key);
        return keyboard.down(key);
      });
    }
    return await work();
  } finally {
    // Not awaited, since a page with a dialog open does not answer. Later input is still sent after it.
    for (const key of held) keyboard.up(key).catch(ignore);
  }
}

/**
 * Types as a person would. `mayType` sees the focus before each key, because a page can move it along. Returns whether
 * every key was typed.
 */
export async function typeKeyByKey(
  operation: Operation,
  text: string,
  mayType: (field: Field, isLast: boolean) => Promise<boolean>,
): Promise<boolean> {
  const characters = [...text];
  for (const [index, character] of characters.entries()) {
    const isReady = async (): Promise<boolean> =>
      mayType((await focused(operation)).field, index === characters.length - 1);
    if (!(await isReady())) {
      // A page that redraws its field gives the focus back a moment later.
      await settle(operation, { keepWatching: true });
      if (!(await isReady())) return false;
    }
    await typeCharacter(operation, character);
  }
  return true;
}

/**
 * Enters the text at once, then sends key events for pages that listen to those alone. The keydown names no key, as on
 * a phone's keyboard: a page that takes its text from keydown would get the last character twice.
 */
export async function insertText(operation: Operation, text: string): Promise<void> {
  const { session } = await operation.link();
  const key = [...text.trimEnd()].at(-1) ?? ' ';
  const windowsVirtualKeyCode = /^[a-z\d]$/i.test(key) ? key.toUpperCase().charCodeAt(0) : 0;
  await operation.input(() => session.send('Input.insertText', { text }));
  await operation.prepare(() =>
    Promise.all([
      session.send('Input.dispatchKeyEvent', { type: 'rawKeyDown', key: 'Unidentified' }),
      session.send('Input.dispatchKeyEvent', { type: 'keyUp', key, windowsVirtualKeyCode }),
    ]),
  );
}

/** Through the key, since an editor keeps a selection of its own and may draw only part of its text. */
export function selectAll(operation: Operation): Promise<void> {
  record(operation, { type: 'press', key: 'ControlOrMeta+a' });
  return operation.prepare(() => operation.tab.page.keyboard.press('ControlOrMeta+a'));
}

/** Playwright sends no key events for a character that a US keyboard lacks, so those go by CDP. */
async function typeCharacter(operation: Operation, character: string): Promise<void> {
  const { keyboard } = operation.tab.page;
  if (ON_US_LAYOUT.test(character)) return operation.input(() => keyboard.press(character));
  if (character === '\n') return operation.input(() => keyboard.press('Enter'));
  // A key event holds one UTF-16 unit.
  if (character < ' ' || character.length > 1) return operation.input(() => keyboard.insertText(character));
  const { session } = await operation.link();
  await operation.input(() =>
    Promise.all([
      session.send('Input.dispatchKeyEvent', { type: 'keyDown', key: character, text: character }),
      session.send('Input.dispatchKeyEvent', { type: 'keyUp', key: character }),
    ]),
  );
}
