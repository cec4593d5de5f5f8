import { setMaxListeners } from 'node:events';
import type { Page } from 'playwright-core';
import { denial, messageOf, ToolFailure } from '../common/failure.js';
import { firstLine } from '../common/text.js';
import { deferred, ignore, withTimeout } from '../common/waiting.js';
import { registered, type Scope } from './api/call.js';
import { isClosedToAgent } from './api/classes.js';
import { Deadlines } from './deadlines.js';
import type { Guards } from './guards.js';
import { type GuestRequest, guestRequest } from './guest-request.js';
import { LIMITS, overLimit } from './limits.js';
import { codeFailure, Log, type Outcome, toThrown } from './outcome.js';
import { type PendingCall, RpcHost } from './rpc-host.js';
import type { FromWorker, HostReply } from './shared/protocol.js';
import type { Thread } from './thread.js';

const WATCH_MS = 50;
/** Playwright's own default. */
const CALL_TIMEOUT_MS = 30_000;
/** For undoing what the code set up on a page that may be stuck. */
const UNDO_MS = 1_000;

export interface RunRequest {
  page: Page;
  code: string;
  guards: Guards;
  /** How long calls that the code did not await are given once it has returned. */
  graceMs: number;
}

/** One execution of the model's code, from its start to the undoing of what it set up. */
export class Run {
  /** Resolves once the run has ended and cleaned up. It never rejects. */
  readonly outcome: Promise<Outcome>;
  readonly log = new Log();
  readonly #ending = deferred<Outcome>();
  readonly #ended = new AbortController();
  readonly #sending = new Set<Promise<unknown>>();
  readonly #deadlines: Deadlines;
  readonly #scope: Scope;
  readonly #rpc: RpcHost;
  /** The code itself said that it was done, so its thread is idle. */
  #finished = false;

