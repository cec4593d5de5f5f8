import type { WorkKind } from '../waiting/facts.js';
import { intercept, ownValue } from './intercept.js';
import type { Recorder } from './recorder.js';

const MAX_CODE = 150;

const { apply } = Reflect;
const sourceOf = Function.prototype.call.bind(Function.prototype.toString) as (callback: unknown) => string;

/** An object is not converted, since the page would see its `valueOf` called twice. */
function delayOf(given: unknown): number {
  return typeof given === 'number' || typeof given === 'string' ? +given || 0 : 0;
}

export function watchTimers(recorder: Recorder): void {
  let hasClock = false;

  function wrap(isOverClock: boolean): void {
    const timers = new Map<unknown, number>();
    const pair = (start: string, stop: string, kind: WorkKind, open: Map<unknown, number>): void => {
      intercept(window, start, (proceed, args) => {
        const callback = args[0];
        // A clock's own ticks are no work of the page.
        if (typeof callback !== 'function' || isOverClock !== hasClock) return proceed();
        const delay = kind === 'frame' ? undefined : delayOf(args[1]);
        const id = recorder.begin(kind, { delay, code: sourceOf(callback).slice(0, MAX_CODE) });
        args[0] = function (this: unknown, ...given: unknown[]): unknown {
          if (kind !== 'interval') open.delete(handle);
          recorder.run(id, kind === 'interval' ? 'again' : 'done', !delay);
          return apply(callback, this, given);
        };
        const handle = proceed(args);
        open.set(handle, id);
        return handle;
      });
      intercept(window, stop, (proceed, args) => {
        recorder.cancel(open.get(args[0]));
        open.delete(args[0]);
        return proceed();
      });
    };
    pair('setTimeout', 'clearTimeout', 'timer', timers);
    pair('setInterval', 'clearInterval', 'interval', timers);
    pair('requestAnimationFrame', 'cancelAnimationFrame', 'frame', new Map());
    pair('requestIdleCallback', 'cancelIdleCallback', 'frame', new Map());
  }
  wrap(false);
  const wrapped = setTimeout;

  // Playwright's clock replaces the timers, before the page's first script or at any time after it.
  const wrapClock = (): void => {
    if (hasClock || !('__pwClock' in window) || setTimeout === wrapped) return;
    hasClock = true;
    wrap(true);
  };
  const firstNode = new MutationObserver(() => {
    firstNode.disconnect();
    wrapClock();
  });
  firstNode.observe(document, { childList: true });
  recorder.beforeAction(wrapClock);

  intercept(Scheduler.prototype, 'postTask', (proceed, args) =>
    recorder.follow(proceed(), 'timer', { delay: delayOf(ownValue(args[1], 'delay')) }),
  );
}
