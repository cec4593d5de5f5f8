import { setMaxListeners } from 'node:events';
import { setTimeout as pause } from 'node:timers/promises';
import { deferred, ignore } from '../../common/waiting.js';
import { addressesIn, type PrintedAddress, wasTakenBefore } from './addresses.js';
import { probe } from './probe.js';

const RETRY_MS = 100;
/** How long an address that serves no page, such as a back end's, waits for a better one to be printed. */
const SECOND_BEST_MS = 5_000;
const MAX_ADDRESSES = 20;
const FATAL = /EADDRINUSE|build failed|app crashed|failed running/i;
/** How long a silence after such words means that nothing more will come. */
const STALL_MS = 8_000;

/** Finds the dev server among the addresses that it prints, each confirmed over HTTP. None is ever guessed. */
export class ServerUrlSearch {
  readonly #socketsBefore: Map<string, number>;
  readonly #seen = new Set<string>();
  readonly #ended = new AbortController();
  readonly #found = deferred<URL | 'stalled'>();
  /** `stalled`: the server failed, but its watcher lives on, so there is no exit to wait for. */
  readonly outcome = this.#found.promise;
  #stall: NodeJS.Timeout | undefined;
  #hasLabelled = false;

  constructor(socketsBefore: Map<string, number>) {
    this.#socketsBefore = socketsBefore;
    setMaxListeners(0, this.#ended.signal);
  }

  read(line: string): void {
    if (this.#ended.signal.aborted) return;
    if (FATAL.test(line)) this.#stall ??= setTimeout(() => this.#found.resolve('stalled'), STALL_MS).unref();
    this.#stall?.refresh();
    for (const address of addressesIn(line)) {
      // The first address with a label is the main one; those after it are aliases and side panels.
      if (this.#hasLabelled && !address.labelled) continue;
      // Of two names for one port the first counts, or the page's origin would depend on which answered sooner.
      const key = `${address.labelled} ${address.url.protocol}${address.url.port}`;
      if (this.#seen.has(key) || this.#seen.size >= MAX_ADDRESSES) continue;
      this.#seen.add(key);
      this.#cancelStall();
      this.#hasLabelled ||= address.labelled;
      this.#confirm(address).catch(ignore);
    }
  }

  end(): void {
    this.#ended.abort();
    this.#cancelStall();
  }

  #cancelStall(): void {
    clearTimeout(this.#stall);
    this.#stall = undefined;
  }

  async #confirm({ url, labelled }: PrintedAddress): Promise<void> {
    const { signal } = this.#ended;
    for (; ; await pause(RETRY_MS, undefined, { signal })) {
      const answer = (await wasTakenBefore(url, this.#socketsBefore)) ? undefined : await probe(url, signal);
      // 503 is a holding page, which Nuxt shows until it has built.
      if (!answer || answer.status === 503) continue;
      const isPage = answer.status !== 404 && !answer.type.includes('json');
      if (!labelled && (!isPage || this.#hasLabelled)) await pause(SECOND_BEST_MS, undefined, { signal });
      return this.#found.resolve(url);
    }
  }
}
