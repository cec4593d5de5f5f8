import type { Page } from 'playwright-core';
import { ignore } from '../../common/waiting.js';

/** How much a page may log and post before Playwright's copies are cleared. */
const MAX_CHARS = 4_000_000;
/** The latest form submissions may still be under way. */
const KEPT_SUBMISSIONS = 2;

/** The little that we use of Playwright's server side. It is private, so a test checks that it still frees memory. */
interface Internals {
  toImpl?(page: Page): { networkRequests?(): ServerRequest[] };
  toImpl?(connection: Internals): { existingDispatcher?(of: ServerRequest): { _dispose(reason: 'gc'): void } };
}

interface ServerRequest {
  isNavigationRequest(): boolean;
  postDataBuffer(): unknown;
}

/**
 * With no listener at all, Playwright still keeps a page's last 100 requests with their bodies, its last 200 messages
 * and errors, and 10,000 navigations. Those limit the number and not the size, so we clear them when they grow large.
 */
export class PlaywrightHistory {
  readonly #page: Page;
  readonly #submissions: ServerRequest[] = [];
  #chars = 0;

  constructor(page: Page) {
    this.#page = page;
  }

  grow(chars: number): void {
    this.#chars += chars;
    if (this.#chars < MAX_CHARS || this.#page.isClosed()) return;
    this.#chars = 0;
    this.#page.clearConsoleMessages().catch(ignore);
    this.#page.clearPageErrors().catch(ignore);
    this.#clearRequests();
  }

  /** No public method does this. With a Playwright server there is no `toImpl`, and the history is the server's. */
  #clearRequests(): void {
    const connection = (this.#page as { _connection?: Internals })._connection;
    const requests = connection?.toImpl?.(this.#page).networkRequests?.().splice(0) ?? [];
    this.#submissions.push(...requests.filter((request) => request.isNavigationRequest() && request.postDataBuffer()));
    for (const request of this.#submissions.splice(0, this.#submissions.length - KEPT_SUBMISSIONS)) {
      connection?.toImpl?.(connection).existingDispatcher?.(request)?._dispose('gc');
    }
  }
}
