import type { CrossWorldChannel } from '../channel.js';
import type { Caller, Ending, Fact, Happening, WorkDetails, WorkKind } from '../waiting/facts.js';

/** How far down a chain of promises a cause is followed, how much of a stack tells a place, and how many facts are held. */
const MAX = { microtasks: 32, stackFrames: 16, workInOneTask: 200, heldFacts: 10_000 };

const now = performance.now.bind(performance);
const later = queueMicrotask.bind(window);
const then = Function.prototype.call.bind(Promise.prototype.then);
const currentEvent = Reflect.getOwnPropertyDescriptor(window, 'event')?.get?.bind(window);
const { get, set, deleteProperty } = Reflect;
const NativeError = Error;

/** The page's own formatter of stacks would see each call, and may be slow. */
function currentStack(): string {
  const limit = get(NativeError, 'stackTraceLimit');
  const prepare: unknown = get(NativeError, 'prepareStackTrace');
  set(NativeError, 'stackTraceLimit', MAX.stackFrames);
  if (prepare) deleteProperty(NativeError, 'prepareStackTrace');
  const { stack } = new NativeError();
  set(NativeError, 'stackTraceLimit', limit);
  if (prepare) set(NativeError, 'prepareStackTrace', prepare);
  return typeof stack === 'string' ? stack : '';
}

/** Tells our world what began, what started it, and when it ran. It judges nothing. */
export class Recorder {
  readonly #channel: CrossWorldChannel;
  /** Our world starts after the page's first scripts. */
  #held: Fact[] | undefined = [];
  #lastId = 0;
  #begunInTask = 0;
  #running: object | undefined;
  /** The event by which work ended. Promise callbacks run out between its listeners. */
  #event: Event | undefined;

  constructor(channel: CrossWorldChannel) {
    this.#channel = channel;
    channel.on('cause', () => channel.send('answer', this.caller));
    channel.on('listening', () => {
      const held = this.#held ?? [];
      this.#held = undefined;
      // No `for…of`, which a page can change by replacing the array iterator.
      for (let index = 0; index < held.length; index++) channel.sendFact(held[index] as Fact);
    });
  }

  get caller(): Caller {
    if (this.#running || this.#event?.eventPhase) return 'work';
    const event = currentEvent?.();
    const isInput = event instanceof UIEvent || event instanceof SubmitEvent || event?.type === 'change';
    return isInput && event.isTrusted ? 'input' : 'unknown';
  }

  beforeAction(listener: () => void): void {
    this.#channel.on('action', listener);
  }

  newId(): number {
    return ++this.#lastId;
  }

  begin(kind: WorkKind, details: WorkDetails = {}, id = this.newId()): number {
    if (this.#begunInTask++ === 0) later(() => (this.#begunInTask = 0));
    // A stack costs more than the timer does, and a page may set thousands at once.
    const stack = this.#begunInTask > MAX.workInOneTask ? '' : currentStack();
    const followsTyping = currentEvent?.()?.type === 'input';
    this.note({ type: 'began', id, kind, stack, by: this.caller, followsTyping, ...details });
    return id;
  }

  /** What runs from here to the end of this task's promise callbacks descends from that work. */
  run(id: number, ending: Ending = 'done', isShared = false): void {
    this.note({ type: 'ran', id, ending, isShared });
    const running = {};
    this.#running = running;
    this.#event = currentEvent?.();
    let left = MAX.microtasks;
    const countDown = (): void => {
      if (this.#running !== running) return;
      if (left-- > 0) later(countDown);
      else this.#running = undefined;
    };
    later(countDown);
  }

  cancel(id: number | undefined): void {
    if (id) this.note({ type: 'cancelled', id, by: this.caller });
  }

  /** The page gets a derived promise, so that a rejection it ignores is still reported as unhandled. */
  follow(promise: unknown, kind: WorkKind, details?: WorkDetails, onDone?: () => void): unknown {
    const id = this.begin(kind, details);
    const fulfil = (value: unknown): unknown => {
      this.run(id);
      onDone?.();
      return value;
    };
    const reject = (error: unknown): never => {
      this.run(id, 'failed');
      throw error;
    };
    return then(promise, fulfil, reject);
  }

  note(happening: Happening): void {
    const fact = { ...happening, at: now() };
    if (!this.#held) this.#channel.sendFact(fact);
    else if (this.#held.length < MAX.heldFacts) this.#held[this.#held.length] = fact;
    else this.#held = [];
  }
}
