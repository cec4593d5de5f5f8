import { intercept, ownValue } from './intercept.js';
import type { Cause, Patience, PendingWork } from './pending-work.js';

/** Longer timers hide toasts and expire sessions. They deliver a result only behind a spinner or a splash screen. */
const MAX_TIMEOUT_MS = { usual: 1100, busy: 2900, splash: 8000 };
/** The first tick of a short interval is awaited, because RxJS debounces with one. */
const MAX_INTERVAL_MS = { load: 100, action: 600, rest: 0 };
/** A slower interval is a heartbeat, which no splash screen waits for. */
const MAX_SPLASH_INTERVAL_MS = 1100;
/** A hidden frame never gets its animation frame. */
const FRAME_PATIENCE: Patience = { usual: window === top ? 1500 : 250 };
/** An app that is starting is seldom idle. */
const LOAD_IDLE_PATIENCE: Patience = { usual: FRAME_PATIENCE.usual * 2 };
/** A busy page runs its timers late, so one that is awaited is awaited until it fires. */
const UNTIL_DONE = Number.POSITIVE_INFINITY;

const { apply } = Reflect;
const sourceOf = Function.prototype.call.bind(Function.prototype.toString) as (callback: unknown) => string;

function timeoutPatience(delay: number): Patience {
  const { usual, busy, splash } = MAX_TIMEOUT_MS;
  return { usual: delay <= usual ? UNTIL_DONE : 0, busy: delay <= busy ? UNTIL_DONE : 0, splash: delay <= splash };
}

/** An object is not converted, since the page would see its `valueOf` called twice. */
function delayOf(given: unknown): number {
  return typeof given === 'number' || typeof given === 'string' ? +given || 0 : 0;
}

export function watchTimers(pendingWork: PendingWork): void {
  const timers = new Map<unknown, Cause>();
  const frames = new Map<unknown, Cause>();
  const idles = new Map<unknown, Cause>();

  function schedule(name: string, open: Map<unknown, Cause>, patienceFor: (delay: number) => Patience): void {
    const kind = open === timers ? 'timer' : 'frame';
    intercept(window, name, (proceed, args) => {
      const callback = args[0];
      if (typeof callback !== 'function') return proceed();
      const delay = kind === 'timer' ? delayOf(args[1]) : 0;
      const family = `${name} ${sourceOf(callback).length}`;
      const cause = pendingWork.start(kind, { exact: `${family} ${delay}`, family }, patienceFor(delay));
      args[0] = function (this: unknown, ...given: unknown[]): unknown {
        pendingWork.enter(cause);
        if (name !== 'setInterval') end(open, id);
        else if (cause) cause.until = cause.busyUntil = 0;
        return apply(callback, this, given);
      };
      const id = proceed(args);
      if (cause) open.set(id, cause);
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

  schedule('setTimeout', timers, timeoutPatience);
  schedule('setInterval', timers, (delay) => ({
    usual: delay <= MAX_INTERVAL_MS[pendingWork.phase] ? UNTIL_DONE : 0,
    splash: delay <= MAX_SPLASH_INTERVAL_MS,
  }));
  schedule('requestAnimationFrame', frames, () => FRAME_PATIENCE);
  schedule('requestIdleCallback', idles, () => (pendingWork.phase === 'load' ? LOAD_IDLE_PATIENCE : FRAME_PATIENCE));
  cancel('cancelIdleCallback', idles);
  cancel('clearTimeout', timers);
  cancel('clearInterval', timers);
  cancel('cancelAnimationFrame', frames);
  intercept(Scheduler.prototype, 'postTask', (proceed, args) => {
    const delay = delayOf(ownValue(args[1], 'delay'));
    return pendingWork.follow(proceed(), pendingWork.start('timer', `postTask ${delay}`, timeoutPatience(delay)));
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
    const next = pendingWork.start('slice', 'slice', { usual: UNTIL_DONE });
    if (!next) return result;
    pendingWork.finish(slice);
    slice = next;
    unheard++;
    post(0);
    return result;
  });
}
