import { once } from 'node:events';
import { constants } from 'node:fs';
import { access, readFile, stat } from 'node:fs/promises';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { dirname, resolve } from 'node:path';
import type { Browser } from 'playwright-core';
import { VERSION } from '../adapters/shared/version.js';
import { findBrowser } from '../browser/launch/find-browser.js';
import type { BrowserOptions } from '../browser/launch/options.js';
import { playwrightCommand } from '../browser/launch/playwright.js';
import { acceptsNoSandbox, isRoot, wasSandboxRefused } from '../browser/launch/sandbox.js';
import { MIN_CHROMIUM_VERSION } from '../browser/launch/version.js';
import { defaultDataDir } from '../common/data-folders.js';
import { errorCode, messageOf } from '../common/failure.js';
import { parseUrl } from '../common/url.js';
import { BrowserSession, memoryStorage, PolicyEngine } from '../index.js';
import { type BROWSER_FLAGS, browserOptions } from './browser-flags.js';
import { shellQuote, type Values } from './flags.js';

interface Finding {
  subject: string;
  ok: boolean;
  /** It is as it must be here, but the person should know. */
  isNote?: boolean;
  text: string;
  /** A command that fixes it. */
  fix?: string;
}

/** Kernel settings that forbid user namespaces: each with the value that does, and one that does not. */
const NAMESPACE_SETTINGS = [
  ['kernel.apparmor_restrict_unprivileged_userns', '1', '0'],
  ['kernel.unprivileged_userns_clone', '0', '1'],
  ['user.max_user_namespaces', '0', '15000'],
] as const;

/** Prints what it finds, and changes nothing. */
export async function doctor(flags: Values<typeof BROWSER_FLAGS>): Promise<number> {
  const options = browserOptions(flags);
  console.log(`Tabwarden ${VERSION} on Node ${process.versions.node}, ${process.platform} ${process.arch}\n`);
  const browser = print(await examineBrowser(options));
  const starts = browser && (await examineStart(options)).map(print).every(Boolean);
  const data = print(await examineData(resolve(flags['data-dir'] ?? defaultDataDir())));
  return starts && data ? 0 : 1;
}

function print({ subject, ok, isNote, text, fix }: Finding): boolean {
  console.log(`${isNote ? 'note' : ok ? 'ok  ' : 'FAIL'}  ${subject.padEnd(8)} ${text}`);
  if (fix) console.log(`      ${'Fix'.padEnd(8)} ${fix}`);
  return ok;
}

async function examineBrowser({ cdpEndpoint, executablePath }: BrowserOptions): Promise<Finding> {
  const subject = 'Browser';
  const endpoint = parseUrl(cdpEndpoint ?? '');
  // The rest of an endpoint is often its password.
  if (endpoint) return { subject, ok: true, text: `at ${endpoint.origin}` };
  try {
    return { subject, ok: true, text: await findBrowser(executablePath) };
  } catch (error) {
    if (executablePath) {
      const text = `--browser ${executablePath} is not a program that can be run.`;
      return { subject, ok: false, text, fix: 'tabwarden doctor   # with no --browser, it looks for one' };
    }
    const fix = process.env.TABWARDEN_BROWSER ? 'unset TABWARDEN_BROWSER' : await installCommand();
    return { subject, ok: false, text: messageOf(error), fix };
  }
}

