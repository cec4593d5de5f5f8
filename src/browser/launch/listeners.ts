import type { EventEmitter } from 'node:events';
import type { Page } from 'playwright-core';

type Listener = Parameters<EventEmitter['off']>[1];

/**
 * Runs `listen`, and gives a way to remove the listeners that it put on the page. A borrowed page outlives the session,
 * and they would hold its dialogs open and the session in memory.
 */
export function whileListening<T>(page: Page, listen: () => T): { result: T; stop(): void } {
  // Playwright documents a page as having an EventEmitter's methods, though its types leave these out.
  const emitter = page as unknown as EventEmitter;
  const all = (): [string | symbol, Listener][] =>
    emitter
      .eventNames()
      .flatMap((name) => emitter.listeners(name).map((one): [typeof name, Listener] => [name, one as Listener]));
  const before = new Set(all().map(([, listener]) => listener));
  const result = listen();
  const added = all().filter(([, listener]) => !before.has(listener));
  return {
    result,
    stop(): void {
      for (const [name, listener] of added) emitter.off(name, listener);
    },
  };
}
