import type { Wire } from './wire.js';

/** An error as it crosses between the code and the host. */
export interface Thrown {
  name: string;
  message: string;
  /** Set when a guard refused the call. */
  code?: string;
  /** The line in the model's own code. */
  line?: number;
}

export type Settled = { value: Wire } | { error: Thrown };

/** The answer to a request: its outcome, or the id under which the outcome will follow. */
export type HostReply = Settled | { pending: number };

export type GuestEvent =
  | { kind: 'start'; code: string; page: Wire }
  | { kind: 'settle'; id: number; settled: Settled }
  /** With no `id`, nobody waits for an answer, and an error ends the run. */
  | { kind: 'callback'; fn: number; args: Wire[]; id?: number }
  | { kind: 'timer'; id: number };

/** What the worker thread does for the code by itself. All are free of side effects on the host. */
export interface Natives {
  startTimer(id: number, ms: number): void;
  stopTimer(id: number): void;
  /** The parts of a URL, after one optional change; null if it is not valid. */
  parseUrl(input: string, base: string | null, change: [string, string] | null): Record<string, string> | null;
  parseQuery(query: string): [string, string][];
  formatQuery(pairs: [string, string][]): string;
  transcode(text: string, from: string, to: string): string;
}

export type ToWorker = { type: 'event'; json: string } | { type: 'reset' };

export type FromWorker =
  | { type: 'ready' }
  | { type: 'request'; json: string }
  | { type: 'exhausted'; resource: 'memory' | 'message' }
  | { type: 'broken'; message: string };

export const URL_PARTS = [
  'href',
  'origin',
  'protocol',
  'username',
  'password',
  'host',
  'hostname',
  'port',
  'pathname',
  'search',
  'hash',
] as const;

/** Members of `page` that are read, not called. The host still decides which are permitted. */
export const PAGE_PROPERTIES: readonly string[] = [
  'keyboard',
  'mouse',
  'touchscreen',
  'request',
  'localStorage',
  'sessionStorage',
  'clock',
  'coverage',
  'screencast',
  'webmcp',
];
