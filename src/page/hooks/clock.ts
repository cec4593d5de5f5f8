// Playwright's clock holds for a whole context, so for the person's tabs too. It cannot be taken off again, and it does
// not know the timers that were set before it. This one is for a single document or worker.

interface Timer {
  callback: (...args: unknown[]) => unknown;
  args: unknown[];
  /** By `performance.now()`. */
  dueAt: number;
  /** For an interval. */
  period: number | undefined;
  /** The browser's own handle, which changes when the timer is brought forward. */
  handle: number;
}

type Schedule = (callback: unknown, delay?: unknown, ...args: unknown[]) => number;

/** A shorter timer is over before an action's result is. */
const MIN_TRACKED_MS = 100;

/** Sets the date `offsetMs` from the real one, and brings every timer `advanceMs` forward. */
export function setClock(key: string, offsetMs: number, advanceMs: number): void {
  installClock(key);
  dispatchEvent(new CustomEvent(`${key}:clock`, { detail: [offsetMs, advanceMs] }));
}

/** Until the clock is set, this only notes the timers that are open. */
export function installClock(key: string): void {
  if (!dispatchEvent(new CustomEvent(`${key}:clock`, { cancelable: true }))) return;
  const advance = followTimers();
  let setOffset: ((ms: number) => void) | undefined;
  addEventListener(`${key}:clock`, (event) => {
    event.preventDefault();
    const { detail } = event as CustomEvent<[number, number] | null>;
    if (!detail) return;
    setOffset ??= shiftDates();
    setOffset(detail[0]);
    if (detail[1] > 0) advance(detail[1]);
  });
}

/** As after a laptop's sleep, each timer that has become due fires once. */
function followTimers(): (ms: number) => void {
  const { apply } = Reflect;
  const scope = globalThis as unknown as Record<string, Schedule>;
  const now = performance.now.bind(performance);
  const [once, repeat, clear] = [setTimeout, setInterval, clearTimeout] as unknown as [Schedule, Schedule, Schedule];
  const timers = new Map<unknown, Timer>();

  const fire = (id: number, timer: Timer): void => {
    if (timer.period === undefined) timers.delete(id);
    else timer.dueAt = now() + timer.period;
    apply(timer.callback, globalThis, timer.args);
  };
  for (const name of ['setTimeout', 'setInterval']) {
    scope[name] = new Proxy(scope[name] as Schedule, {
      apply(native, self, given: unknown[]): unknown {
        const [callback, delay] = [given[0], given[1]];
        if (typeof callback !== 'function' || typeof delay !== 'number' || !(delay >= MIN_TRACKED_MS)) {
          return apply(native, self, given);
        }
        const args: unknown[] = [];
        for (let at = 2; at < given.length; at++) args[at - 2] = given[at];
        const id: number = apply(native, self, [() => fire(id, timer), delay]);
        const period = name === 'setInterval' ? delay : undefined;
        const timer: Timer = {
          callback: callback as Timer['callback'],
          args,
          dueAt: now() + delay,
          period,
          handle: id,
        };
        timers.set(id, timer);
        return id;
      },
    });
  }
  for (const name of ['clearTimeout', 'clearInterval']) {
    scope[name] = new Proxy(scope[name] as Schedule, {
      apply(native, self, given: unknown[]): unknown {
        const handle = timers.get(given[0])?.handle;
        timers.delete(given[0]);
        return apply(native, self, handle === undefined ? given : [handle]);
      },
    });
  }

  return (ms) => {
    for (const [id, timer] of [...timers].sort(([, a], [, b]) => a.dueAt - b.dueAt)) {
      const run = (): void => fire(id as number, timer);
      const resume = (): void => {
        if (timer.period !== undefined) timer.handle = repeat(run, timer.period);
        run();
      };
      clear(timer.handle);
      timer.dueAt -= ms;
      timer.handle = once(resume, Math.max(timer.dueAt - now(), 0));
    }
  };
}

/** `performance.now()` stays, since animations compare it with times that the browser gives them. */
function shiftDates(): (offsetMs: number) => void {
  const [RealDate, realNow] = [Date, Date.now];
  let offset = 0;
  const now = (): number => realNow() + offset;
  RealDate.now = now;
  globalThis.Date = new Proxy(RealDate, {
    construct: (native, args, target) => Reflect.construct(native, args.length > 0 ? args : [now()], target),
    apply: () => new RealDate(now()).toString(),
  });
  RealDate.prototype.constructor = Date;

  const formats = Intl.DateTimeFormat.prototype;
  const [{ get: formatOf } = {}, toParts] = [Object.getOwnPropertyDescriptor(formats, 'format'), formats.formatToParts];
  Object.defineProperty(formats, 'format', {
    get(this: Intl.DateTimeFormat) {
      const format = formatOf?.call(this);
      return (date = now()): string => format(date);
    },
  });
  formats.formatToParts = function (this: Intl.DateTimeFormat, date = now()): Intl.DateTimeFormatPart[] {
    return toParts.call(this, date);
  };

  const temporal = Reflect.get(globalThis, 'Temporal');
  if (temporal) {
    const instant = (): { toZonedDateTimeISO(zone: unknown): Record<string, () => unknown> } =>
      temporal.Instant.fromEpochMilliseconds(now());
    const zoned = (zone: unknown = temporal.Now.timeZoneId()): Record<string, () => unknown> =>
      instant().toZonedDateTimeISO(zone);
    Object.assign(temporal.Now, { instant, zonedDateTimeISO: zoned });
    for (const part of ['Date', 'Time', 'DateTime']) {
      temporal.Now[`plain${part}ISO`] = (zone?: unknown): unknown => zoned(zone)[`toPlain${part}`]?.();
    }
  }
  return (offsetMs) => {
    offset = offsetMs;
  };
}
