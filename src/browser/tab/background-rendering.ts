import type { CDPSession, Page } from 'playwright-core';
import { ignore } from '../../common/waiting.js';

/** Quick calls are over before this, and pay nothing. */
const DELAY_MS = 50;
const THUMBNAIL = { format: 'jpeg', quality: 0, maxWidth: 16, maxHeight: 16, everyNthFrame: 1_000_000 } as const;

/**
 * A tab behind another is not drawn, so Chromium gives it one frame a second, and its transitions end that late.
 * A screencast has it drawn, without taking the window from a person as bringing it to the front would.
 */
export class BackgroundRendering {
  readonly #page: Page;
  readonly #session: () => Promise<CDPSession>;
  #holders = 0;

  constructor(page: Page, session: () => Promise<CDPSession>) {
    this.#page = page;
    this.#session = session;
  }

  /** Keeps the page at its full frame rate until the returned function is called. */
  hold(): () => void {
    let isHeld = false;
    const timer = setTimeout(() => {
      if (this.#page.context().pages().length < 2) return;
      isHeld = true;
      if (this.#holders++ === 0) this.#send((session) => session.send('Page.startScreencast', THUMBNAIL));
    }, DELAY_MS);
    return () => {
      clearTimeout(timer);
      if (isHeld && --this.#holders === 0) this.#send((session) => session.send('Page.stopScreencast'));
      isHeld = false;
    };
  }

  #send(command: (session: CDPSession) => Promise<unknown>): void {
    this.#session().then(command).catch(ignore);
  }
}
