import { ToolFailure } from '../common/failure.js';
import { head } from '../common/text.js';
import { type SnapshotChange, SnapshotDiffer } from './differ.js';
import { UNCHANGED } from './escape.js';
import { foldSnapshot } from './fold.js';
import { refsIn } from './lines.js';
import { cutPart } from './paging.js';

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
  /** Set when a cursor resumes it. */
  resumed?: { id: number; offset: number };
}

const REMEMBERED_DELIVERIES = 40;
const REMEMBERED_PASSAGES = 4;
/** A target this far into a result has too little after it to be of use. */
const REACHED_SHARE = 0.8;

/** What the model has been shown of one page. */
export class SnapshotHistory {
  readonly #differ = new SnapshotDiffer();
  readonly #unfinished = new Map<number, SnapshotChunk>();
  #deliveries: { serial: number; at: number; refs: Set<number> | 'all' }[] = [];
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

  /** After an action: only the change. */
  change(snapshot: Snapshot): SnapshotChunk {
    return this.#advance(snapshot, foldSnapshot(snapshot.text));
  }

  /** For a read: the whole page, unless the model has exactly that and has been told of no change since. */
  whole(snapshot: Snapshot, always: boolean): SnapshotChunk {
    const { title, url } = this.baseline ?? {};
    const text = foldSnapshot(snapshot.text);
    const same = this.#advance(snapshot, text).kind === 'unchanged' && title === snapshot.title && url === snapshot.url;
    return same && !always && text === this.#lastWhole
      ? { kind: 'unchanged', text: UNCHANGED, from: snapshot }
      : { kind: 'full', text, from: snapshot };
  }

  #advance(snapshot: Snapshot, text: string): SnapshotChunk {
    this.latest = snapshot;
    if (this.#isHolding) return { kind: 'unchanged', text: UNCHANGED, from: snapshot };
    const isUpdate = snapshot.document === this.baseline?.document;
    if (!isUpdate) this.#differ.reset();
    this.baseline = snapshot;
    return { ...this.#differ.diff(text), from: snapshot, isUpdate };
  }

  /** The page from where its URL points, if a result of `room` characters from the top would not get that far. */
  fromTarget(from: Snapshot, room: number): SnapshotChunk | undefined {
    if (!from.targetLine || from.text.length <= room) return undefined;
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
    return { ...chunk, kind: 'part', resumed: { id, offset: offset && head(chunk.text, offset).length } };
  }

  /** Cuts the chunk to `room` characters, and records what the model gets to see. */
  deliver(chunk: SnapshotChunk, room: number): { text: string; outline?: string; cursor?: string } {
    const { text, rest } = cutPart(chunk.text, chunk.resumed?.offset ?? 0, room);
    const refs = rest || chunk.kind === 'part' ? refsIn(text) : 'all';
    this.recordSighting(chunk.from.serial, refs);
    if (chunk.kind === 'full') this.#lastWhole = rest ? undefined : text;
    if (!rest) return { text };

    const id = chunk.resumed?.id ?? ++this.#passages;
    this.#unfinished.set(id, chunk);
    this.#unfinished.delete(this.#passages - REMEMBERED_PASSAGES);
    return { text, outline: rest.outline, cursor: `c${id}-${rest.offset}` };
  }

  recordSighting(serial: number, refs: Set<number> | 'all'): void {
    this.#deliveries = [...this.#deliveries.slice(-REMEMBERED_DELIVERIES), { serial, at: performance.now(), refs }];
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
    this.#lastWhole = undefined;
  }

  /** What was read under the old rules must not be handed out under the new ones. */
  dropCursors(): void {
    this.#unfinished.clear();
  }
}