/** Goes the whole way that an agent's first call does, to a page that is served here. */
async function examineStart(browser: BrowserOptions): Promise<Finding[]> {
  const subject = 'Start';
  const server = createServer((_request, response) =>
    response.setHeader('content-type', 'text/html').end('<h1>Well</h1>'),
  );
  let session: BrowserSession | undefined;
  try {
    await once(server.listen(0, '127.0.0.1'), 'listening');
    const policy = new PolicyEngine({ allowEverything: true });
    session = await BrowserSession.launch({ browser, policy, storage: memoryStorage(), dataStorage: 'ephemeral' });
    // A borrowed browser may be on another machine, and a proxy may not reach this one.
    if (browser.cdpEndpoint) return [{ subject, ok: true, text: 'attached' }];
    const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}/`;
    const { pageId, text } = await session.openBrowserPage({ url });
    if (!text.includes('# Well')) throw new Error('it started, but did not show the test page.');
    const started = session.page(pageId).context().browser() as Browser;
    const said = `version ${started.version()} started, opened a page and read it (${MIN_CHROMIUM_VERSION} or newer is supported)`;
    return [{ subject, ok: true, text: said }, await examineSandbox(started, browser)];
  } catch (error) {
    return [{ subject, ok: false, text: messageOf(error), fix: fixForStart(messageOf(error), browser) }];
  } finally {
    await session?.close();
    server.close();
  }
}

async function examineSandbox(browser: Browser, options: BrowserOptions): Promise<Finding> {
  const subject = 'Sandbox';
  const none = (why: string): Finding => ({ subject, ok: true, isNote: true, text: `there is no sandbox: ${why}` });
  if (isRoot()) return none('Chromium has none for root. Run as another user to have it.');
  if (options.args?.includes('--no-sandbox')) return none('--no-sandbox was given.');
  if (!wasSandboxRefused(browser)) return { subject, ok: true, text: 'on' };
  if (acceptsNoSandbox(options)) return none('it cannot start, and --allow-no-sandbox accepts that.');
  const text = "Chromium's sandbox cannot start, so only loopback pages open. --allow-no-sandbox accepts the risk.";
  return { subject, ok: false, text, fix: await fixForSandbox() };
}

/** The sandbox needs user namespaces, or else a setuid helper. */
async function fixForSandbox(): Promise<string> {
  const isSet = async (name: string, value: string): Promise<boolean> =>
    (await readFile(`/proc/sys/${name.replace('.', '/')}`, 'utf8').catch(() => '')).trim() === value;
  for (const [name, bad, good] of NAMESPACE_SETTINGS) {
    if (await isSet(name, bad)) return `sudo sysctl -w ${name}=${good}`;
  }
  const inContainer = '# in a container: a seccomp profile that allows user namespaces';
  return `${(await isDebian()) ? 'sudo apt install chromium-sandbox' : 'unshare --user true   # must succeed'}   ${inContainer}`;
}

function fixForStart(problem: string, { cdpEndpoint }: BrowserOptions): string | undefined {
  // The message names the setting, and no other browser would help.
  if (/_proxy must be/i.test(problem)) return undefined;
  if (cdpEndpoint && !/too old/.test(problem))
    return 'chromium --remote-debugging-port=9222 --user-data-dir=<a folder of its own>';
  if (/needs a display/.test(problem)) return 'xvfb-run tabwarden doctor --headed';
  if (/shared librar/.test(problem)) return `sudo ${playwrightCommand('install-deps chromium')}`;
  return `${playwrightCommand('install chromium')}   # then pass its path as --browser`;
}

/** The folder is made on first use, so what counts until then is the nearest one that exists. */
async function examineData(folder: string, nearest: string = folder): Promise<Finding> {
  const subject = 'Data';
  try {
    if (!(await stat(nearest)).isDirectory()) {
      const text = `${folder} cannot be used: ${nearest} is a file.`;
      return { subject, ok: false, text, fix: `mv ${shellQuote(nearest)} ${shellQuote(`${nearest}.old`)}` };
    }
    await access(nearest, constants.R_OK | constants.W_OK | constants.X_OK);
    return { subject, ok: true, text: nearest === folder ? folder : `${folder} (made on first use)` };
  } catch (error) {
    const isAbsent = ['ENOENT', 'ENOTDIR'].includes(errorCode(error) ?? '') && dirname(nearest) !== nearest;
    if (isAbsent) return examineData(folder, dirname(nearest));
    const fix = `sudo install -d -m 700 -o "$USER" ${shellQuote(folder)}`;
    return { subject, ok: false, text: `${folder} cannot be written to (${errorCode(error)}).`, fix };
  }
}

/** Debian's own package brings the libraries that Playwright's download would lack. */
async function installCommand(): Promise<string> {
  return (await isDebian()) ? 'sudo apt install chromium' : playwrightCommand('install chromium');
}

async function isDebian(): Promise<boolean> {
  return /^ID=debian$/m.test(await readFile('/etc/os-release', 'utf8').catch(() => ''));
}
