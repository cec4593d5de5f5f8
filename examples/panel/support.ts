import { expect, onTestFinished } from 'vitest';
import { sharedBrowser } from '../../test/support/browser.js';
import { launch } from '../../test/support/session.js';
import { startPanel } from './server.mjs';

/** A window on the panel, which must end its test with no uncaught error. */
export async function openWindow(url: string, viewport = { width: 1440, height: 900 }) {
  const page = await (await sharedBrowser()).newPage({ viewport });
  // The agent's steps come between what a test waits for, and are slow on a busy machine.
  page.setDefaultTimeout(90_000);
  const errors: Error[] = [];
  page.on('pageerror', (error) => errors.push(error));
  onTestFinished(async () => {
    await page.close();
    expect(errors).toEqual([]);
  });
  await page.goto(url);
  const button = (name: string | RegExp) => page.getByRole('button', { name, exact: true });
  return { page, button, press: (name: string | RegExp) => button(name).click(), screen: page.getByLabel('Live page') };
}

export async function openPanel(viewport?: { width: number; height: number }) {
  const limits = { actionTimeoutMs: 20_000, settleMs: 10_000 };
  const panel = await startPanel({ pauseMs: 0, limits, browser: { instance: await sharedBrowser() } });
  onTestFinished(() => panel.close());
  return { panel, url: panel.url, session: panel.workbench.session, ...(await openWindow(panel.url, viewport)) };
}

/** What `check_page` finds in the panel once it shows `waitFor`, at 390 px and on a desktop. */
export async function checkPanel(url: string, waitFor: string) {
  const session = await launch();
  const { pageId } = await session.openBrowserPage({ url });
  await session.page(pageId).getByText(waitFor).first().waitFor();
  const { data } = await session.checkPage({ pageId, devices: ['iPhone 13', 'desktop'] });
  await session.close();
  return data.findings;
}
