import type { BrowserSession, LiveFrame } from 'tabwarden';
import { expect, test, vi } from 'vitest';
import { deferred } from '../../src/common/waiting.js';
import { sharedBrowser } from '../support/browser.js';
import { serve } from '../support/server.js';
import { launch } from './support.js';

async function watch(options: Partial<Parameters<BrowserSession['liveView']>[1]> = {}) {
  const { url } = await serve({ '/': '<body style="margin:0;height:3000px"><input style="width:200px;height:40px">' });
  const { session, errors } = await launch({
    browser: { instance: await sharedBrowser(), viewport: { width: 640, height: 480 } },
  });
  const { pageId } = await session.openUserPage(url);
  const frames: LiveFrame[] = [];
  const view = await session.liveView(pageId, { onFrame: (frame) => frames.push(frame), ...options });
  return { session, errors, pageId, page: session.page(pageId), view, frames };
}

test('frames come out, and pointer, keys and text go in, in order', async () => {
  const { page, view, frames } = await watch();
  await expect.poll(() => frames.at(-1)).toMatchObject({ mediaType: 'image/jpeg', width: 640, height: 480 });
  const blank = frames.at(-1)?.data;
  expect(Buffer.from(blank ?? '', 'base64').toString('hex', 0, 3)).toBe('ffd8ff');
  await Promise.all([
    view.input({ type: 'down', x: 20, y: 20 }),
    view.input({ type: 'up', x: 20, y: 20 }),
    ...['H', 'x', 'Backspace', 'я', 'Dead'].flatMap((key) => [
      view.input({ type: 'keydown', key }),
      view.input({ type: 'keyup', key }),
    ]),
    view.input({ type: 'text', text: ' 日本' }),
    view.input({ type: 'wheel', x: 300, y: 300, deltaX: 0, deltaY: 10 }),
  ]);

  expect(await page.inputValue('input')).toBe('Hя 日本');
  await expect.poll(() => page.evaluate('scrollY')).toBe(10);
  await expect.poll(() => frames.at(-1)?.data).not.toBe(blank);
  await expect(view.input({ type: 'down', x: '1' } as never)).rejects.toThrow(/Invalid input for a live view: x: /);
});

test('closing lets go of held keys, and leaves other views of the page running', async () => {
  const { session, pageId, page, view } = await watch();
  const [onFrame, onClose] = [vi.fn(), vi.fn()];
  await session.liveView(pageId, { onFrame, onClose });
  await page.evaluate('onkeyup = (event) => { document.title = event.key }; 0');
  await view.input({ type: 'keydown', key: 'Shift' });
  await view.close();

  await expect.poll(() => page.title()).toBe('Shift');
  await expect(view.input({ type: 'text', text: 'a' })).rejects.toThrow(/closed/);
  onFrame.mockClear();
  await page.fill('input', 'still watched');
  await expect.poll(() => onFrame).toHaveBeenCalled();
  await page.close();
  await expect.poll(() => onClose).toHaveBeenCalledOnce();
});

test('a view that is opened while its page changes document shows the new one, and ends with the session', async () => {
  const { session, pageId, page, errors } = await watch();
  const { port } = await serve({ '/': 'Next' });
  const viewers: { onFrame: () => void; onClose: () => void }[] = [];
  let arrived = false;
  const going = page.goto(`http://next.localhost:${port}`).finally(() => {
    arrived = true;
  });
  while (!arrived && viewers.length < 30) {
    const viewer = { onFrame: vi.fn(), onClose: vi.fn() };
    viewers.push(viewer);
    await session.liveView(pageId, { ...viewer, maxWidth: 64 });
  }
  await going;

  for (const { onFrame } of viewers) await expect.poll(() => onFrame).toHaveBeenCalled();
  await session.close();
  for (const { onClose } of viewers) expect(onClose).toHaveBeenCalledOnce();
  expect(errors).toEqual([]);
});

test('a slow viewer gets one frame at a time, and what it throws goes to the error event', async () => {
  const first = deferred();
  const onFrame = vi.fn().mockReturnValueOnce(first.promise);
  const { session, pageId, page, errors } = await watch({ onFrame });
  const prompt = vi.fn();
  await session.liveView(pageId, { onFrame: prompt });
  await page.evaluate(`setInterval(() => { document.querySelector('input').value = Math.random() }, 20)`);
  await expect.poll(() => prompt.mock.calls.length).toBeGreaterThan(5);

  expect(onFrame).toHaveBeenCalledOnce();
  first.reject(new Error('The socket closed'));
  await expect.poll(() => onFrame.mock.calls.length).toBeGreaterThan(1);
  expect(errors).toMatchObject([{ message: 'The socket closed' }]);
});
