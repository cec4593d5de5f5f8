import { messageOf, ToolFailure } from '../../common/failure.js';
import type { FailureCode } from '../../common/failure-codes.js';
import { KeyedMutex } from '../../common/mutex.js';
import type { Locale, Localized } from '../../common/result.js';
import { untilAborted } from '../../common/waiting.js';
import { endpointOf } from '../../policy/domains.js';
import type { GrantScope, Permissions } from './permissions.js';
import { type CallToPermit, questionTexts } from './question-texts.js';

/** A question for the person. Show every part of it as plain text. */
export interface ConfirmRequest {
  tool: string;
  title: string;
  message: string;
  url?: string;
  code?: string;
  command?: string;
  path?: string;
  /** The call's arguments. */
  args?: Record<string, unknown>;
  /** What to look over before answering, such as a diff. */
  detail?: string;
  /** The tab that the question is about. */
  pageId?: string;
  /** False for a question that is asked every time: `remember` is then ignored. */
  canRemember: boolean;
  /** Aborts when no call waits for the answer any longer. */
  signal: AbortSignal;
}

/** The person's answer. */
export interface ConfirmAnswer {
  allow: boolean;
  /** Do not ask again about this tool. For a command, that covers the same command line only. */
  remember?: GrantScope;
  /** Remember it for the host of `url` only. */
  domainOnly?: boolean;
}

/** Puts a question to the person. Only `{ allow: true }` is an approval. */
export type ConfirmAdapter = (request: ConfirmRequest) => Promise<ConfirmAnswer> | ConfirmAnswer;

interface Question extends CallToPermit, Pick<ConfirmRequest, 'detail' | 'pageId'> {
  title: Localized | string;
  message: Localized | string;
}

interface ApprovalsOptions {
  confirm: ConfirmAdapter | undefined;
  permissions: Permissions;
  locale: Locale;
  isPreview(url: string): boolean;
}

interface OpenQuestion {
  outcome: Promise<void>;
  withdrawal: AbortController;
  waiting: number;
}

function declined(code: FailureCode, message: string, cause?: unknown): ToolFailure {
  return new ToolFailure(code, message, { status: 'declined', cause });
}

/** Asks the person. Each method returns on approval, throws `declined` otherwise, and the signal's reason on an abort. */
export class Approvals {
  readonly #options: ApprovalsOptions;
  readonly #open = new Map<string, OpenQuestion>();
  readonly #byTool = new KeyedMutex();

  constructor(options: ApprovalsOptions) {
    this.#options = options;
  }

  /** A standard question, which a grant may answer. */
  async askUnlessGranted(call: CallToPermit, signal: AbortSignal): Promise<void> {
    await this.#shared(call, signal, async (withdrawn) => {
      if (await this.#isGranted(call)) return;
      const askInTurn = async (): Promise<void> => {
        // The answer to the question before this one may have been remembered.
        if (await this.#isGranted(call)) return;
        await this.#remember(call, await this.#confirm({ ...call, ...questionTexts(call) }, true, withdrawn));
      };
      await this.#byTool.run(call.tool, () => untilAborted(askInTurn(), withdrawn));
    });
  }

  /** A question that no grant answers. */
  async ask(question: Question, signal: AbortSignal): Promise<void> {
    await this.#shared(question, signal, async (withdrawn) => void (await this.#confirm(question, false, withdrawn)));
  }

  /** Calls with the same question wait for one answer. The question is withdrawn when the last of them leaves. */
  async #shared(subject: object, signal: AbortSignal, ask: (withdrawn: AbortSignal) => Promise<void>): Promise<void> {
    signal.throwIfAborted();
    const key = JSON.stringify(subject, (_key, value: unknown) => (typeof value === 'bigint' ? `${value}` : value));
    let question = this.#open.get(key);
    if (!question) {
      const withdrawal = new AbortController();
      question = { outcome: ask(withdrawal.signal), withdrawal, waiting: 0 };
      this.#open.set(key, question);
    }
    question.waiting++;
    try {
      await untilAborted(question.outcome, signal);
    } finally {
      if (--question.waiting === 0) {
        this.#open.delete(key);
        if (signal.aborted) question.withdrawal.abort(signal.reason);
      }
    }
  }

  /** Which name of loopback a preview listens on is our choice, so a grant for `localhost` covers them all. */
  async #isGranted(call: CallToPermit): Promise<boolean> {
    const { permissions, isPreview } = this.#options;
    if (await permissions.covers(call)) return true;
    if (call.url === undefined || !isPreview(call.url)) return false;
    return permissions.covers({ ...call, url: Object.assign(new URL(call.url), { hostname: 'localhost' }).href });
  }

  async #confirm(question: Question, canRemember: boolean, signal: AbortSignal): Promise<ConfirmAnswer> {
    signal.throwIfAborted();
    const { tool } = question;
    const { confirm } = this.#options;
    if (!confirm) {
      throw declined(
        'no_confirm',
        `${tool} needs the user's approval, but this session has no confirm adapter to ask with.`,
      );
    }
    const [title, message] = [this.#inLocale(question.title), this.#inLocale(question.message)];
    let answer: ConfirmAnswer | undefined;
    try {
      answer = await confirm({ ...question, title, message, canRemember, signal });
    } catch (cause) {
      throw declined(
        'confirm_failed',
        `${tool} did not run, because asking the user failed: ${messageOf(cause)}`,
        cause,
      );
    }
    signal.throwIfAborted();
    if (answer?.allow === true) return answer;
    throw declined('declined', `The user declined ${tool}. Do not try another way; wait for their next message.`);
  }

  async #remember({ tool, url, command }: CallToPermit, { remember, domainOnly }: ConfirmAnswer): Promise<void> {
    if (!remember) return;
    const domain = domainOnly ? endpointOf(url ?? '')?.host : undefined;
    // With no plain host to limit it to, the grant would be wider than what the person chose.
    if (domainOnly && (domain === undefined || domain.includes('*'))) return;
    await this.#options.permissions.remember({
      tool,
      scope: remember,
      ...(domain !== undefined && { domain }),
      ...(command !== undefined && { command }),
    });
  }

  #inLocale(text: Localized | string): string {
    return typeof text === 'string' ? text : text[this.#options.locale];
  }
}
