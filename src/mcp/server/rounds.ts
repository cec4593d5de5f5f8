import { randomUUID } from 'node:crypto';
import {
  type CallToolResult,
  type ElicitRequestFormParams,
  type InputRequiredResult,
  inputRequired,
  type ServerContext,
} from '@modelcontextprotocol/server';
import { LRUCache } from 'lru-cache';
import { digest } from '../../common/digest.js';
import { failedResult, type ToolResult } from '../../common/result.js';
import { type Deferred, deferred, ignore, untilAborted } from '../../common/waiting.js';
import type { ConfirmAnswer, ConfirmRequest } from '../../session/approvals/approvals.js';
import type { CallOptions } from '../../session/pipeline/pipeline.js';
import { toAnswer, toForm } from './form.js';
import { type Advice, callAsking } from './questions.js';
import { toCallResult } from './results.js';

/** One `tools/call` request. */
export interface ToolRequest {
  context: ServerContext;
  /** Aborts when the client no longer waits for the answer. */
  signal: AbortSignal;
  onProgress(line: string): void;
  run(options: CallOptions): Promise<ToolResult>;
  noteUndelivered(result: ToolResult): void;
}

/** What the client brings back. It needs no signature: a client may send any reply that it likes, and an id is random. */
interface RequestState {
  replies?: Record<string, unknown>;
  callId?: string;
}

const POSTPONED = 'the question went to the client with another call';
const UNANSWERED = 'the question was left unanswered';
const MAX_ATTEMPTS = 16;
const WAIT_MS = {
  /** For a person's answer. A client cannot say that it has given up between two rounds. */
  answer: 10 * 60_000,
  /** A new call that cannot start shows that the client has moved on. */
  blocked: 1_000,
  /** Unless it came so soon that the model made both calls together. */
  together: 1_000,
  blockedTogether: 30_000,
};
const ENDED = failedResult(
  'interrupted',
  'The call that asked this has ended, and was not run again. It may be partly done: check before you repeat it.',
  'interrupted',
);

/**
 * From protocol 2026-07-28, a question is the call's result, and the client repeats the call with the answer. Before its
 * tool has started, a call is simply made again. After that it waits here, and the repeat takes it up where it stands.
 */
export class Rounds {
  readonly #waiting = new LRUCache<string, OpenCall>({
    max: 100,
    dispose: (call, _id, why) => why === 'evict' && call.withdraw(),
  });
  /** Resolves when the calls that were withdrawn to make way have ended. */
  #withdrawn: Promise<unknown> = Promise.resolve();

  async answer(request: ToolRequest, advice: Advice): Promise<CallToolResult | InputRequiredResult> {
    const { inputResponses } = request.context.mcpReq;
    const { callId, replies } = stateOf(request.context);
    if (callId !== undefined) {
      const call = this.#waiting.get(callId);
      this.#waiting.delete(callId);
      call?.resume(inputResponses ?? {});
      return call ? this.#respond(call, await call.next(request)) : toCallResult(ENDED);
    }
    for (let attempt = 1; ; attempt++) {
      const withdrawn = this.#withdrawn;
      const call = new OpenCall(request, { ...replies, ...inputResponses }, advice);
      const timers = [...this.#waiting.values()].map((other) =>
        setTimeout(() => call.hasStarted || this.#makeWay(other), other.patienceMs),
      );
      const outcome = await call.next(request).finally(() => timers.forEach(clearTimeout));
      if ('question' in outcome || call.hasStarted || attempt === MAX_ATTEMPTS) return this.#respond(call, outcome);
      // Equal calls share one question, which another may have taken away. A call behind a withdrawn one is skipped.
      const isLost = outcome.text.includes(POSTPONED) || (outcome.code === 'skipped' && withdrawn !== this.#withdrawn);
      if (!isLost) return toCallResult(outcome);
      await this.#withdrawn;
    }
  }

  #makeWay(waiting: OpenCall): void {
    const ended = waiting.withdraw();
    if (ended) this.#withdrawn = Promise.all([this.#withdrawn, ended]).then(ignore);
  }

  #respond(call: OpenCall, outcome: ToolResult | { question: Question }): CallToolResult | InputRequiredResult {
    if (!('question' in outcome)) return toCallResult(outcome);
    const { key, form } = outcome.question;
    const state: RequestState = call.hasStarted ? { callId: randomUUID() } : { replies: call.replies };
    if (state.callId) this.#waiting.set(state.callId, call);
    return inputRequired({ inputRequests: { [key]: inputRequired.elicit(form) }, requestState: JSON.stringify(state) });
  }
}

