import { randomUUID } from 'node:crypto';
import type { CDPSession } from 'playwright-core';
import { closeTarget } from '../browser/launch/close-page.js';
import { Mutex } from '../common/mutex.js';
import { type Deferred, deferred, ignore, withTimeout } from '../common/waiting.js';

const MARK = `tabwarden-${randomUUID()}`;
const WORK_MS = 20_000;
const IDLE_MS = 10_000;

/** Recognises the tabs that this module needs for a moment, or that a browser is too old to hide. */
export function isHiddenPage(url: string): boolean {
  return url.endsWith(MARK);
}

export interface Evaluation {
  result: { value?: unknown };
  exceptionDetails?: { exception?: { className?: string } };
}

export function resultOf<T>({ result, exceptionDetails }: Evaluation): T {
  // The class alone, since the message may quote the site's data.
  if (exceptionDetails) throw new Error(`the browser reported ${exceptionDetails.exception?.className ?? 'an error'}`);
  return result.value as T;
}

interface Target {
  targetId: string;
  sessionId: string;
  origin?: string;
}

/**
 * An empty document at any origin, for reaching that origin's data. It makes no request and is in no window, and neither
 * Playwright nor the site's scripts know of it. It exists only while in use.
 */
export class HiddenPage {
  readonly #browser: CDPSession;
  readonly #browserContextId: string | undefined;
  readonly #replies = new Map<number, Deferred<unknown>>();
  readonly #turns = new Mutex();
  #target: Target | undefined;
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

  evaluate<T>(origin: string, expression: string): Promise<T> {
    return this.#use(async (target) => {
      if (target.origin !== origin) {
        target.origin = undefined;
        await this.#send('Page.navigate', { url: `${origin}/${MARK}` });
        target.origin = origin;
      }
      const checked = `if (origin !== ${JSON.stringify(origin)}) throw new URIError(); ${expression}`;
      const options = { expression: checked, awaitPromise: true, returnByValue: true };
      return resultOf<T>((await this.#send('Runtime.evaluate', options)) as Evaluation);
    });
  }

  /** For commands that act on the context of the page that receives them. */
  send(method: string, params: object = {}): Promise<unknown> {
    return this.#use(() => this.#send(method, params));
  }

  close(): void {
    clearTimeout(this.#idle);
    if (this.#target) void closeTarget(this.#browser, this.#target.targetId);
    this.#target = undefined;
    for (const reply of this.#replies.values()) reply.reject(new Error('the browser closed the page'));
    this.#replies.clear();
  }

  #use<T>(work: (target: Target) => Promise<T>): Promise<T> {
    return this.#turns.run(async () => {
      clearTimeout(this.#idle);
      try {
        const result = await withTimeout(this.#open().then(work), WORK_MS, () => {
          throw new Error(`the browser did not answer within ${WORK_MS / 1000} s`);
        });
        this.#idle = setTimeout(() => this.close(), IDLE_MS).unref();
        return result;
      } catch (error) {
        this.close();
        throw error;
      }
    });
  }

  async #open(): Promise<Target> {
    if (this.#target) return this.#target;
    const { targetId } = await this.#create();
    // Playwright's public API carries no flat session to a target that it does not know, so messages go wrapped.
    const { sessionId } = await this.#browser.send('Target.attachToTarget', { targetId, flatten: false });
    const target = { targetId, sessionId };
    this.#target = target;
    await Promise.all([
      this.#send('Fetch.enable'),
      this.#send('Network.enable'),
      this.#send('Network.setBypassServiceWorker', { bypass: true }),
    ]);
    return target;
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
    }
  }
}
