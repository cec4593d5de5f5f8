import { sep } from 'node:path';
import { setTimeout as pause } from 'node:timers/promises';
import { slashed } from '../../common/confine.js';
import { timeoutSignal } from '../../common/deadline.js';
import { ignore } from '../../common/waiting.js';
import type { WatchedServer } from '../dev/dev-servers.js';
import { acceptsConnections, probe } from '../dev/probe.js';
import type { CodeRunner } from '../dev/server-code.js';
import type { SourceSave } from '../dev/server-saves.js';

/** Code that a process which is still running has read before it was saved. */
export interface NotRestarted {
  runner: CodeRunner;
  saves: SourceSave[];
}

/** Why a page has to wait, and for how long a call does. */
export const DELAYS = {
  building: { reason: 'the dev server is still building', ms: 30_000 },
  restarting: { reason: 'the dev server is down or restarting', ms: 10_000 },
  silent: { reason: 'the dev server does not answer', ms: 5_000 },
} as const;
export type Delay = (typeof DELAYS)[keyof typeof DELAYS];

/** The reloaders of Django and Flask poll each second, and then wait for the old process to end. */
const RESTART_MS = 4_000;
/** The system gives the start of a process in hundredths of a second. */
const START_SLACK_MS = 20;
const PROCESS_TICK_MS = 150;
const PROMPT_ANSWER_MS = 1_000;

/** A bundler's watcher hears of a save a moment after ours. */
const WATCHER_MS = 500;

export class ServerEnded extends Error {}

/** Waits for a server with no tab on it. Returns the saved files that it will lack until it is restarted. */
export async function awaitServer(watched: WatchedServer, signal: AbortSignal): Promise<string[]> {
  const { saves } = watched;
  const readiness = new ServerReadiness(watched, timeoutSignal(DELAYS.building.ms, signal), ignore);
  const dueAt = saves.recent.reduce((at, save) => Math.max(at, save.at + WATCHER_MS, readiness.uncachedAt(save)), 0);
  await pause(Math.max(dueAt - Date.now(), 0), undefined, { signal });
  // If the server stays down, the next request to it reports that.
  const outcome = await readiness.awaitRestarts(saves.ofCode).catch(ignore);
  signal.throwIfAborted();
  return (outcome?.notRestarted ?? []).flatMap(({ runner, saves }) =>
    runner.isWatched ? [] : saves.map(({ file }) => slashed(watched.root, file)),
  );
}

/** Waits until a dev server would answer with the saved version. It knows nothing of pages. */
export class ServerReadiness {
  readonly #watched: WatchedServer;
  readonly #signal: AbortSignal;
  readonly #onDelay: (delay: Delay | undefined) => void;

  constructor(watched: WatchedServer, signal: AbortSignal, onDelay: (delay: Delay | undefined) => void) {
    this.#watched = watched;
    this.#signal = signal;
    this.#onDelay = onDelay;
  }

  /** From when on the server makes its pages from the saved version. */
  uncachedAt({ file, at }: SourceSave): number {
    const { project, source } = this.#watched.server;
    const { caches, restartsFor } = project.backend ?? {};
    // Its process cannot be seen, as in a container, so its restart can only be given time.
    if (restartsFor?.test(file)) return at + RESTART_MS / 2;
    const isCacheOff = source.command?.includes('opcache.enable=0');
    return caches?.files.test(file.replaceAll(sep, '/')) && !isCacheOff ? at + caches.ms : at;
  }

  /** `readyAt`: a document from before this time was made by older code. */
  async awaitRestarts(saves: SourceSave[]): Promise<{ readyAt: number; notRestarted: NotRestarted[] }> {
    const { server } = this.#watched;
    const { code } = this.#watched.saves;
    if (saves.length === 0) return { readyAt: 0, notRestarted: [] };
    const lackedBy = (runner: CodeRunner): SourceSave[] =>
      saves.filter(({ file, at }) => runner.mayRun(file) && at > runner.startedAt + START_SLACK_MS);
    const deadline = Math.max(...saves.map(({ at }) => at)) + RESTART_MS;
    for (; ; await pause(PROCESS_TICK_MS, undefined, { signal: this.#signal })) {
      this.requireRunning();
      await code.refresh();
      const behind = code.runners.filter((runner) => lackedBy(runner).length > 0);
      const isDown = behind.some(({ isListening }) => !isListening);
      this.#onDelay(isDown ? DELAYS.restarting : undefined);
      const isDue = Date.now() < deadline || Date.now() - (server.compilingSince ?? 0) < DELAYS.building.ms;
      if (isDown || (isDue && behind.some(({ isWatched }) => isWatched))) continue;
      const restarted = code.runners.filter(
        (runner) => !behind.includes(runner) && saves.some(({ file }) => runner.mayRun(file)),
      );
      for (const { url } of restarted) await this.awaitAnswer(url);
      const readyAt = Math.max(0, ...restarted.map(({ startedAt }) => startedAt));
      return { readyAt, notRestarted: behind.map((runner) => ({ runner, saves: lackedBy(runner) })) };
    }
  }

  /** Resolves when the server answers there. True if it did not at once. */
  async awaitAnswer(url: URL | undefined): Promise<boolean> {
    const signal = this.#signal;
    const since = Date.now();
    for (let isFirst = true; url; isFirst = false) {
      this.requireRunning();
      const isOpen = await acceptsConnections(url);
      this.#onDelay(isOpen ? DELAYS.silent : DELAYS.restarting);
      if (isOpen && (await probe(url, signal, 'HEAD'))) {
        this.#onDelay(undefined);
        return !isFirst || Date.now() - since > PROMPT_ANSWER_MS;
      }
      await pause(PROCESS_TICK_MS, undefined, { signal });
    }
    return false;
  }

  requireRunning(): void {
    if (this.#watched.server.hasEnded) throw new ServerEnded();
  }
}
