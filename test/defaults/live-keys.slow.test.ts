import { expect, onTestFinished, test } from 'vitest';
import { startPanel } from '../../examples/panel/server.mjs';
import { sharedBrowser } from '../support/browser.js';
import { serve } from '../support/server.js';

const TYPED = 'hunter2hunter2';
const field = (
  title: string,
  delayMs: number,
) => `<title>${title}</title><input autofocus style="width:100vw;height:95vh"
  onkeydown="for (const end = Date.now() + ${delayMs}; Date.now() < end; );">`;

async function panelOnSlowPage() {
  const site = await serve({ '/quick': field('Quick', 0), '/slow': field('Slow', 300) });
  const panel = await startPanel({ pauseMs: 0 });
  onTestFinished(() => panel.close());
  const page = await (await sharedBrowser()).newPage({ viewport: { width: 1440, height: 900 } });
  onTestFinished(() => page.close());
  const { session } = panel.workbench;
  const quick = (await session.openUserPage(`${site.url}/quick`)).pageId;
  const slow = (await session.openUserPage(`${site.url}/slow`)).pageId;
  await page.goto(panel.url);
  const select = (title: string) => page.getByRole('navigation').getByText(title).click();
  await select('Slow');
  const type = async () => {
    await page.getByLabel('Live page').click();
    await page.keyboard.type(TYPED);
  };
  return { session, page, quick, slow, select, type, valueIn: (id: string) => session.page(id).inputValue('input') };
}

test('keys typed into a slow page go there, though another tab is selected meanwhile', async () => {
  const { quick, slow, select, type, valueIn } = await panelOnSlowPage();
  await type();
  await select('Quick');
  await expect.poll(() => valueIn(slow)).toBe(TYPED);
  expect(await valueIn(quick)).toBe('');
});

test('keys typed before Hand back all go in, ahead of what the agent does next', async () => {
  const { session, page, slow, type } = await panelOnSlowPage();
  await session.share(slow);
  await page.getByRole('button', { name: 'Take over' }).click();
  await page.getByText('You have control').waitFor();
  const held = session.readPage({ pageId: slow });
  await type();
  await page.getByRole('button', { name: 'Hand back' }).click();
  expect((await held).text).toContain(`value="${TYPED}"`);
});
