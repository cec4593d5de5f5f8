import { spawn } from 'node:child_process';
import { createSocket } from 'node:dgram';
import { once } from 'node:events';
import { readdir } from 'node:fs/promises';
import { text } from 'node:stream/consumers';
import { type BrowserContext, chromium } from 'playwright-core';
import { PolicyEngine } from 'tabwarden';
import { describe, expect, onTestFinished, test } from 'vitest';
import { findBrowser } from '../../src/browser/launch/find-browser.js';
import { deferred } from '../../src/common/waiting.js';
import { sharedBrowser } from '../support/browser.js';
import { folder } from '../support/folder.js';
import { serve } from '../support/server.js';
import { deniedServer, loginSite, NOBODY } from './site.js';
import { killed, launch, printedAddress } from './support.js';

const knowingOnly = (...hosts: string[]) =>
  `--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE ${hosts.join(', EXCLUDE ')}`;

/** A Chromium as a person runs it, with one tab open. */
async function runningChrome(url: string, ...args: string[]) {
  const quiet = [
    '--disable-quic',
    '--no-first-run',
    '--disable-background-networking',
    '--disable-component-update',
    '--disable-sync',
  ];
  const asRoot = process.getuid?.() === 0 ? ['--no-sandbox'] : [];
  const switches = [
    '--headless',
    '--remote-debugging-port=0',
    `--user-data-dir=${await folder()}`,
    ...quiet,
    ...asRoot,
  ];
  const child = spawn(await findBrowser(), [...switches, ...args, url], { stdio: ['ignore', 'ignore', 'pipe'] });
  onTestFinished(() => killed(child, 'SIGTERM'));
  const cdpEndpoint = `http://${new URL(await printedAddress(child.stderr)).host}`;
  const titles = async () => {
    const targets: { type: string; title: string }[] = await (await fetch(`${cdpEndpoint}/json/list`)).json();
    return targets.filter(({ type }) => type === 'page').map(({ title }) => title);
  };
  await expect.poll(titles).toEqual(['Diary']);
  return { cdpEndpoint, titles };
}

describe('cdpEndpoint', () => {
  test("the browser's tabs stay private until shared, and it runs on afterwards", async () => {
    const { site, network, fetches, socket, seen } = await deniedServer();
    const { cdpEndpoint, titles } = await runningChrome(site.url, knowingOnly('127.0.0.1', 'localhost'));
    const policy = new PolicyEngine();
    const { session, open } = await launch({ browser: { cdpEndpoint }, policy });
    await expect.poll(() => session.pages().length).toBe(1);
    const pageId = session.pages()[0]?.pageId ?? '';

    expect((await session.listBrowserPages({})).text).not.toMatch(/Diary|127\.0/);
    expect((await session.call('read_page', { pageId })).status).toBe('failed');
    await session.share(pageId);
    expect((await session.readPage({ pageId })).text).toContain('Dear diary');
    expect((await session.clickElement({ pageId, selector: 'button' })).text).toContain('Done');

    // The session's own tabs take the whole filter. The person's cannot, so they close to the agent.
    const own = await open(site.url.replace('127.0.0.1', 'localhost'));
    policy.update({ network });
    expect(await own.evaluate(fetches)).toEqual(['blocked', 'blocked']);
    await own.evaluate(socket);
    expect(seen.connections).toBe(0);
    expect(await session.call('read_page', { pageId })).toMatchObject({
      status: 'denied_by_policy',
      text: expect.stringContaining('allowPartialFilter'),
    });
    await session.close();
    await expect.poll(titles).toEqual(['Diary']);
  });

  test('a browser that cannot reach the filter is refused, unless the weaker filter is accepted', async () => {
    const { site, denied, network, fetches } = await deniedServer();
    const here = (url: string) => url.replaceAll('127.0.0.1', 'localhost');
    const redirecting = await serve({
      '/redirect': (_request, response) => response.writeHead(302, { location: here(denied.url) }).end(),
      '*': '<title>Diary</title>',
    });
    // To this browser, as to one on another machine, nothing listens at our 127.0.0.1.
    const { cdpEndpoint } = await runningChrome(here(redirecting.url), knowingOnly('localhost'));
    const policy = new PolicyEngine({ network: { filter: true, deniedDomains: network.deniedDomains.map(here) } });
    await expect(launch({ browser: { cdpEndpoint }, policy })).rejects.toThrow(
      /cannot be enforced in full.*allowPartialFilter/,
    );

    const { session, open } = await launch({ browser: { cdpEndpoint, allowPartialFilter: true }, policy });
    await expect.poll(() => session.pages().length).toBe(1);
    const pageId = session.pages()[0]?.pageId ?? '';
    await session.share(pageId);
    await open(here(site.url));
    for (const page of [session.page(pageId), await open(here(`${redirecting.url}/own`))]) {
      expect(await page.evaluate(here(fetches))).toEqual(['blocked', 'blocked']);
    }
    expect(denied.requests).toEqual([]);
  });

  test('an endpoint that is not a browser fails the launch, without repeating its token', async () => {
    const { url } = await serve({});
    const error = await launch({ browser: { cdpEndpoint: `${url}/path?token=hunter2` } }).catch((error) => error);
    expect(error.message).toContain(`Cannot attach to the browser at ${url}`);
    expect(error.message).not.toContain('hunter2');
  });
});

