import { randomUUID } from 'node:crypto';
import type { CDPSession } from 'playwright-core';
import { Emitter } from '../common/emitter.js';
import { Mutex } from '../common/mutex.js';
import { type Deferred, deferred, ignore, withTimeout } from '../common/waiting.js';
import { closeTarget } from './close-target.js';
import type * as transfer from './in-page/transfer.js';
import transferScript from './in-page/transfer.js?bundle';

const MARK = `tabwarden-${randomUUID()}`;
const STEP_MS = 20_000;
const IDLE_MS = 10_000;

/** Recognises our pages where Playwright sees them: one that is opened for a moment, or in a browser that cannot hide them. */
export function isHiddenPage(url: string): boolean {
  return url.endsWith(MARK);
}

interface Evaluation {
  result: { value?: unknown };
  exceptionDetails?: { exception?: { className?: string } };
}

export function resultOf<T>({ result, exceptionDetails }: Evaluation): T {
  // The class alone, since the message may quote the site's data.
  if (exceptionDetails) throw new Error(`the browser reported ${exceptionDetails.exception?.className ?? 'an error'}`);
  return result.value as T;
}

type Transfer = typeof transfer;

/** Calls a function of `in-page/transfer.ts` at the origin that the page is at. */
export type TransferCall = <Name extends keyof Transfer>(
  name: Name,
  ...args: Parameters<Transfer[Name]>
) => Promise<Awaited<ReturnType<Transfer[Name]>>>;

interface HiddenPageEvents {
  /** An event of the protocol that the page itself has no use for. */
  event: { method: string; params: Record<string, string> };
  closed: undefined;
}

/**
 * An empty document at any origin, for reaching that origin's data. It makes no request and is in no window, and neither
 * Playwright nor the site's scripts know of it. It exists only while in use, or while `staysOpen`.
 */
export class HiddenPage {
  readonly events = new Emitter<HiddenPageEvents>();
  staysOpen = false;
  readonly #browser: CDPSession;
  readonly #browserContextId: string | undefined;
  readonly #replies = new Map<number, Deferred<unknown>>();
  readonly #mutex = new Mutex();
  #opening: Promise<void> | undefined;
  #target: { targetId: string; sessionId: string } | undefined;
  #origin: string | undefined;
  #users = 0;
  #idle: NodeJS.Timeout | undefined;
  #lastId = 0;

  constructor(browser: CDPSession, browserContextId: string | undefined) {
    this.#browser = browser;
    this.#browserContextId = browserContextId;
    browser.on('Target.receivedMessageFromTarget', ({ sessionId, message }) => {
      if (sessionId === this.#target?.sessionId) this.#receive(message);
    });
    browser.on('Target.detachedFromTarget', ({ sessionId }) => {
      if (sessionId === this.#target?.sessionId) this.close();
    });
    browser.on('close', () => this.close());
  }

  /** Keeps the page at an origin until `work` is done. */
  at<T>(origin: string, work: (call: TransferCall) => Promise<T>): Promise<T> {
    return this.#mutex.run(() =>
      this.#use(async () => {
        if (this.#origin !== origin) await this.#navigate(origin);
        return work((name, ...args) => this.#evaluate(`transfer.${name}(...${JSON.stringify(args)})`));
      }),
    );
  }

  /** For commands that act on the context of the page that receives them. */
  send(method: string, params: object = {}): Promise<unknown> {
    return this.#use(() => this.#step(this.#send(method, params)));
  }

  close(): void {
    clearTimeout(this.#idle);
    if (this.#target) void closeTarget(this.#browser, this.#target.targetId);
    this.#opening = undefined;
    this.#target = undefined;
    this.#origin = undefined;
    for (const reply of this.#replies.values()) reply.reject(new Error('the browser closed the page'));
    this.#replies.clear();
    this.events.emit('closed', undefined);
  }

  async #use<T>(work: () => Promise<T>): Promise<T> {
    this.#users++;
    clearTimeout(this.#idle);
    try {
      this.#opening ??= this.#step(this.#open()).catch((error: unknown) => {
        this.close();
        throw error;
      });
      await this.#opening;
      return await work();
    } finally {
      if (--this.#users === 0) this.#idle = setTimeout(() => this.staysOpen || this.close(), IDLE_MS).unref();
    }
  }

  #step<T>(work: Promise<T>): Promise<T> {
    return withTimeout(work, STEP_MS, () => {
      this.close();
      throw new Error(`the browser did not answer within ${STEP_MS / 1000} s`);
    });
  }

  async #navigate(origin: string): Promise<void> {
    this.#origin = undefined;
    await this.#step(this.#send('Page.navigate', { url: `${origin}/${MARK}` }));
    const check = `if (origin !== ${JSON.stringify(origin)}) throw new URIError();`;
    await this.#evaluate(`${check} globalThis.transfer = ${transferScript}; undefined`);
    this.#origin = origin;
  }

  async #evaluate<T>(expression: string): Promise<T> {
    const options = { expression, awaitPromise: true, returnByValue: true };
    try {
      return resultOf<T>((await this.#step(this.#send('Runtime.evaluate', options))) as Evaluation);
    } catch (error) {
      // A half-done transfer may hold a database locked.
      this.close();
      throw error;
    }
  }

  async #open(): Promise<void> {
    const { targetId } = await this.#create();
    // Playwright's public API carries no flat session to a target that it does not know, so messages go wrapped.
    const { sessionId } = await this.#browser.send('Target.attachToTarget', { targetId, flatten: false });
    this.#target = { targetId, sessionId };
    await Promise.all([
      this.#send('Fetch.enable'),
      this.#send('Network.enable'),
      this.#send('Network.setBypassServiceWorker', { bypass: true }),
    ]);
  }

  async #create(): Promise<{ targetId: string }> {
    const blank = { url: `about:blank#${MARK}`, browserContextId: this.#browserContextId, background: true };
    const hidden = (): Promise<{ targetId: string }> =>
      this.#browser.send('Target.createTarget', { ...blank, hidden: true });
    try {
      return await hidden();
    } catch {
      // Chromium hides a page only while it has some other, and the last tab may just have closed on a fresh login.
      const brief = await this.#browser.send('Target.createTarget', {
        ...blank,
        newWindow: true,
        windowState: 'minimized',
      });
      return hidden().finally(() => void closeTarget(this.#browser, brief.targetId));
    }
  }

  #send(method: string, params: object = {}): Promise<unknown> {
    const id = ++this.#lastId;
    const reply = deferred<unknown>();
    this.#replies.set(id, reply);
    const message = JSON.stringify({ id, method, params });
    this.#browser
      .send('Target.sendMessageToTarget', { sessionId: this.#target?.sessionId, message })
      .catch(reply.reject);
    return reply.promise.finally(() => this.#replies.delete(id));
  }

  #receive(text: string): void {
    const { id, method, params, result, error } = JSON.parse(text);
    if (error) this.#replies.get(id)?.reject(new Error(error.message));
    else if (id) this.#replies.get(id)?.resolve(result);
    else if (method === 'Inspector.targetCrashed') this.close();
    else if (method === 'Fetch.requestPaused') {
      const responseHeaders = [{ name: 'Content-Type', value: 'text/html' }];
      const response = { requestId: params.requestId, responseCode: 200, responseHeaders, body: '' };
      this.#send('Fetch.fulfillRequest', response).catch(ignore);
    } else this.events.emit('event', { method, params });
  }
}
