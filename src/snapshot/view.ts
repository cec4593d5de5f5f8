import { ToolFailure } from '../common/failure.js';
import { head } from '../common/text.js';
import { parseUrl } from '../common/url.js';
import { type Abridged, Abridger, restoreOmitted } from './abridge.js';
import { type SnapshotChange, SnapshotDiffer } from './differ.js';
import { UNCHANGED } from './escape.js';
import { foldSnapshot } from './fold.js';
import { refsIn } from './lines.js';
import { cutPart } from './paging.js';
import { querySnapshot } from './query.js';

/** One reading of a page. */
export interface Snapshot {
  /** Rises with each reading of a tab. */
  serial: number;
  /** Changes when the tab loads another document. */
  document: number;
  title: string;
  url: string;
  text: string;
  /** The line that the URL's fragment points to, or one a little before it. */
  targetLine?: number;
}

/** The readings in which the model last saw a ref: when it made its call, and by now. */
export interface Sighting {
  whenCalled: number;
  latest: number;
}

/** A text on its way to the model. */
export interface SnapshotChunk {
  kind: SnapshotChange['kind'] | 'part';
  text: string;
  from: Snapshot;
  /** Set when it tells what an action changed in a document that the model knows, though it may be the whole of it. */
  isUpdate?: boolean;
  /** The passages that `text` only points to, since the model has read them. */
  omitted?: Abridged['omitted'];
  /** Set when it holds only what matches the query of an action or a navigation. */
  matches?: number;
  /** Set when a cursor resumes it. */
  resumed?: { id: number; offset: number };
}

const REMEMBERED_DELIVERIES = 40;
const REMEMBERED_PASSAGES = 4;
const REMEMBERED_PAGES = 3;
const REMEMBERED_LINES = 100_000;
/** A target this far into a result has too little after it to be of use. */
const REACHED_SHARE = 0.8;

/** What the model has been shown of one page. */
export class SnapshotHistory {
  readonly #differ = new SnapshotDiffer();
  readonly #unfinished = new Map<number, SnapshotChunk>();
  #deliveries: { serial: number; at: number; refs: Set<number> | 'all'; isHeld: boolean }[] = [];
  /** The baseline's text, then those before it from which much has gone. */
  #pages: string[] = [];
  readonly #shownLines = new Set<string>();
  /** Set once a query has kept a change from the model, until it has read the whole page. */
  #hasGaps = false;
  #isAfterSave = false;
  #query: string | undefined;
  #lastWhole: string | undefined;
  #passages = 0;
  /** The last snapshot that the model was brought up to, whole or by a diff. */
  baseline: Snapshot | undefined;
  /** The last snapshot that a call took, which is ahead of the baseline while changes are held. */
  latest: Snapshot | undefined;
  #isHolding = false;

  get isHolding(): boolean {
    return this.#isHolding;
  }

  /** While `work` runs the baseline stays, so that the changes of several calls go to the model as one. */
  async holdChanges<T>(work: () => Promise<T>): Promise<T> {
    this.#isHolding = true;
    return work().finally(() => {
      this.#isHolding = false;
    });
  }

  /** While `work` runs, the page's change is given only as far as it matches the query. An empty one matches nothing. */
  async narrowTo<T>(query: string | undefined, work: () => Promise<T>): Promise<T> {
    const outer = this.#query;
    this.#query = query;
    return work().finally(() => {
      this.#query = outer;
    });
  }

  /** A saved file has reached the page, so the next read is after its change, as an action's result is. */
  noteSave(): void {
    this.#isAfterSave = true;
  }

