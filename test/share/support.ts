import { type ChildProcess, fork } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { readdir, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Readable } from 'node:stream';
import type { SessionOptions } from 'tabwarden';
import { onTestFinished } from 'vitest';
import { folder } from '../support/folder.js';
import { launch as launchSession } from '../support/session.js';

export type Options = SessionOptions;

/** A session for one test, with the errors that it emits, and a short way to a page of the agent's. */
export async function launch(options: SessionOptions = {}) {
  const session = await launchSession(options);
  const errors: Error[] = [];
  session.on('error', (error) => errors.push(error));
  const open = async (url: string) => session.page((await session.openBrowserPage({ url, forceNew: true })).pageId);
  return { session, errors, open, found: async (url: string) => (await open(url)).evaluate('found') };
}

export async function killed(child: ChildProcess, signal: NodeJS.Signals = 'SIGKILL') {
  if (child.exitCode !== null || child.signalCode !== null) return;
  child.kill(signal);
  await once(child, 'exit');
}

/** A session in a process of its own, on the built package. */
export async function hostProcess(dir: string, options: object = {}, env: NodeJS.ProcessEnv = {}) {
  const temporary = await folder();
  const child = fork(join(import.meta.dirname, 'fixtures/host.mjs'), [dir, JSON.stringify(options)], {
    env: { ...process.env, TMPDIR: temporary, ...env },
    execArgv: [],
    silent: true,
  });
  const printed: string[] = [];
  for (const stream of [child.stdout, child.stderr]) stream?.on('data', (chunk) => printed.push(String(chunk)));
  onTestFinished(() => killed(child));
  const ask = async (command: string, argument?: string) => {
    child.send({ command, argument });
    const [reply] = await once(child, 'message');
    if (reply.error) throw new Error(reply.error);
    return reply.value;
  };
  return { child, ask, printed, temporary };
}

/** All that a file store holds, as one text. */
export async function contentsOf(dir: string) {
  const names = (await readdir(dir)).filter((name) => name.endsWith('.json')).sort();
  return (await Promise.all(names.map((name) => readFile(join(dir, name), 'utf8')))).join('');
}

/** A process that has ended stays listed where nothing reaps orphans, as in many containers. */
export function isRunning(pid: number) {
  try {
    return process.platform === 'linux'
      ? !/\) Z /.test(readFileSync(`/proc/${pid}/stat`, 'utf8'))
      : process.kill(pid, 0);
  } catch {
    return false;
  }
}

/** The endpoint that a browser or a server announces. */
export function printedAddress(output: Readable) {
  return new Promise<string>((resolve) => {
    let printed = '';
    output.on('data', (chunk) => {
      printed += chunk;
      const address = /ws:\/\/\S+(?=\s)/.exec(printed);
      if (address) resolve(address[0]);
    });
  });
}

/** Gives the errors that the session emitted. */
export async function logInAndClose(options: Options, url: string, name = 'ann') {
  const { session, open, errors } = await launch(options);
  await (await open(url)).evaluate(`logIn('${name}')`);
  await session.close();
  return errors;
}
