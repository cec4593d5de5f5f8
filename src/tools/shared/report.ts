import type { ActionRecord } from '../../browser/tab/action-record.js';
import type { PageEvent } from '../../browser/tab/event-log.js';
import { featuresOf } from '../../browser/tab/feature.js';
import { describeModal, type Modal, type WaitingDialog } from '../../browser/tab/modal.js';
import type { SettleOutcome } from '../../browser/tab/settle.js';
import type { Tab } from '../../browser/tab/tab.js';
import { clip } from '../../common/text.js';
import { charsWithin, estimateTokens } from '../../common/tokens.js';
import { inertLine, quote, UNCHANGED } from '../../snapshot/escape.js';
import { describeMatches, textFinder } from '../../snapshot/query.js';
import { NOT_SEARCHED, unreadParts } from '../../snapshot/unread.js';
import type { Snapshot, SnapshotChunk } from '../../snapshot/view.js';
import type { BrowserOutput } from '../browser-tool.js';

/** What a result says about a page. */
export interface PageData {
  pageId: string;
  title: string;
  url: string;
  /** What `snapshot` holds: the whole page, its change, a part of it, `<unchanged>`, or nothing. */
  kind: 'full' | 'diff' | 'part' | 'unchanged' | 'none';
  snapshot: string;
  /** Pass it to `read_page` for what follows. */
  cursor?: string;
  events: PageEvent[];
  dialog?: WaitingDialog;
  /** Work that the call started and that had not ended when it returned. */
  pending: string[];
  /** After an action, the source of a Playwright locator that matched its element alone. */
  locator?: string;
  /** The same for each element, when there were several. */
  locators?: (string | undefined)[];
}

export interface Report {
  /** Our own words on what was done. */
  text?: string;
  /** Words that hold text from the page. */
  remarks?: string[];
  chunk?: SnapshotChunk;
  /** What the model had seen before, so that the title and URL are given only when they are news. */
  before?: Snapshot;
  pending?: string[];
}

/** The fence, and the footer with its cursor. */
const WRAPPING_CHARS = 120;
const SMALLEST_PART = 40;
const MAX_MESSAGES = 5;

/** Sets out a result on a page: what was done, where the page is, what happened, and what it shows. */
export function report(
  tab: Tab,
  { text, remarks = [], chunk: given, before, pending = [] }: Report,
): BrowserOutput<PageData> {
  const { limits, redactor, mayShow } = tab.environment;
  // Among several steps, the page's change and its events wait for the last result.
  const { isHolding } = tab.snapshots;
  const chunk = isHolding && given?.kind !== 'part' ? undefined : given;
  if (given && !chunk) tab.snapshots.recordSighting(given.from.serial, 'all');
  const fit = (line: string): string => clip(inertLine(redactor.text(line)), Math.min(limits.resultChars / 8, 500));
  const { title, url } = chunk?.from ?? { title: mayShow(tab.url) ? tab.title : '', url: tab.url };
  const dialog = tab.modal && describeModal(tab.modal, mayShow(tab.url));
  const unread = chunk?.matches === undefined ? [] : unreadParts(chunk.from.text);
  const said = [
    text,
    chunk?.matches !== undefined && describeMatches(chunk.matches),
    unread.length > 0 && NOT_SEARCHED,
    tab.modal && !isHolding && adviceOn(tab.modal),
  ];
  const lead = said.filter(Boolean).join(' ');
  const isFresh = chunk?.kind !== 'unchanged' && !chunk?.isUpdate;
  const { events, lines } = isHolding
    ? { events: [], lines: [] }
    : tab.events.take(limits.resultChars / 4, { redact: (t) => redactor.text(t), mayShow });
  const standing = isHolding ? [] : featuresOf(tab).flatMap((feature) => feature.standingRemark?.(tab) ?? []);
  const head = [
    ...standing.map((line) => `! ${clip(inertLine(redactor.text(line)), limits.resultChars / 8)}`),
    ...remarks,
    ...unread,
    chunk && !isHolding && title && (isFresh || title !== before?.title) && `Title: ${fit(title)}`,
    chunk && !isHolding && (isFresh || url !== before?.url) && `URL: ${fit(url)}`,
    dialog?.message && `! ${dialog.type} dialog: ${quote(fit(dialog.message))}`,
    pending.length > 0 && `! pending: ${fit(pending.slice(0, 5).join(', '))}`,
    ...lines,
  ].filter(Boolean);

  const room = Math.min(
    limits.resultChars - WRAPPING_CHARS - lead.length - head.join('\n').length,
    roomInTokens(chunk, [lead, ...head].join('\n'), limits.resultTokens),
  );
  const body = chunk && tab.snapshots.deliver(chunk, Math.max(room, SMALLEST_PART));
  const isUnchanged = chunk?.kind === 'unchanged';
  const shown = isUnchanged ? undefined : body?.text || (chunk?.kind === 'full' && '… the page shows nothing');
  return {
    pageId: tab.id,
    text: lead,
    content: [...head, shown, body?.outline].filter(Boolean).join('\n'),
    footer: body?.cursor
      ? `For the rest, call read_page with a query, or with cursor: "${body.cursor}"`
      : isUnchanged
        ? UNCHANGED
        : '',
    data: {
      pageId: tab.id,
      title,
      url,
      kind: chunk?.kind ?? 'none',
      snapshot: body?.unabridged ?? '',
      ...(body?.cursor && { cursor: body.cursor }),
      events,
      ...(dialog && { dialog }),
      pending,
    },
  };
}