interface Question {
  key: string;
  form: ElicitRequestFormParams;
  reply: Deferred<unknown>;
}

/** A call, over as many requests as it has questions. */
class OpenCall {
  hasStarted = false;
  /** To the questions that came before the tool started. */
  readonly replies: Record<string, unknown>;
  readonly #result: Promise<ToolResult>;
  readonly #abort = new AbortController();
  readonly #questions = new Set<Question>();
  #request: ToolRequest;
  #asked = deferred();
  /** The question that is with the client. */
  #out: { question: Question; since: number; expiry: NodeJS.Timeout } | undefined;
  #isWithdrawn = false;

  constructor(request: ToolRequest, replies: Record<string, unknown>, advice: Advice) {
    this.#request = request;
    this.replies = replies;
    const options: CallOptions = {
      signal: this.#abort.signal,
      onProgress: (line) => this.#out ?? this.#request.onProgress(line),
      onStart: () => {
        this.hasStarted = true;
      },
    };
    this.#result = callAsking(
      (question) => this.#ask(question),
      () => request.run(options),
      advice,
    );
  }

  /** How long a call that comes now may be held up by this one. */
  get patienceMs(): number {
    return performance.now() - (this.#out?.since ?? 0) < WAIT_MS.together ? WAIT_MS.blockedTogether : WAIT_MS.blocked;
  }

  /** The call's result, or its next question. */
  async next(request: ToolRequest): Promise<ToolResult | { question: Question }> {
    this.#request = request;
    for (;;) {
      const result = await untilAborted(Promise.race([this.#result, this.#asked.promise]), request.signal).catch(
        ignore,
      );
      if (request.signal.aborted) {
        this.#abort.abort();
        const lost = await this.#result;
        request.noteUndelivered(lost);
        return lost;
      }
      const [question] = this.#questions;
      if (result && (this.hasStarted || !question)) return result;
      if (question) return { question: await this.#handOut(question) };
      this.#asked = deferred();
    }
  }

  resume(replies: Record<string, unknown>): void {
    if (!this.#out) return;
    const { question, expiry } = this.#out;
    clearTimeout(expiry);
    this.#out = undefined;
    this.#questions.delete(question);
    question.reply.resolve(replies[question.key]);
  }

  /** Ends the call as a refusal would. Gives nothing if no question of its is out. */
  withdraw(): Promise<void> | undefined {
    if (!this.#out) return undefined;
    clearTimeout(this.#out.expiry);
    this.#out = undefined;
    this.#isWithdrawn = true;
    for (const { reply } of this.#questions) reply.reject(new Error(`${UNANSWERED}.`));
    this.#questions.clear();
    return this.#result.then(this.#request.noteUndelivered);
  }

  async #handOut(question: Question): Promise<Question> {
    if (this.hasStarted) {
      const expiry = setTimeout(() => this.withdraw(), WAIT_MS.answer).unref();
      this.#out = { question, since: performance.now(), expiry };
    } else await this.#result;
    return question;
  }

  async #ask(request: ConfirmRequest): Promise<ConfirmAnswer> {
    if (this.#isWithdrawn) throw new Error(`${UNANSWERED}.`);
    const form = toForm(request);
    // An answer holds for the very text that was shown: a diff that has since changed is asked about again.
    const key = digest(`${request.tool}\n${form.message}`);
    if (!this.hasStarted && key in this.replies) return toAnswer(request, this.replies[key]);
    const question = { key, form, reply: deferred<unknown>() };
    this.#questions.add(question);
    this.#asked.resolve();
    if (!this.hasStarted) {
      this.#abort.abort();
      throw new Error(POSTPONED);
    }
    const reply = await untilAborted(question.reply.promise, request.signal).finally(() =>
      this.#questions.delete(question),
    );
    return toAnswer(request, reply);
  }
}

function stateOf({ mcpReq }: ServerContext): RequestState {
  try {
    return Object(JSON.parse(mcpReq.requestState<string>() ?? '{}'));
  } catch {
    return {};
  }
}
