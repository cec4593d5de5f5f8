import type { ElementHandle, Frame, Keyboard, Locator, Page } from 'playwright-core';
import { isHarmlessKey } from '../../browser/input/keyboard.js';
import { denial, messageOf } from '../../common/failure.js';
import { ignore } from '../../common/waiting.js';
import { type Call, forget, type Options, Registration, registered, type Scope } from './call.js';

type Owner = Page | Frame | Locator | ElementHandle;

function protectedFieldDenial(): Error {
  return denial(
    'protected_field',
    'Code cannot type into a password or card field. Use type_in_page with `secret`, or ask the user to fill it in.',
  );
}

/** The element that a call is aimed at. A page and a frame take a selector as their first argument. */
function targetOf({ target, args, options }: Call<Owner>): Locator | ElementHandle {
  if (!('goto' in target)) return target;
  const matches = target.locator(args[0] as string);
  return options.strict ? matches : matches.first();
}

/** `fill`, `clear` and `selectOption`. */
export async function setValue(call: Call<Owner>): Promise<unknown> {
  const target = targetOf(call);
  const { signal } = call.options as { signal: AbortSignal };
  // A field that is still hidden may yet be replaced by another, so it is judged once it can be acted on.
  if ('waitFor' in target && !call.options.force) await target.waitFor({ timeout: 0, signal });
  const element = 'elementHandle' in target ? await target.elementHandle({ timeout: 0, signal }) : target;
  try {
    if (await call.scope.guards.isProtected(element)) throw protectedFieldDenial();
  } finally {
    if (element !== target) element.dispose().catch(ignore);
  }
  return call.proceed();
}

async function checkFocus({ guards, signal }: Scope, key?: unknown): Promise<void> {
  await guards.agentsTurn();
  signal.throwIfAborted();
  if (typeof key === 'string' && isHarmlessKey(key)) return;
  if (await guards.focusIsProtected()) throw protectedFieldDenial();
  signal.throwIfAborted();
}

/** The focus is checked before each character, because a form may move it on into a protected field. */
async function typeText(scope: Scope, text: unknown, { delay }: Options): Promise<void> {
  if (typeof text !== 'string') throw new TypeError(`The text to type must be a string, not ${typeof text}.`);
  for (const character of text) {
    await checkFocus(scope);
    await scope.sending(scope.page.keyboard.type(character, { delay: delay as number | undefined }));
  }
}

/** Typing nothing focuses the element and places the caret, exactly as typing something would. */
function focusForTyping(call: Call<Owner>): Promise<void> {
  return call.scope.sending(targetOf(call).type('', call.options));
}

export async function typeInElement(call: Call<Owner>): Promise<void> {
  await focusForTyping(call);
  await typeText(call.scope, call.args.at(-1), call.options);
}

export async function pressInElement(call: Call<Owner>): Promise<unknown> {
  await focusForTyping(call);
  await checkFocus(call.scope, call.args.at(-1));
  return press(call);
}

/** A chord with an unknown key, such as `Control+Return`, fails with its modifiers still down. */
async function press({ scope, args, proceed }: Call): Promise<unknown> {
  try {
    return await proceed();
  } catch (error) {
    const modifiers = /Unknown key/.test(messageOf(error)) ? String(args.at(-1)).split('+', 5).slice(0, -1) : [];
    for (const modifier of modifiers) await scope.page.keyboard.up(modifier).catch(ignore);
    throw error;
  }
}

export function typeAtFocus({ scope, args, options }: Call<Keyboard>): Promise<void> {
  return typeText(scope, args[0], options);
}

/** `press`, `down` and `insertText`. */
export async function keyAtFocus(call: Call<Keyboard>): Promise<unknown> {
  await checkFocus(call.scope, call.member === 'insertText' ? undefined : call.args[0]);
  if (call.member === 'press') return press(call);
  return call.member === 'down' ? holdDown(call) : call.proceed();
}

type Holdable = { up(keyOrOptions: never): Promise<void> };

function heldKey({ target, args, options }: Call<Holdable>): unknown[] {
  return ['held', target, args[0] ?? options.button ?? 'left'];
}

/** A key or button left down would change every later click and keystroke. */
export async function holdDown(call: Call<Holdable>): Promise<void> {
  const { scope, target, args, options } = call;
  await call.proceed();
  if (registered(scope, ...heldKey(call)).length > 0) return;
  new Registration(scope, heldKey(call), () => target.up((args[0] ?? options) as never));
}

export function release(call: Call<Holdable>): unknown {
  forget(call.scope, ...heldKey(call));
  return call.proceed();
}
