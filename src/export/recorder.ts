import type { Operation } from '../browser/tab/operation.js';
import type { Tab } from '../browser/tab/tab.js';
import { ToolFailure } from '../common/failure.js';
import { parseUrl } from '../common/url.js';
import { ignore, withTimeout } from '../common/waiting.js';
import type { Snapshot } from '../snapshot/view.js';
import { changedText } from './changed-text.js';
import type { FoundText, Outcome, Recorded, RecordedCall, Recording } from './recorded-call.js';
import { enteredTexts } from './statements.js';
import type { ExportedTest, ExportOptions } from './test-source.js';

/** A test is of use only from its start, so it is the later calls that are dropped. */
const MAX_ENTRIES = 500;
const MAX_CHARS = 1_000_000;
const MAX_CLOSED_RECORDINGS = 10;

export interface RecorderSession extends Omit<ExportOptions, 'title' | 'isPrivate'> {
  tabs(): Tab[];
  isPreview(url: string): boolean;
}

/** Keeps what the agent does on each tab, with the popups of a tab in the same record. */
export class Recorder {
  readonly #recordings = new Map<string, { recording: Recording; chars: number; root: Tab | undefined }>();
  /** The record that each tab's calls go to. */
  readonly #rootIds = new WeakMap<Tab, string>();
  readonly #session: RecorderSession;

  constructor(session: RecorderSession) {
    this.#session = session;
  }

  /** A popup's test is that of the tab that opened it. */
  async export(pageId: string, title?: string): Promise<ExportedTest> {
    const tab = this.#session.tabs().find(({ id }) => id === pageId);
    const kept = this.#recordings.get((tab && this.#rootIds.get(tab)) ?? pageId);
    if (!kept)
      throw new ToolFailure(
        'nothing_recorded',
        `The agent has done nothing on page ${pageId} that a test could repeat.`,
      );
    const isPrivate = (id: string): boolean => this.#session.tabs().some((each) => each.id === id && !each.isVisible);
    const { exportTest } = await import('./test-source.js');
    return exportTest(kept.recording, {
      ...this.#session,
      isPrivate,
      title: title ?? (tab && this.#session.mayShow(tab.url) ? tab.title : undefined),
    });
  }

  /** Call it before the work. What it returns records the call. Of one that failed, only the fields that it filled count. */
  begin(operation: Operation, given: Pick<RecordedCall, 'tool' | 'args'>): (end: 'ok' | 'failed') => void {
    const { tab, trace } = operation;
    const before = tab.snapshots.latest;
    const startUrl = tab.url;
    return (end) => {
      if (end === 'failed' && trace.filledFields === 0) return;
      const { tool } = given;
      const args = end === 'ok' ? given.args : fillsOnly(given.args, trace.filledFields);
      // Its steps are recorded one by one, and a tab that was open already has not moved.
      if (tool === 'run_steps' || (tool.startsWith('open_') && trace.url === undefined)) return;
      trace.viewport = tab.page.viewportSize() ?? undefined;
      const popups = this.#session.tabs().filter((each) => each.opener === tab && !this.#rootIds.has(each));
      const outcome = outcomeOf(operation, before, enteredTexts(args));
      const call = {
        kind: 'call',
        pageId: tab.id,
        tool,
        args,
        trace,
        urls: [startUrl, tab.url],
        popups: popups.map(({ id }) => id),
        outcome,
      } as const;
      this.#add(tab, call, startUrl);
      for (const popup of popups) this.#rootIds.set(popup, this.#rootIds.get(tab) ?? tab.id);
    };
  }

  noteExpectation(tab: Tab, text: string): void {
    this.#add(tab, { kind: 'expectation', pageId: tab.id, text }, tab.url);
  }

  /** For what happened on a tab that has a record, and that a test cannot repeat. */
  noteGap(tab: Tab, note: string): void {
    if (this.#rootIds.has(tab)) this.#add(tab, { kind: 'gap', pageId: tab.id, note }, tab.url);
  }

  #add(tab: Tab, entry: Recorded, startUrl: string): void {
    const pageId = this.#rootIds.get(tab) ?? tab.id;
    const kept = this.#recordings.get(pageId) ?? this.#start(tab, startUrl);
    const { recording } = kept;
    kept.chars += JSON.stringify(entry).length;
    if (recording.entries.length >= MAX_ENTRIES || kept.chars > MAX_CHARS) recording.dropped++;
    else recording.entries.push(entry);
    if (this.#session.isPreview(tab.url)) recording.previewOrigins.add(parseUrl(tab.url)?.origin ?? '');
  }

  #start(tab: Tab, startUrl: string): { recording: Recording; chars: number } {
    const recording: Recording = { pageId: tab.id, startUrl, entries: [], previewOrigins: new Set(), dropped: 0 };
    const kept = { recording, chars: 0, root: tab as Tab | undefined };
    this.#recordings.set(tab.id, kept);
    this.#rootIds.set(tab, tab.id);
    tab.on('closed', () => {
      kept.root = undefined;
      const closed = [...this.#recordings].filter(([, { root }]) => !root);
      for (const [id] of closed.slice(0, -MAX_CLOSED_RECORDINGS)) this.#recordings.delete(id);
    });
    return kept;
  }
}

function fillsOnly({ fields, ...args }: RecordedCall['args'], filled: number): RecordedCall['args'] {
  return { ...args, submit: false, fields: (fields as unknown[] | undefined)?.slice(0, filled) };
}

/** The result does not wait for this. Messages to a page keep their order, so it is answered before the next action. */
async function outcomeOf(operation: Operation, before: Snapshot | undefined, entered: string[]): Promise<Outcome> {
  const { tab, limits } = operation;
  const after = tab.snapshots.latest;
  if (!after || after === before) return { shown: [], gone: [] };
  const url = after.url === before?.url ? undefined : after.url;
  const { added, removed } = changedText(before?.text ?? '', after.text, entered);
  const texts = [...added, ...(after.document === before?.document ? removed : [])];
  const search = async (): Promise<{ total: number; visible: number }[]> =>
    (await (await tab.connection.link()).worlds.main()).call('findTexts', texts);
  const matches = texts.length > 0 ? await withTimeout(search().catch(ignore), limits.actionTimeoutMs, ignore) : [];
  const found = (from: number, to: number, isShown: boolean): FoundText[] =>
    texts.slice(from, to).flatMap((text, at) => {
      const match = matches?.[from + at];
      return match && match.visible > 0 === isShown ? { text, isRepeated: match.total > 1 } : [];
    });
  const unshownWords = url
    ?.match(/(?<=\w\/)[a-z]{6,}(?=[/?#]|$)/gi)
    ?.filter((word) => !new RegExp(word, 'i').test(after.text));
  return { url, unshownWords, shown: found(0, added.length, true), gone: found(added.length, texts.length, false) };
}