  constructor(
    private readonly request: RunRequest,
    private readonly thread: Thread,
    giveBack: (reusable: boolean) => Promise<void>,
  ) {
    setMaxListeners(0, this.#ended.signal);
    this.#deadlines = new Deadlines(this.#ended.signal, request.guards);
    this.#scope = this.#createScope();
    this.#rpc = new RpcHost(this.#scope, this.#deadlines);
    this.outcome = this.#execute(giveBack);
  }

  /** The oldest call that the code is waiting for. */
  get waitingFor(): string | undefined {
    const [oldest] = this.#rpc.pending.values();
    return oldest && placeOf(oldest);
  }

  /** Whether the code has asked to be told of this event, and so means to answer it itself. */
  handles(event: 'dialog' | 'filechooser'): boolean {
    return registered(this.#scope, undefined, this.request.page, event).length > 0;
  }

  /** Withdraws the actions that are waiting for an element. Resolves when the last of the code's input has arrived. */
  yieldToPerson(): Promise<unknown> {
    this.#deadlines.withdrawActions();
    return Promise.all(this.#sending);
  }

  stop(failure: ToolFailure): void {
    this.#end({ failure });
  }

  #end(outcome: Outcome): void {
    this.#rpc.close();
    this.#ended.abort();
    this.#ending.resolve(outcome);
  }

  #createScope(): Scope {
    const { page, guards } = this.request;

    return {
      page,
      guards: { ...guards, agentsTurn: () => this.#deadlines.agentsTurn() },
      signal: this.#ended.signal,
      undo: new Set(),
      timeouts: { action: CALL_TIMEOUT_MS },
      notify: (fn, args) => this.#rpc.notify(fn, args),
      invoke: (fn, args) => this.#rpc.invoke(fn, args),
      sending: (input) => {
        const sent: Promise<unknown> = Promise.allSettled([input]).then(() => this.#sending.delete(sent));
        this.#sending.add(sent);
        return input;
      },
      isClosedToAgent: (subject) => isClosedToAgent(guards, subject),
      fail: (error) =>
        this.stop(error instanceof ToolFailure ? error : codeFailure(toThrown(error), this.request.code)),
    };
  }

  async #execute(giveBack: (reusable: boolean) => Promise<void>): Promise<Outcome> {
    const stopWatching = this.#watch();
    this.thread.take((message) => void this.#receive(message).catch((error) => this.#broken(messageOf(error))));
    this.#rpc.open(this.thread, this.request.code);
    const outcome = await this.#ending.promise;
    stopWatching();
    this.#rpc.release();
    const undone = Promise.all([...this.#scope.undo].map((entry) => entry.dispose()));
    await Promise.all([giveBack(this.#finished), withTimeout(undone, UNDO_MS, ignore)]);
    return outcome;
  }

  /** Watches the limits and the page. Returns a function that stops watching. */
  #watch(): () => void {
    const { page } = this.request;
    const deadline = performance.now() + LIMITS.totalMs;
    const check = (): void => {
      if (this.thread.cpuMs > LIMITS.cpuMs) this.stop(overLimit('cpu'));
      else if (performance.now() > deadline) this.stop(overLimit('time'));
      else if (page.isClosed())
        this.stop(new ToolFailure('page_closed', 'The page closed while the code was running.'));
      else if (this.#scope.isClosedToAgent(page)) {
        this.stop(denial('denied_domain', 'The code was stopped: the page is now at a URL that is closed to you.'));
      }
    };
    const crashed = (): void =>
      this.stop(new ToolFailure('page_crashed', 'The page crashed while the code was running. Reload it.'));
    const timer = setInterval(check, WATCH_MS);
    const stopPauses = this.#deadlines.watch(page);
    page.on('framenavigated', check).on('close', check).on('crash', crashed);
    return () => {
      clearInterval(timer);
      stopPauses();
      page.off('framenavigated', check).off('close', check).off('crash', crashed);
    };
  }

  async #receive(message: FromWorker): Promise<void> {
    if (this.#ended.signal.aborted) return;
    if (message.type === 'exhausted') return this.stop(overLimit(message.resource));
    if (message.type === 'broken') return this.#broken(message.message);
    if (message.type !== 'request') return;
    const request = guestRequest.parse(JSON.parse(message.json));
    if (request.op === 'finish') {
      this.thread.reply('null');
      return this.#finish(request);
    }
    let reply: HostReply = { value: null };
    if (request.op === 'call') reply = await this.#rpc.call(request, message.json.length);
    else if (request.op === 'log') this.log.add(request.text);
    else this.#rpc.answer(request);
    this.thread.reply(JSON.stringify(reply));
  }

  async #finish({ json, error }: Extract<GuestRequest, { op: 'finish' }>): Promise<void> {
    this.#finished = true;
    this.#rpc.close();
    if (error?.message === 'out of memory') return this.stop(overLimit('memory'));
    if (error) return this.stop(codeFailure(error, this.request.code, this.#rpc.refusals.get(error.code ?? '')));
    const unawaited = await this.#awaitPendingCalls();
    if (json !== undefined && json.length > LIMITS.resultChars) return this.stop(overLimit('result'));
    this.#end({ json, unawaited });
  }

  /** An action whose await was forgotten still happens, as it would in Node. Says what became of each. */
  async #awaitPendingCalls(): Promise<string[]> {
    const calls = [...this.#rpc.pending.values()].filter(({ label }) => !label.includes('.waitFor'));
    if (calls.length === 0) return [];
    const fates = new Map(calls.map((call) => [call, 'was cut off']));
    const note = async (call: PendingCall): Promise<void> => {
      const failure = await call.done;
      fates.set(call, failure ? `failed: ${firstLine(failure.message)}` : 'was done, but no code ran after it');
      // A listener's answer is seldom awaited, and need not be.
      if (!failure && /^(route|dialog)\./.test(call.label)) fates.delete(call);
    };
    await withTimeout(Promise.race([Promise.all(calls.map(note)), this.#ending.promise]), this.request.graceMs, ignore);
    return [...new Set([...fates].map(([call, fate]) => `${placeOf(call)} ${fate}`))];
  }

  #broken(reason: string): void {
    const message = 'The sandbox could not go on with this code. Simplify it and run it again.';
    this.stop(new ToolFailure('sandbox_failed', message, { content: reason }));
  }
}

function placeOf({ label, line }: PendingCall): string {
  return line === undefined ? label : `${label} at line ${line}`;
}