describe('instance', () => {
  test("sessions keep their own tabs, logins and rules, and leave the owner's browser as it was", async () => {
    const [instance, login, { site, network, fetches }] = [
      await sharedBrowser(),
      await loginSite(),
      await deniedServer(),
    ];
    const owners = await instance.newPage();
    onTestFinished(() => owners.close());
    const strict = await launch({ browser: { instance }, policy: new PolicyEngine({ network }) });
    await (await strict.open(login.url)).evaluate(`logIn('ann')`);
    const lax = await launch({ browser: { instance } });

    await expect.poll(() => lax.session.pages().map(({ url }) => url)).toEqual(['about:blank']);
    expect(await lax.found(login.url)).toEqual(NOBODY);
    expect(await (await strict.open(site.url)).evaluate(fetches)).toEqual(['blocked', 'blocked']);
    expect(await (await lax.open(site.url)).evaluate(fetches)).toEqual(['reached', 'reached']);
    await Promise.all([strict.session.close(), lax.session.close()]);
    expect(instance.contexts()).toEqual([owners.context()]);
    expect(await owners.evaluate('confirm("Dismissed by Playwright again?")')).toBe(false);
  });

  test("a download in the owner's private tab stays the owner's", async () => {
    const [instance, root] = [await sharedBrowser(), await folder()];
    const owners = await instance.newPage();
    onTestFinished(() => owners.close());
    await owners.setContent('<a download="payslip.txt" href="data:text/plain,salary">Payslip</a>');
    const { session } = await launch({ browser: { instance }, workspace: { root } });
    await expect.poll(() => session.pages().length).toBe(1);
    const [download] = await Promise.all([owners.waitForEvent('download'), owners.click('a')]);
    await download.path();
    await session.openBrowserPage({ url: (await loginSite()).url });

    expect(await readdir(root)).toEqual([]);
    expect(await text(await download.createReadStream())).toBe('salary');
  });

  test('a close in mid-open leaves no context behind', async () => {
    const [real, { url }] = [await sharedBrowser(), await loginSite()];
    const [asked, released] = [deferred(), deferred()];
    let made: Promise<BrowserContext> | undefined;
    const instance = Object.create(real);
    const { session } = await launch({ browser: { instance }, dataStorage: 'ephemeral' });
    instance.newContext = () => {
      asked.resolve();
      made = released.promise.then(() => real.newContext());
      return made;
    };
    const opening = session.call('open_browser_page', { url });
    await asked.promise;
    await session.close();
    released.resolve();

    expect((await opening).status).toBe('interrupted');
    const context = await made;
    await expect.poll(() => context?.isClosed()).toBe(true);
  });

  test("a browser that makes no contexts, as with Electron, works in its owner's", async () => {
    const [real, { site, network }] = [await sharedBrowser(), await deniedServer()];
    const context = await real.newContext();
    onTestFinished(() => context.close());
    const instance = Object.create(real, { newContext: { value: () => Promise.reject(new Error('Not supported')) } });
    await expect(launch({ browser: { instance }, policy: new PolicyEngine({ network }) })).rejects.toThrow(
      /cannot make a context/,
    );

    const { session } = await launch({ browser: { instance } });
    expect((await session.openBrowserPage({ url: site.url })).text).toContain('Dear diary');
    await session.close();
    expect([context.isClosed(), context.pages()]).toEqual([false, []]);
  });

  test('in a browser started without our switches, pages lose WebRTC once the filter is on', async () => {
    const instance = await chromium.launch({ executablePath: await findBrowser(), args: [knowingOnly('127.0.0.1')] });
    onTestFinished(() => instance.close());
    const stun = createSocket('udp4').bind(0, '127.0.0.1');
    onTestFinished(() => void stun.close());
    await once(stun, 'listening');
    const { site, network } = await deniedServer();
    const policy = new PolicyEngine();
    const { open } = await launch({ browser: { instance }, policy });
    const earlier = await open(site.url);
    await Promise.all([
      once(stun, 'message'),
      earlier.evaluate(`window.peer = new RTCPeerConnection({ iceServers: [{ urls: 'stun:127.0.0.1:${stun.address().port}' }] });
        peer.createDataChannel(''); peer.setLocalDescription()`),
    ]);
    policy.update({ network });

    const available = `[window, document.body.appendChild(document.createElement('iframe')).contentWindow]
      .some((scope) => scope.RTCPeerConnection ?? scope.webkitRTCPeerConnection)`;
    await expect.poll(() => earlier.evaluate(available)).toBe(false);
    expect(await (await open(site.url)).evaluate(available)).toBe(false);
  });
});
