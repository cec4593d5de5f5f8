import { clip, count } from '../../common/text.js';
import { inertLine } from '../../snapshot/escape.js';

/** Something that happened on a page between two results. */
export interface PageEvent {
  kind: 'console' | 'exception' | 'request' | 'blocked' | 'download' | 'tab' | 'message' | 'preview';
  text: string;
  /** How many times it happened. */
  count: number;
  /** The tab that opened or closed. */
  pageId?: string;
  /** Where a download was saved. */
  path?: string;
}

export type NewEvent = Omit<PageEvent, 'count'> & {
  /** Whether it gives way first when there are too many. */
  minor?: boolean;
};

/** Each of the three ranks keeps this many, so a flood of warnings pushes out no error, and no error a download. */
const KEPT_PER_RANK = 50;
const SHOWN = 15;
/** Cut only after redaction, or half a secret would get through. */
const KEPT_CHARS = 50_000;
const SHOWN_CHARS = { line: 500, event: 4000 };
const SHOWN_LINES = { event: 6, preview: 60 };

interface LoggedEvent extends PageEvent {
  rank: number;
  /** The address of the page when it happened. */
  origin: string;
}

/** Events waiting for the next result: each delivered once, repeats folded, their number capped. */
export class EventLog {
  readonly #entries = new Map<string, LoggedEvent>();
  readonly #kept = [0, 0, 0];
  #dropped = 0;

  add({ minor, ...event }: NewEvent, origin: string): void {
    const text = clip(event.text, KEPT_CHARS);
    const known = this.#entries.get(text);
    const rank = minor ? 0 : /console|exception|request|blocked/.test(event.kind) ? 1 : 2;
    const kept = this.#kept[rank] ?? 0;
    if (known) known.count++;
    else if (kept >= KEPT_PER_RANK) this.#dropped++;
    else {
      this.#kept[rank] = kept + 1;
      this.#entries.set(text, { ...event, text, count: 1, rank, origin });
    }
  }

  /** Forgets errors and failed requests, for when the code that caused them has been replaced. */
  dropProblems(): void {
    for (const [text, { rank }] of this.#entries) if (rank < 2) this.#entries.delete(text);
    this.#kept.fill(0, 0, 2);
    this.#dropped = 0;
  }

  clear(): void {
    this.#entries.clear();
    this.#kept.fill(0);
    this.#dropped = 0;
  }

  /** Empties the log into at most `room` characters of lines, the weightiest events first in line for the room. */
  take(
    room: number,
    filters: { redact(text: string): string; mayShow(url: string): boolean },
  ): { events: PageEvent[]; lines: string[] } {
    const entries = [...this.#entries.values()].filter(({ origin }) => filters.mayShow(origin));
    const chosen = new Map<LoggedEvent, string>();
    let left = room;
    for (const entry of entries.toSorted((a, b) => b.rank - a.rank).slice(0, SHOWN)) {
      if (left < 60) break;
      const text = clip(shorten(filters.redact(entry.text), entry.kind === 'preview'), left - 15);
      chosen.set(entry, text);
      left -= text.length + 15;
    }
    const events = entries.flatMap((entry) => {
      const { rank: _rank, origin: _origin, ...event } = entry;
      const text = chosen.get(entry);
      return text === undefined ? [] : { ...event, text };
    });
    const omitted = this.#dropped + entries.length - events.length;
    this.clear();
    const lines = events.map(({ text, count }) => `! ${text.replace(/$/m, count > 1 ? ` (×${count})` : '')}`);
    return { events, lines: omitted > 0 ? [...lines, `! and ${count(omitted, 'more event')}`] : lines };
  }
}

/** Every line of an event starts with `!`, so none can pass for a line of the page. */
function shorten(text: string, isLog: boolean): string {
  const lines = text.split('\n').map(inertLine).filter(Boolean);
  const most = isLog ? SHOWN_LINES.preview : SHOWN_LINES.event;
  const shown = lines.slice(0, most).map((line) => clip(line, SHOWN_CHARS.line));
  return clip(shown.join('\n!   ') + (lines.length > most ? ' …' : ''), SHOWN_CHARS.event);
}
