import { intercept } from './intercept.js';
import type { Cause, PendingWork } from './pending-work.js';

/** Longer timers hide toasts and expire sessions. They deliver an action's result only behind a spinner. */
const MAX_TIMEOUT_MS = { usual: 1100, busy: 2900 };
/** The first tick of a short interval is awaited, because RxJS debounces with one. */
const MAX_INTERVAL_MS = { load: 100, action: 600, rest: 0 };
/** A busy page runs its timers late, but a hidden frame never gets its animation frame. */
const PATIENCE_MS = { timer: Number.POSITIVE_INFINITY, frame: window === top ? 1500 : 250 };

const { apply } = Reflect;
const sourceOf = Function.prototype.call.bind(Function.prototype.toString) as (callback: unknown) => string;

export function watchTimers(pendingWork: PendingWork): void {
  const timers = new Map<unknown, Cause>();
  const frames = new Map<unknown, Cause>();
  const idles = new Map<unknown, Cause>();

  function schedule(name: string, open: Map<unknown, Cause>, longestMs: () => number): void {
    const kind = open === timers ? 'timer' : 'frame';
    intercept(window, name, (proceed, args) => {
      const callback = args[0];
      if (typeof callback !== 'function') return proceed();
      const delay = (kind === 'timer' && Number(args[1])) || 0;
      const patience = delay <= longestMs() ? PATIENCE_MS[kind] : Number.NEGATIVE_INFINITY;
      const cause = pendingWork.start(kind, `${name} ${delay} ${sourceOf(callback).length}`, patience);
      args[0] = function (this: unknown, ...given: unknown[]): unknown {
        pendingWork.enter(cause);
        if (name !== 'setInterval') end(open, id);
        else if (cause) cause.until = 0;
        return apply(callback, this, given);
      };
      const id = proceed(args);
      if (!cause) return id;
      cause.isSlow = delay > MAX_TIMEOUT_MS.usual;
      open.set(id, cause);
      return id;
    });
  }

  function end(open: Map<unknown, Cause>, id: unknown): void {
    pendingWork.finish(open.get(id));
    open.delete(id);
  }

  function cancel(name: string, open: Map<unknown, Cause>): void {
    intercept(window, name, (proceed, args) => {
      end(open, args[0]);
      return proceed();
    });
  }

  schedule('setTimeout', timers, () => MAX_TIMEOUT_MS.busy);
  schedule('setInterval', timers, () => MAX_INTERVAL_MS[pendingWork.phase]);
  schedule('requestAnimationFrame', frames, () => 0);
  schedule('requestIdleCallback', idles, () => 0);
  cancel('cancelIdleCallback', idles);
  cancel('clearTimeout', timers);
  cancel('clearInterval', timers);
  cancel('cancelAnimationFrame', frames);
  intercept(Scheduler.prototype, 'postTask', (proceed, args) => {
    const delay = Number((args[1] as SchedulerPostTaskOptions | undefined)?.delay) || 0;
    const patience = delay <= MAX_TIMEOUT_MS.usual ? PATIENCE_MS.timer : Number.NEGATIVE_INFINITY;
    return pendingWork.follow(proceed(), pendingWork.start('timer', `postTask ${delay}`, patience));
  });
  watchPostedTasks(pendingWork);
}

/**
 * React renders in slices, each a message to itself. A message of ours, sent behind the page's, arrives when that one
 * has been handled. One slice serves many causes, so none is passed on to it.
 */
function watchPostedTasks(pendingWork: PendingWork): void {
  const { port1: inlet, port2: outlet } = new MessageChannel();
  const post = inlet.postMessage.bind(inlet);
  let slice: Cause;
  let unheard = 0;
  outlet.onmessage = (): void => {
    if (--unheard === 0) pendingWork.finish(slice);
  };
  intercept(MessagePort.prototype, 'postMessage', (proceed) => {
    const result = proceed();
    const next = pendingWork.start('slice', 'slice', Number.POSITIVE_INFINITY);
    if (!next) return result;
    pendingWork.finish(slice);
    slice = next;
    unheard++;
    post(0);
    return result;
  });
}
