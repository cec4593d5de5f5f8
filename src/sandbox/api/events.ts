import type { EventEmitter } from 'node:events';
import type { Frame, Locator, Page } from 'playwright-core';
import { ignore } from '../../common/waiting.js';
import { type Call, Registration, registered, unregister } from './call.js';
import { notPermitted } from './refusals.js';

const EVENTS = new Set(
  `close console crash dialog dialogclosed domcontentloaded download filechooser frameattached framedetached
  framenavigated load pageerror request requestfailed requestfinished response websocket worker
  framereceived framesent socketerror`.split(/\s+/),
);

function eventName(name: unknown): string {
  if (typeof name === 'string' && EVENTS.has(name)) return name;
  throw notPermitted(`The event ${JSON.stringify(name)}`, String(name));
}

export function listen({ scope, target, member, args: [name, fn] }: Call<EventEmitter>): unknown {
  const event = eventName(name);
  if (typeof fn !== 'function') throw new TypeError('A listener must be a function.');
  const listener = (subject: unknown): void => {
    if (scope.isClosedToAgent(subject)) return;
    if (member === 'once') void registration.dispose();
    scope.notify(fn, [subject]);
  };
  // Playwright prints a warning past ten listeners for one event, and the library prints nothing.
  if (target.getMaxListeners() !== 0) target.setMaxListeners(0);
  target.on(event, listener);
  const registration = new Registration(scope, ['listener', target, event, fn], () => target.off(event, listener));
  return target;
}

/** Removes only the code's own listeners, never the host's. */
export function stopListening({ scope, target, member, args: [name, fn] }: Call): unknown {
  const matching = registered(scope, 'listener', target, name, fn);
  for (const entry of member === 'removeAllListeners' ? matching : matching.slice(-1)) void entry.dispose();
  return target;
}

async function waitFor({ scope, target, options }: Call<Page>, event: string, test: unknown): Promise<unknown> {
  const predicate = async (subject: unknown): Promise<boolean> =>
    !scope.isClosedToAgent(subject) && (test === undefined || Boolean(await scope.invoke(test, [subject])));
  // Tells the tab that the code means to answer a dialog or chooser itself.
  const awaited = new Registration(scope, ['awaited', target, event], ignore);
  return target
    .waitForEvent(event as 'request', { predicate, timeout: 0, signal: options.signal as AbortSignal })
    .finally(() => awaited.dispose());
}

export function waitForEvent(call: Call<Page>): Promise<unknown> {
  return waitFor(call, eventName(call.args[0]), call.options.predicate);
}

export function waitForTraffic(call: Call<Page>): Promise<unknown> {
  return waitFor(call, call.member === 'waitForRequest' ? 'request' : 'response', call.args[0]);
}

/** `exposeFunction` and `exposeBinding`. */
export async function expose({ scope, member, args: [name, fn] }: Call): Promise<Registration> {
  const exposed = await scope.page.exposeBinding(name as string, ({ frame }: { frame: Frame }, ...args: unknown[]) => {
    if (scope.isClosedToAgent(frame)) return undefined;
    return scope.invoke(fn, member === 'exposeBinding' ? [{ page: scope.page, frame }, ...args] : args);
  });
  return new Registration(scope, ['binding'], () => exposed.dispose());
}

export async function addLocatorHandler({ scope, args, options }: Call): Promise<void> {
  const [locator, fn] = args as [Locator, unknown];
  await scope.page.addLocatorHandler(locator, (found) => scope.invoke(fn, [found]).catch(scope.fail), options);
  new Registration(scope, ['locator', String(locator)], () => scope.page.removeLocatorHandler(locator));
}

export function removeLocatorHandler({ scope, args }: Call): Promise<void> {
  return unregister(scope, 'locator', String(args[0]));
}
