import { ToolFailure } from '../common/failure.js';
import { type Deferred, deferred, ignore } from '../common/waiting.js';
import type { Scope } from './api/call.js';
import type { Deadlines } from './deadlines.js';
import { Dispatcher } from './dispatch.js';
import type { GuestRequest } from './guest-request.js';
import { type Handle, livesInPage } from './handles.js';
import { LIMITS, overLimit } from './limits.js';
import { Marshal } from './marshal.js';
import { toThrown } from './outcome.js';
import type { GuestEvent, HostReply, Settled, Thrown } from './shared/protocol.js';
import type { Thread } from './thread.js';

type RequestOf<Op> = Extract<GuestRequest, { op: Op }>;

export interface PendingCall {
  /** Such as `locator.click`. */
  label: string;
  line: number | undefined;
  /** Resolves to the call's error, if it had one. */
  done: Promise<Thrown | undefined>;
}

/** Carries calls both ways between the code and Playwright, and counts what they make the host hold. */
export class RpcHost {
  readonly pending = new Map<number, PendingCall>();
  /** The refusals so far, by code, so that an error made up by the code cannot pass for one. */
  readonly refusals = new Map<string, ToolFailure>();
  readonly #answers = new Map<number, Deferred<unknown>>();
  readonly #marshal: Marshal;
  readonly #dispatcher: Dispatcher;
  #thread: Thread | undefined;
  #lastId = 0;
  #heldBytes = 0;

  constructor(
    private readonly scope: Scope,
    deadlines: Deadlines,
  ) {
    this.#marshal = new Marshal(scope, (bytes) => this.#charge(bytes));
    this.#dispatcher = new Dispatcher(scope, this.#marshal, deadlines);
  }

  open(thread: Thread, code: string): void {
    this.#thread = thread;
    this.#deliver({ kind: 'start', code, page: this.#marshal.encode(this.scope.page) });
  }

  /** Nothing reaches the thread after this: it may soon serve another run. */
  close(): void {
    this.#thread = undefined;
    for (const answer of this.#answers.values()) answer.resolve(undefined);
  }

  release(): void {
    this.#marshal.release();
  }

  notify(fn: unknown, args: unknown[], id?: number): void {
    if (!this.#thread) return;
    try {
      const wires = args.map((argument) => this.#marshal.encode(argument));
      this.#deliver({ kind: 'callback', fn: this.#marshal.functionId(fn), args: wires, id });
    } catch (error) {
      this.scope.fail(error);
    }
  }

  async invoke(fn: unknown, args: unknown[]): Promise<unknown> {
    if (!this.#thread) return undefined;
    const id = ++this.#lastId;
    const answer = deferred<unknown>();
    this.#answers.set(id, answer);
    this.notify(fn, args, id);
    return answer.promise.finally(() => this.#answers.delete(id));
  }

  answer({ id, settled }: RequestOf<'answer'>): void {
    const answer = this.#answers.get(id);
    if ('error' in settled) {
      answer?.reject(Object.assign(new Error(settled.error.message), { name: settled.error.name }));
      return;
    }
    const used: Handle[] = [];
    const value = this.#marshal.decode(settled.value, used);
    // A predicate may answer with any object, but only handles may go on into the page.
    answer?.resolve(used.every(livesInPage) ? value : true);
  }

  /** `chars` is the size of the request. */
  async call({ target, member, args, line }: RequestOf<'call'>, chars: number): Promise<HostReply> {
    try {
      this.#charge(chars);
      if (this.pending.size >= LIMITS.pendingCalls) {
        throw new RangeError(`${this.pending.size} calls are waiting at once. Await them in smaller groups.`);
      }
      const started = this.#dispatcher.start(target, member, args);
      if ('value' in started) return this.#sized({ value: await started.value });
      const id = ++this.#lastId;
      const done = started.promise
        .then((value) => this.#sized({ value }))
        .catch((error) => this.#failed(error))
        .then((settled) => {
          this.pending.delete(id);
          this.#deliver({ kind: 'settle', id, settled });
          return 'error' in settled ? settled.error : undefined;
        });
      this.pending.set(id, { label: started.label, line, done: done.catch(ignore) });
      return { pending: id };
    } catch (error) {
      return this.#failed(error);
    }
  }

  #sized(settled: Settled): Settled {
    if (JSON.stringify(settled).length > LIMITS.messageChars) throw overLimit('message');
    return settled;
  }

  #failed(error: unknown): Settled {
    if (error instanceof ToolFailure) this.refusals.set(error.code, error);
    const thrown = toThrown(error);
    return { error: { ...thrown, message: this.scope.guards.redact(thrown.message) } };
  }

  #deliver(event: GuestEvent): void {
    const json = JSON.stringify(event);
    // Events queue up while the code is busy.
    if (event.kind === 'callback') this.#charge(json.length);
    this.#thread?.deliver(json);
  }

  #charge(bytes: number): void {
    this.#heldBytes += bytes;
    if (this.#heldBytes <= LIMITS.memoryBytes) return;
    const failure = overLimit('memory');
    this.scope.fail(failure);
    throw failure;
  }
}
