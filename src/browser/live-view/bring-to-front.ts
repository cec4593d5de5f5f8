import type { CDPSession, Page } from 'playwright-core';
import { findField } from './fields.js';

const PICKERS = ['color', 'date', 'datetime-local', 'month', 'time', 'week'].map((type) => `input[type=${type}]`);
const FIELD_IN_USE = `:is(select, ${PICKERS.join()}):is(:hover, :focus)`;

/** Chromium opens lists and pickers only in a window's front tab. Call it before a press that may open one. */
export async function bringToFront(page: Page, session: CDPSession): Promise<void> {
  if (page.context().pages().length < 2) return;
  const { userAgent } = await session.send('Browser.getVersion');
  // A visible window would come up over the host's own at each click, so there it is done only on such a field.
  if (!userAgent.includes('Headless')) {
    const field = await findField(page.frames(), FIELD_IN_USE);
    if (!field) return;
    await field.dispose();
  }
  await page.bringToFront();
}
