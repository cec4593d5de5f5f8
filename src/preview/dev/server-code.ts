import { existsSync, statSync } from 'node:fs';
import { basename, dirname, extname, resolve } from 'node:path';
import { isInside, slashed } from '../../common/confine.js';
import type { DevServer } from './dev-server.js';
import { type Listener, listenersIn } from './listeners.js';
import { topFolder } from './project.js';

/** A process that answers at one of a server's ports, and has read its code once, as it started. */
export interface CodeRunner {
  url: URL;
  pid: number;
  /** By `Date.now()`. */
  startedAt: number;
  /** Whether something restarts it when its code is saved. */
  isWatched: boolean;
  /** False while its port is closed. */
  isListening: boolean;
  mayRun(file: string): boolean;
}

const WATCHER =
  /--watch|\bwatch\b|nodemon|node-dev|(?<!no-?)reload\b|runserver(?!.*--noreload)|--debug|\bair\b|fastapi dev/;
const SCRIPT = /\.[cm]?[jt]s$/;
/** Their script may have no extension, as Express's `bin/www` has none. */
const RUNS_SCRIPTS = /^(?:node|bun|deno)/;
const FOR_THE_BROWSER = /(?:^|\/)(?:public|static|assets|client|frontend|web)\//;

/** Which of a project's files its server's processes hold in memory. Only a new process has a later save of those. */
export class ServerCode {
  /** One of them is known to run older code than is saved, and nothing will restart it. */
  isOutdated = false;
  readonly #server: DevServer;
  readonly #runners = new Map<string, CodeRunner>();

  constructor(server: DevServer) {
    this.#server = server;
  }

  get runners(): CodeRunner[] {
    return [...this.#runners.values()];
  }

  async refresh(): Promise<void> {
    const { project, urls } = this.#server;
    const listeners = await listenersIn(topFolder(project));
    for (const url of urls) {
      const listener = listeners.find(({ port }) => port === Number(url.port));
      const [runner, known] = [listener && this.#runnerOf(listener, url), this.#runners.get(url.port)];
      if (runner) this.#runners.set(url.port, runner);
      else if (known) known.isListening = false;
    }
  }

  #runnerOf({ lineage, isShared }: Listener, url: URL): CodeRunner | undefined {
    const [own] = lineage;
    const mayRun = own && this.#codeOf(own.argv, own.cwd);
    if (!own || !mayRun || own.startedAt === undefined) return undefined;
    const lines = lineage.map(({ argv }) => argv.join(' '));
    // A script's shell has the commands of all its parts in its line.
    const isWatched = isShared || lines.some((line) => !/^\S*sh -c |concurrently/.test(line) && WATCHER.test(line));
    return { url, pid: own.pid, startedAt: own.startedAt, isWatched, isListening: true, mayRun };
  }

  #codeOf([program = '', ...args]: string[], cwd: string): CodeRunner['mayRun'] | undefined {
    const endingIn =
      (ending: string) =>
      (file: string): boolean =>
        file.endsWith(ending) && isInside(cwd, file);
    if (/^python/i.test(basename(program))) return args.includes('http.server') ? undefined : endingIn('.py');
    if (program.includes('go-build')) return endingIn('.go');
    const entry = args
      .flatMap((word) =>
        word.startsWith('-')
          ? []
          : ['', '.js', '.ts', '/index.js', '/index.ts'].map((ending) => resolve(cwd, word + ending)),
      )
      .find(
        (file) =>
          (/\.(?:[cm]?[jt]s|rb)$/.test(file) || (RUNS_SCRIPTS.test(basename(program)) && extname(file) === '')) &&
          isInside(cwd, file) &&
          !file.includes('node_modules') &&
          existsSync(file) &&
          statSync(file).isFile(),
      );
    if (entry === undefined || /\.config\./.test(entry)) return undefined;
    if (entry.endsWith('.rb')) return endingIn('.rb');
    const top = /^(?:dist|build|bin)\//.test(slashed(cwd, entry)) ? cwd : dirname(entry);
    const holdsFrontEnd = top === this.#server.folder && this.#server.project.framework !== undefined;
    return (file) => {
      const path = slashed(top, file);
      const isFrontEnd =
        FOR_THE_BROWSER.test(path) || (holdsFrontEnd && /^(?:src|app|pages|components)\/|\.config\./.test(path));
      return SCRIPT.test(file) && isInside(top, file) && !isFrontEnd;
    };
  }
}