/** The result of an action: its record, with what the model has not yet seen of the page. */
export function reportAction(
  tab: Tab,
  record: ActionRecord,
  view: Pick<Report, 'chunk' | 'before'> = {},
): BrowserOutput<PageData> {
  const { summary, remarks, pending } = record;
  return { ...report(tab, { text: summary, remarks, pending, ...view }), record };
}

/** A toast can be gone before the wait is over. What appeared, and is in neither snapshot, becomes an event. */
export function noteMessages(tab: Tab, { appeared }: SettleOutcome, before: Snapshot | undefined, now: Snapshot): void {
  const texts = appeared.map((text) => tab.environment.redactor.text(text)).filter((text) => /\p{L}/u.test(text));
  if (texts.length === 0) return;
  const finders = [now.text, before?.text ?? ''].map((snapshot) => textFinder(snapshot));
  const isNew = (text: string): boolean => !finders.some((shows) => shows(text));
  // A text that grew, or counted, is one message: its last state.
  const numberless = texts.map((text) => text.replace(/\d+/g, '0'));
  const finals = texts.filter(
    (_, at) => !numberless.slice(at + 1).some((later) => later.startsWith(numberless[at] ?? '')),
  );
  for (const text of finals.filter(isNew).slice(-MAX_MESSAGES)) {
    tab.report({ kind: 'message', text: `shown briefly: ${text}` });
  }
}

/** How many characters of the chunk fit. A tenth is kept for the outline of the rest, which may be in another script. */
function roomInTokens(chunk: SnapshotChunk | undefined, before: string, tokens: number | undefined): number {
  if (!chunk || tokens === undefined) return Number.POSITIVE_INFINITY;
  return charsWithin(chunk.text.slice(chunk.resumed?.offset), tokens * 0.9 - WRAPPING_CHARS - estimateTokens(before));
}

function adviceOn(modal: Modal): string {
  if (modal.kind === 'prompt') return modal.advice;
  if (modal.kind === 'filechooser') return 'A file chooser is waiting: answer it with handle_dialog and selectFiles.';
  const type = modal.dialog.type();
  const about = type === 'beforeunload' ? ', which asks whether to leave the page,' : '';
  return `A dialog (${type})${about} is waiting: answer it with handle_dialog.`;
}
