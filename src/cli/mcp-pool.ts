import { ignore } from '../common/waiting.js';
import type { BrowserSession } from '../index.js';

const MAX_SESSIONS = 32;
/** A client need not say that it is leaving. */
const IDLE_MS = 60 * 60_000;

export class TooManySessions extends Error {}

export interface PooledSession {
  session: BrowserSession;
  /** For a client that keeps a connection. */
  connection?: { handle(request: Request): Promise<Response>; close(): Promise<void> };
}

interface Entry {
  launching: Promise<PooledSession>;
  /** Absent until it has been launched. */
  session?: BrowserSession;
  runningCalls: Set<number>;
  idle: NodeJS.Timeout;
}

/** The sessions of one HTTP server. When it is full, one that is not in use makes room. */
export class SessionPool {
  readonly #launch: (pageIdSuffix?: string) => Promise<BrowserSession>;
  /** The least recently used comes first. */
  readonly #entries = new Map<string, Entry>();

  constructor(launch: (pageIdSuffix?: string) => Promise<BrowserSession>) {
    this.#launch = launch;
  }

  use(key: string): Promise<PooledSession> | undefined {
    const entry = this.#entries.get(key);
    if (!entry) return undefined;
    entry.idle.refresh();
    this.#entries.delete(key);
    this.#entries.set(key, entry);
    return entry.launching;
  }

  async add(key: string, pageIdSuffix?: string): Promise<PooledSession> {
    if (this.#entries.size >= MAX_SESSIONS) this.remove(this.#mostLikelyAbandoned()).catch(ignore);
    const entry: Entry = {
      launching: this.#launch(pageIdSuffix).then((session) => {
        entry.session = session;
        session.on('activity', ({ id, status }) => entry.runningCalls[status === 'running' ? 'add' : 'delete'](id));
        return { session };
      }),
      runningCalls: new Set(),
      idle: setTimeout(() => this.remove(key), IDLE_MS).unref(),
    };
    this.#entries.set(key, entry);
    entry.launching.catch(() => this.remove(key));
    return entry.launching;
  }

  async remove(key: string): Promise<void> {
    const entry = this.#entries.get(key);
    this.#entries.delete(key);
    clearTimeout(entry?.idle);
    const pooled = await entry?.launching.catch(ignore);
    await pooled?.session.close().finally(() => pooled.connection?.close());
  }

  async close(): Promise<void> {
    await Promise.all([...this.#entries.keys()].map((key) => this.remove(key)));
  }

  /** One with no page has the least to lose. */
  #mostLikelyAbandoned(): string {
    const idle = [...this.#entries].filter(([, { session, runningCalls }]) => session && runningCalls.size === 0);
    const [key] = idle.find(([, { session }]) => !session?.pages().some(({ shared }) => shared)) ?? idle[0] ?? [];
    if (key !== undefined) return key;
    throw new TooManySessions(`${MAX_SESSIONS} sessions are at work, which is the limit. Try again later.`);
  }
}
