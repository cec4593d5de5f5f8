import { randomInt } from 'node:crypto';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { execa, type Options } from 'execa';

const START_TIMEOUT_MS = 120_000;
const STOP_TIMEOUT_MS = 5000;

/** Below the range that the system hands out by itself, where any connection could take the port before the app does. */
export async function freePort(): Promise<number> {
  const port = randomInt(20_000, 32_000);
  const server = createServer().listen(port, '127.0.0.1');
  try {
    await once(server, 'listening');
  } catch {
    return freePort();
  }
  await once(server.close(), 'close');
  return port;
}

/** What one run of an app owns: a port, an empty folder and its processes. */
export class Host {
  readonly folder = mkdtempSync(join(tmpdir(), 'app-'));
  readonly url: string;
  readonly #servers: { pid?: number; ended: Promise<unknown> }[] = [];
  #output = '';
  #hasCrashed = false;

  constructor(readonly port: number) {
    this.url = `http://127.0.0.1:${port}`;
    process.once('exit', this.#kill);
  }

  path(...parts: string[]) {
    return join(this.folder, ...parts);
  }

  read(path: string) {
    return readFileSync(this.path(path), 'utf8');
  }

  write(files: Record<string, string | Buffer>) {
    for (const [path, content] of Object.entries(files)) {
      mkdirSync(dirname(this.path(path)), { recursive: true });
      writeFileSync(this.path(path), content);
    }
  }

  /** Runs a command to its end. It gets none of the caller's environment, so it finds no settings, proxy or login. */
  run(command: string, args: string[], options: Options = {}) {
    const env = { PATH: process.env.PATH, HOME: this.folder, LANG: 'C.UTF-8', SHELL: '/bin/bash', ...options.env };
    return execa(command, args, { cwd: this.folder, ...options, env, extendEnv: false });
  }

  /** Starts a server in a process group of its own, so that its workers end with it. */
  spawn(command: string, args: string[], options: Options = {}) {
    const server = this.run(command, args, { ...options, detached: true, reject: false, buffer: false, all: true });
    server.all?.on('data', (chunk) => {
      this.#output = `${this.#output}${chunk}`.slice(-4000);
    });
    const ended = server.then(() => {
      this.#hasCrashed = true;
    });
    this.#servers.push({ pid: server.pid, ended });
  }

  /** Waits until `probe` no longer throws. */
  async until(probe: () => Promise<unknown>) {
    const deadline = Date.now() + START_TIMEOUT_MS;
    for (;;) {
      try {
        return await probe();
      } catch (cause) {
        if (this.#hasCrashed || Date.now() > deadline) throw new Error(`It did not start:\n${this.#output}`, { cause });
        await sleep(250);
      }
    }
  }

  /** A request to the app. A failing status throws. */
  async fetch(path: string, init: RequestInit & { json?: unknown } = {}) {
    const json = init.json !== undefined && {
      body: JSON.stringify(init.json),
      headers: { 'content-type': 'application/json', ...init.headers },
    };
    const response = await fetch(`${this.url}${path}`, { ...init, ...json });
    if (!response.ok) throw new Error(`${path} answered ${response.status}: ${await response.text()}`);
    return response;
  }

  async stop() {
    this.#signal('SIGTERM');
    const ended = Promise.all(this.#servers.map((server) => server.ended));
    await Promise.race([ended, sleep(STOP_TIMEOUT_MS, undefined, { ref: false })]);
    process.off('exit', this.#kill);
    this.#kill();
  }

  readonly #kill = () => {
    this.#signal('SIGKILL');
    rmSync(this.folder, { recursive: true, force: true, maxRetries: 5 });
  };

  #signal(signal: NodeJS.Signals) {
    for (const { pid } of this.#servers) {
      try {
        if (pid) process.kill(-pid, signal);
      } catch {
        // The group has already ended.
      }
    }
  }
}
