import { existsSync } from 'node:fs';
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { execa } from 'execa';
import { agentBrowser } from './agent-browser.mjs';
import { devtoolsMcp } from './devtools-mcp.mjs';
import { playwrightMcp } from './playwright-mcp.mjs';
import { tabwarden, tabwardenMcp } from './tabwarden.mjs';

/**
 * A driver does what a model would do with its tool, and resolves to everything that the model would read.
 *
 * @typedef {object} Driver
 * @property {(url: string) => Promise<string>} open Loads a page and learns what is on it.
 * @property {() => Promise<string>} read Reads the whole page.
 * @property {(ref: string) => Promise<string>} click Clicks and learns the result.
 * @property {(ref: string, text: string) => Promise<string>} fill Types, and need not learn the result.
 * @property {(ref: string, text: string, secret?: string) => Promise<string>} enter Types, presses Enter and learns the
 *   result. Tabwarden takes a password by the name of its secret.
 * @property {(steps: object[]) => Promise<string>} [runSteps] Does several steps in one call. Tabwarden's alone.
 * @property {(control: string) => string} refPattern A regular expression that captures the ref of `role "name"`.
 * @property {() => Promise<string>} definitions What the model must be told before it can use the tool.
 * @property {() => Promise<number>} pid The process that the tool and its browser descend from.
 * @property {() => Promise<void>} close
 */

export const TABWARDEN = { name: 'Tabwarden', start: tabwarden };
export const OURS = [TABWARDEN, { name: 'Tabwarden through MCP', start: tabwardenMcp }];

/** Each peer with its defaults, then with the settings that do best at the work listed in `tunedFor`. */
export const PEERS = [
  { name: 'Playwright MCP', start: playwrightMcp([]), mcp: true },
  {
    name: 'Playwright MCP, tuned',
    start: playwrightMcp(['--timeout-settle=0', '--codegen=none']),
    tunedFor: ['click', 'task', 'settle'],
  },
  { name: 'DevTools MCP', start: devtoolsMcp([]), mcp: true },
  {
    name: 'DevTools MCP, tuned',
    start: devtoolsMcp(['emulation', 'memory', 'network', 'performance'].map((name) => `--no-category-${name}`)),
    tunedFor: ['definitions'],
  },
  { name: 'agent-browser', start: agentBrowser([]) },
  { name: 'agent-browser, tuned', start: agentBrowser(['--delta']), tunedFor: ['click', 'task'] },
];

export function takesPart(contender, work) {
  return contender.tunedFor?.includes(work) ?? true;
}

/** Installs the pinned peers beside the benchmark, unless they are there. */
export async function installPeers() {
  const cwd = join(import.meta.dirname, '..');
  const installed =
    existsSync(join(cwd, 'node_modules')) && !(await execa('npm', ['ls'], { cwd, reject: false })).failed;
  if (installed) return;
  console.log('Installing the peers in bench/node_modules.');
  await execa('npm', ['ci', '--ignore-scripts', '--no-audit', '--no-fund'], { cwd });
}

/** Starts a contender in a new process and an empty folder, and leaves neither behind. */
export async function withDriver(contender, work) {
  const folder = await mkdtemp(join(tmpdir(), 'bench-'));
  let driver;
  try {
    driver = await contender.start(folder);
    return await work({ ...driver, contender });
  } finally {
    await driver?.close();
    await rm(folder, { recursive: true, force: true, maxRetries: 5 });
  }
}

/** The same for several contenders at once, so that they can take turns. */
export function withDrivers([first, ...rest], work, started = []) {
  return first ? withDriver(first, (driver) => withDrivers(rest, work, [...started, driver])) : work(started);
}

/** Opens a page and returns all of it. A large one may still be loading when a tool gives its first snapshot. */
export async function openWhole(driver, url, lastText) {
  const deadline = AbortSignal.timeout(300_000);
  let snapshot = await driver.open(url);
  while (!snapshot.includes(lastText)) {
    deadline.throwIfAborted();
    snapshot = await driver.read();
  }
  return snapshot;
}

/** The ref that `text` last gave to a control, named as `role "name"`. */
export function refOf(driver, text, control) {
  // agent-browser's deltas are JSON, with their quotes escaped.
  const matches = text.replaceAll('\\"', '"').matchAll(new RegExp(driver.refPattern(control), 'g'));
  const ref = [...matches].at(-1)?.[1];
  if (!ref) throw new Error(`Found no ref for ${control} in:\n${text.slice(0, 2000)}`);
  return ref;
}
