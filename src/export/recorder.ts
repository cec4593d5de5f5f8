import { emulationOf } from '../browser/emulation/emulation.js';
import type { ActionRecord } from '../browser/tab/action-record.js';
import type { Ending, FeatureCall, TabFeature } from '../browser/tab/feature.js';
import type { Operation } from '../browser/tab/operation.js';
import type { Tab } from '../browser/tab/tab.js';
import { ToolFailure } from '../common/failure.js';
import { parseUrl } from '../common/url.js';
import { showsText } from '../snapshot/query.js';
import { watchForLogin } from './earlier-login.js';
import { outcomeOf, placeOfExpected, rememberText } from './outcome.js';
import type { Recorded, Recording } from './recorded-call.js';
import { enteredTexts, isExported } from './statements.js';
import type { ExportOptions, WrittenTest } from './test-source.js';
import { withOtherUsers } from './users.js';

/** A test is of use only from its start, so it is the later calls that are dropped. */
const MAX_ENTRIES = 500;
const MAX_CHARS = 1_000_000;
const MAX_CLOSED_RECORDINGS = 10;
/** What was entered this many calls ago may still be sent or shown by this one. */
const RECENT_CALLS = 50;

export interface RecorderSession extends Omit<ExportOptions, 'title' | 'steps' | 'isPrivate'> {
  tabs(): Tab[];
  isPreview(url: string): boolean;
}

/** Keeps what the agent does on each tab, with the popups of a tab in the same record. */
export class Recorder implements TabFeature {
  readonly #recordings = new Map<string, { recording: Recording; chars: number; root: Tab | undefined }>();
  /** The record that each tab's calls go to. */
  readonly #rootIds = new WeakMap<Tab, string>();
  readonly #session: RecorderSession;

  constructor(session: RecorderSession) {
    this.#session = session;
  }

  /** A popup's test is that of the tab that opened it. */
  async export(pageId: string, title?: string, steps?: number[]): Promise<WrittenTest> {
    const tab = this.#session.tabs().find(({ id }) => id === pageId);
    const kept = this.#recordings.get((tab && this.#rootIds.get(tab)) ?? pageId);
    if (!kept)
      throw new ToolFailure(
        'nothing_recorded',
        `The agent has done nothing on page ${pageId} that a test could repeat.`,
      );
    const isPrivate = (id: string): boolean => this.#session.tabs().some((each) => each.id === id && !each.isVisible);
    const { exportTest } = await import('./test-source.js');
    return exportTest(
      withOtherUsers(
        kept.recording,
        [...this.#recordings.values()].map(({ recording }) => recording),
      ),
      {
        ...this.#session,
        isPrivate,
        steps,
        title: title ?? (tab && this.#session.mayShow(tab.url) ? tab.title : undefined),
      },
    );
  }

  /** A call that failed counts for the inputs that it had sent, since the page has had them. */
  onOperation(operation: Operation, { call: given }: FeatureCall): (end: Ending, record: ActionRecord) => void {
    const { tab, trace } = operation;
    const startUrl = tab.url;
    const isOpening = given.tool.startsWith('open_');
    if (!isOpening && isExported(given.tool)) rememberText(operation);
    const findLogin =
      isOpening && !this.#rootIds.has(tab) ? watchForLogin(operation, this.#session.findSecrets) : undefined;
    return (end, record) => {
      const { tool, args } = given;
      if (end !== 'ok' && trace.inputs.length === 0) {
        if (end === 'unseen') this.noteGap(tab, 'an action whose end was not seen');
        return;
      }
      // Its steps are recorded one by one, and a tab that was open already has not moved.
      if (tool === 'run_steps' || (isOpening && trace.url === undefined)) return;
      trace.viewport = tab.page.viewportSize() ?? undefined;
      const { device } = emulationOf(tab).screen;
      trace.device = device && { userAgent: device.userAgent, hasTouch: device.hasTouch };
      const popups = this.#session.tabs().filter((each) => each.opener === tab && !this.#rootIds.has(each));
      const outcome = outcomeOf(operation, record, [...this.#recentlyEntered(tab), ...enteredTexts(args)]);
      const call = {
        kind: 'call',
        pageId: tab.id,
        tool,
        args,
        trace,
        urls: [startUrl, tab.url],
        popups: popups.map(({ id }) => id),
        appeared: record.appeared,
        isNewDocument: record.isNewDocument,
        outcome,
      } as const;
      const recording = this.#add(tab, call, startUrl);
      recording.wasSignedIn ??= findLogin?.();
      for (const popup of popups) this.#rootIds.set(popup, this.#rootIds.get(tab) ?? tab.id);
    };
  }

  noteExpectation(tab: Tab, text: string): void {
    const last = this.#entriesOf(tab).findLast((entry) => entry.kind === 'call');
    // A toast may have come and gone during the last action.
    const toast = last?.appeared.some((each) => showsText(each, text))
      ? ({ frame: '', in: 'element' } as const)
      : undefined;
    const place = placeOfExpected(tab, text).then((found) => found ?? toast);
    this.#add(tab, { kind: 'expectation', pageId: tab.id, text, place }, tab.url);
  }

  /** For what happened on a tab that has a record, and that a test cannot repeat. */
  noteGap(tab: Tab, note: string): void {
    if (this.#rootIds.has(tab)) this.#add(tab, { kind: 'gap', pageId: tab.id, note }, tab.url);
  }

  #entriesOf(tab: Tab): Recorded[] {
    return this.#recordings.get(this.#rootIds.get(tab) ?? tab.id)?.recording.entries ?? [];
  }

  #recentlyEntered(tab: Tab): string[] {
    const calls = this.#entriesOf(tab)
      .slice(-RECENT_CALLS)
      .filter((entry) => entry.kind === 'call');
    // What went into an earlier document, such as a user's name, may stand on every page since.
    const start = calls.findLastIndex(({ isNewDocument }) => isNewDocument) + 1;
    return calls.slice(start).flatMap(({ args }) => enteredTexts(args));
  }

  #add(tab: Tab, entry: Recorded, startUrl: string): Recording {
    const pageId = this.#rootIds.get(tab) ?? tab.id;
    const kept = this.#recordings.get(pageId) ?? this.#start(tab, startUrl);
    const { recording } = kept;
    kept.chars += JSON.stringify(entry).length;
    if (recording.entries.length >= MAX_ENTRIES || kept.chars > MAX_CHARS) recording.dropped++;
    else {
      recording.entries.push(entry);
      recording.times.push(performance.now());
    }
    if (this.#session.isPreview(tab.url)) recording.previewOrigins.add(parseUrl(tab.url)?.origin ?? '');
    return recording;
  }

  #start(tab: Tab, startUrl: string): { recording: Recording; chars: number } {
    const recording: Recording = {
      pageId: tab.id,
      identity: tab.identity,
      startUrl,
      entries: [],
      times: [],
      previewOrigins: new Set(),
      dropped: 0,
    };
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
