import { type BrowserSession, PolicyEngine } from 'tabwarden';
import { expect, test } from 'vitest';
import { pageIdIn, refIn } from '../../examples/agents/support/stand-in.js';
import { serve } from '../support/server.js';
import { launch } from '../support/session.js';
import { isImage, SHOP, scriptedModel } from './harness.js';

/** Runs a framework's own loop to its end, against the model at `api`. */
export type Loop = (run: {
  session: BrowserSession;
  api: { apiKey: string; baseURL: string };
  signal?: AbortSignal;
}) => Promise<unknown>;

const names = (tools: readonly { name: string }[] = []) => tools.map(({ name }) => name).sort();

/** What every adapter promises. `learnsNewTools` is for frameworks that can take more tools in the middle of a run. */
export function keepsTheContract(loop: Loop, { learnsNewTools = true } = {}) {
  test('completes a task through two errors, sloppy arguments and a screenshot', async () => {
    const shop = await serve({ '/': SHOP });
    const session = await launch();
    let pageId: string | undefined;
    const model = await scriptedModel(
      [{ name: 'open_browser_page', args: { url: `127.0.0.1:${shop.port}`, forceNew: null } }],
      ({ results }) => {
        pageId = pageIdIn(results[0]);
        return [{ name: 'click_element', args: { pageId, ref: 'e999' } }];
      },
      () => [{ name: 'click_element', args: { pageId, ref: 'e1', button: 'sideways' } }],
      ({ results }) => [
        {
          name: 'click_element',
          args: { pageId, ref: `[${refIn(results[0], 'Order')}]`, selector: null, dblClick: 'true' },
        },
      ],
      () => [
        { name: 'screenshot_page', args: { pageId } },
        { name: 'list_browser_pages', args: {} },
      ],
    );

    await loop({ session, api: model.api });

    expect(await session.page(`${pageId}`).title()).toBe('Ordered');
    expect(model.requests).toHaveLength(6);
    const { results, images } = model.requests[5] ?? expect.unreachable();
    expect(results).toHaveLength(6);
    expect(results[1]).toBe((await session.call('click_element', { pageId, ref: 'e999' })).text);
    expect(results[2]).toBe((await session.call('click_element', { pageId, ref: 'e1', button: 'sideways' })).text);
    expect(results[3]).toContain('Order 1042 is placed.');
    expect(images).toHaveLength(1);
    const [, mediaType = '', data = ''] = /^data:(.+?);base64,(.+)$/.exec(`${images[0]}`) ?? [];
    expect(isImage(Buffer.from(data, 'base64'), mediaType)).toBe(true);
    expect(results.join()).not.toContain(data.slice(0, 40));
  });

  test("sends the instructions, and the session's own schemas as non-strict", async () => {
    const session = await launch();
    const model = await scriptedModel();

    await loop({ session, api: model.api });

    const { system, tools } = model.requests[0] ?? expect.unreachable();
    expect(system).toContain(session.instructions());
    expect(names(tools)).toEqual(names(session.tools()));
    for (const { name, inputSchema } of session.tools()) {
      const sent = tools.find((tool) => tool.name === name);
      expect(sent?.schema).toMatchObject(inputSchema);
      expect(sent?.strict).not.toBe(true);
    }
  });

  test('an abort interrupts the running call and ends the loop', async () => {
    const abort = new AbortController();
    const site = await serve({ '/': () => abort.abort() });
    const session = await launch();
    const statuses: string[] = [];
    session.on('activity', ({ status }) => statuses.push(status));
    const model = await scriptedModel([{ name: 'open_browser_page', args: { url: site.url } }]);

    // Some frameworks reject on an abort and some return.
    await Promise.allSettled([loop({ session, api: model.api, signal: abort.signal })]);

    await expect.poll(() => statuses.at(-1)).toBe('interrupted');
    expect(model.requests).toHaveLength(1);
  });

  test('a no from the person ends the loop', async () => {
    const shop = await serve({ '/': SHOP });
    const asked: string[] = [];
    const session = await launch({ confirm: ({ tool }) => ({ allow: asked.push(tool) === 0 }) });
    const model = await scriptedModel([
      { name: 'open_browser_page', args: { url: shop.url } },
      { name: 'list_browser_pages', args: {} },
    ]);

    await loop({ session, api: model.api });

    expect(asked).toEqual(['open_browser_page']);
    expect(model.requests).toHaveLength(1);
    expect(shop.requests).toEqual([]);
  });

  test('a tool that the policy withdraws is no longer listed, and its call is an error for the model', async () => {
    const session = await launch();
    const model = await scriptedModel(() => {
      session.policy.update({ mode: 'builder' });
      return [{ name: 'list_browser_pages', args: {} }];
    }, [{ name: 'list_browser_pages', args: {} }]);

    await loop({ session, api: model.api });

    expect(names(model.requests[0]?.tools)).toContain('click_element');
    expect(names(model.requests[1]?.tools)).toEqual(['open_local_preview', 'screenshot_page']);
    expect(model.requests[2]?.results).toEqual(Array(2).fill(expect.stringContaining('list_browser_pages')));
  });

  test(`a tool that the policy adds is listed ${learnsNewTools ? 'in the same run' : 'in the next run'}`, async () => {
    const session = await launch({ policy: new PolicyEngine({ browserAccess: 'view' }) });
    const model = await scriptedModel(() => {
      session.policy.update({ browserAccess: 'act' });
      return [{ name: 'list_browser_pages', args: {} }];
    });

    await loop({ session, api: model.api });
    if (!learnsNewTools) await loop({ session, api: model.api });

    expect(names(model.requests[0]?.tools)).not.toContain('click_element');
    expect(names(model.requests.at(-1)?.tools)).toContain('click_element');
  });
}