  /** After an action: only the change. */
  change(snapshot: Snapshot): SnapshotChunk {
    const text = foldSnapshot(snapshot.text);
    // A filter that is kept in the query leaves the page what it was, and what has gone from it is the news.
    const hasMoved = withoutQuery(snapshot.url) !== withoutQuery(this.baseline?.url);
    const { change, earlier } = this.#advance(snapshot, text);
    if (this.#isHolding) return change;
    if (this.#query !== undefined) return this.#narrowed(change, this.#query);
    if (change.kind === 'unchanged') return change;
    const whole: SnapshotChunk = { ...change, kind: 'full', text };
    if (change.kind === 'full') return this.#abridged(whole, earlier);
    const diff = this.#abridged(change, earlier);
    const page = hasMoved ? this.#abridged(whole, earlier) : diff;
    return page.text.length < diff.text.length ? page : diff;
  }

  /** After a navigation: the page, but for what it has in common with the last. */
  arrival(snapshot: Snapshot): SnapshotChunk {
    const text = foldSnapshot(snapshot.text);
    const { earlier } = this.#advance(snapshot, text);
    const whole: SnapshotChunk = { kind: 'full', text, from: snapshot };
    if (this.#query !== undefined) return this.#narrowed(whole, this.#query);
    return this.#abridged(whole, earlier);
  }

  /** For a read: the whole page, unless the model has exactly that and has been told of no change since. */
  whole(snapshot: Snapshot, always: boolean): SnapshotChunk {
    const { title, url } = this.baseline ?? {};
    if (this.#isAfterSave && !always && !this.#hasGaps && url === snapshot.url) return this.change(snapshot);
    const text = foldSnapshot(snapshot.text);
    const { kind } = this.#advance(snapshot, text).change;
    const same = kind === 'unchanged' && title === snapshot.title && url === snapshot.url;
    return same && !always && text === this.#lastWhole
      ? { kind: 'unchanged', text: UNCHANGED, from: snapshot }
      : { kind: 'full', text, from: snapshot };
  }

  /** Moves the baseline on. `earlier` are the texts of the site that the model may have read before. */
  #advance(snapshot: Snapshot, text: string): { change: SnapshotChunk; earlier: string[] } {
    this.latest = snapshot;
    if (this.#isHolding) return { change: { kind: 'unchanged', text: UNCHANGED, from: snapshot }, earlier: [] };
    this.#isAfterSave = false;
    const { document, url = '' } = this.baseline ?? {};
    const isUpdate = snapshot.document === document;
    // A page that was loaded again is told by its change. If there is none, `<unchanged>` would hide that it was loaded.
    if (!isUpdate && (snapshot.url !== url || text === this.#pages[0])) this.#differ.reset();
    const isSameSite = parseUrl(url)?.origin === parseUrl(snapshot.url)?.origin;
    const earlier = isUpdate ? this.#pages : this.#pages.slice(0, isSameSite ? 1 : 0);
    const change = this.#differ.diff(text);
    const hasLostMuch = change.kind === 'full' || /^-… /m.test(change.text);
    this.#pages = [text, ...(isUpdate ? earlier.slice(hasLostMuch ? 0 : 1) : [])].slice(0, REMEMBERED_PAGES);
    this.baseline = snapshot;
    return { change: { ...change, from: snapshot, isUpdate }, earlier };
  }

  #abridged(chunk: SnapshotChunk, earlier: string[]): SnapshotChunk {
    const isDiff = chunk.kind === 'diff';
    if (earlier.length === 0 || (isDiff && !/^\+ .*\n\+ .*\n\+ /m.test(chunk.text))) return chunk;
    const abridger = new Abridger(earlier, (line) => this.#shownLines.has(line));
    return { ...chunk, ...(isDiff ? abridger.diff(chunk.text) : abridger.page(chunk.text)) };
  }

  #narrowed({ kind, from, isUpdate }: SnapshotChunk, query: string): SnapshotChunk {
    this.#hasGaps ||= kind !== 'unchanged';
    // The steps were taken to show the model their rows, and have not.
    this.#deliveries = this.#deliveries.filter(({ isHeld, refs }) => !isHeld || refs !== 'all');
    const { text, matches } = querySnapshot(from.text, query, true);
    return { kind: 'part', text, from, isUpdate, ...(query && { matches }) };
  }

  /** The page from where its URL points, if a result of `room` characters from the top would not get that far. */
  fromTarget(from: Snapshot, room: number): SnapshotChunk | undefined {
    if (this.#query !== undefined || !from.targetLine || from.text.length <= room) return undefined;
    const offset = from.text.split('\n', from.targetLine).join('\n').length + 1;
    if (offset < room * REACHED_SHARE || offset >= from.text.length) return undefined;
    return { kind: 'part', text: from.text, from, resumed: { id: ++this.#passages, offset } };
  }

  /** Continues the reading that was cut, not a fresh one, so that no line is missed or repeated. */
  resume(cursor: string, document: number): SnapshotChunk {
    const [, id = Number.NaN, offset = 0] = /^c(\d+)-(\d+)$/.exec(cursor.trim())?.map(Number) ?? [];
    const chunk = this.#unfinished.get(id);
    if (chunk?.from.document !== document || offset >= chunk.text.length) {
      throw new ToolFailure('stale_cursor', 'That cursor is unknown or has expired. Call read_page without a cursor.');
    }
    // A cursor that was made up may point into the middle of a character.
    return {
      ...chunk,
      kind: 'part',
      omitted: undefined,
      matches: undefined,
      isUpdate: false,
      resumed: { id, offset: offset && head(chunk.text, offset).length },
    };
  }

  /** Cuts the chunk to `room` characters, and records what the model gets to see. `unabridged` is for programs. */
  deliver(chunk: SnapshotChunk, room: number): { text: string; unabridged: string; outline?: string; cursor?: string } {
    const { text, rest } = cutPart(chunk.text, chunk.resumed?.offset ?? 0, room);
    const unabridged = chunk.omitted?.length ? restoreOmitted(text, chunk.omitted) : text;
    if (chunk.kind === 'full') {
      this.#lastWhole = rest ? undefined : unabridged;
      this.#hasGaps = false;
    }
    this.recordSighting(chunk.from.serial, rest || chunk.kind === 'part' || this.#hasGaps ? refsIn(unabridged) : 'all');
    this.#noteShown(chunk, unabridged);
    if (!rest) return { text, unabridged };

    const id = chunk.resumed?.id ?? ++this.#passages;
    this.#unfinished.set(id, chunk);
    this.#unfinished.delete(this.#passages - REMEMBERED_PASSAGES);
    return { text, unabridged, outline: rest.outline, cursor: `c${id}-${rest.offset}` };
  }

  #noteShown({ kind, isUpdate }: SnapshotChunk, text: string): void {
    if ((kind === 'full' && !isUpdate) || this.#shownLines.size > REMEMBERED_LINES) this.#shownLines.clear();
    for (const line of text.split('\n')) {
      if (kind !== 'diff') this.#shownLines.add(line);
      else if (line.startsWith('+ ')) this.#shownLines.add(line.slice(2));
    }
  }

  recordSighting(serial: number, refs: Set<number> | 'all'): void {
    const delivery = { serial, at: performance.now(), refs, isHeld: this.#isHolding };
    // Of many steps only the last counts, and they must not push out what the model planned them by.
    const kept = this.#deliveries.filter((each) => !(each.isHeld && each.refs === 'all' && refs === 'all'));
    this.#deliveries = [...kept.slice(-REMEMBERED_DELIVERIES), delivery];
  }

  sightingOf(ref: number, calledAt: number): Sighting {
    const showing = this.#deliveries.filter(({ refs }) => refs === 'all' || refs.has(ref));
    const latest = showing.at(-1)?.serial ?? 0;
    return { latest, whenCalled: showing.findLast(({ at }) => at <= calledAt)?.serial ?? latest };
  }

  /** The model's context no longer holds earlier results. */
  forget(): void {
    this.#differ.reset();
    this.baseline = undefined;
    this.#pages = [];
    this.#shownLines.clear();
    this.#lastWhole = undefined;
  }

  /** What was read under the old rules must not be handed out under the new ones. */
  dropCursors(): void {
    this.#unfinished.clear();
  }
}

function withoutQuery(url = ''): string {
  return url.replace(/\?[^#]*/g, '');
}
