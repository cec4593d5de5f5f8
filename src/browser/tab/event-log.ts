import { LRUCache } from 'lru-cache';
import { clip, count } from '../../common/text.js';
import { inertLine } from '../../snapshot/escape.js';
import type { LoggedMessage } from '../collectors/console-log.js';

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
  /** Where a download came from. */
  url?: string;
  /** The `id` under which `read_network` has the request, or the last of its repeats. */
  requestId?: string;
}

export type NewEvent = Omit<PageEvent, 'count'> & {
  /** Whether it gives way first when there are too many. */
  minor?: boolean;
  /** It is about a picture or a font, which no action asks for by itself. */
  isDecoration?: boolean;
  /** Whether the text is one line that is already inert, and whose refs are ours. */
  isEscaped?: boolean;
  /** The console message behind it, whose stack can be traced to the source before the event is shown. */
  message?: LoggedMessage;
};

/** Each rank is capped apart, so a flood of warnings pushes out no error, and no error an exception or a download. */
const RANK = { minor: 0, problem: 1, exception: 2, notice: 3 };
const KEPT_PER_RANK = 50;
const TOLD = { max: 500, maxSize: 200_000, sizeCalculation: (_: unknown, text: string): number => text.length + 1 };
const SHOWN = 15;
/** Cut only after redaction, or half a secret would get through. */
const KEPT_CHARS = 50_000;
const SHOWN_CHARS = { line: 500, event: 4000 };
const SHOWN_LINES = { first: 3, last: 5, marked: 8, enclosing: 6, stack: 8, preview: 60 };
const STACK_LINE = /^(?:at .*(?::\d|\))|… \d+ frames? in )/;
/** A line that a diff or a code frame points at, as in React's hydration error. */
const MARKED_LINE = /^[-+>] {2,}\S|^> *\d+ \|/;

/** Where an event last came up. */
interface Occurrence {
  pageUrl: string;
  document: number;
}

/** How a tab stands as an event happens, or as a result is made. */
export interface PageMoment extends Occurrence {
  /** Whether its document has had input, which may be what caused the event. */
  hasHadInput: boolean;
}

interface LoggedEvent extends Occurrence {
  event: PageEvent;
  rank: number;
  /** What a result does with it if an earlier one has told it. An exception, and what an action causes, are always news. */
  ifTold: 'tell' | 'count' | 'omit';
  /** When it last happened, by `performance.now()`. */
  at: number;
  isEscaped?: boolean;
  /** Until it has been traced. */
  message?: LoggedMessage;
}

interface Filters {
  redact(text: string): string;
  mayShow(url: string): boolean;
}

/** Events waiting for the next result: each delivered once, repeats folded, their number capped. */
export class EventLog {
  readonly #entries = new Map<string, LoggedEvent>();
  /** The problems that results have told, by their text. */
  readonly #told = new LRUCache<string, Occurrence>(TOLD);
  readonly #now: () => PageMoment;
  #dropped = 0;

  constructor(now: () => PageMoment) {
    this.#now = now;
  }

  add({ minor, isDecoration, isEscaped, message, ...event }: NewEvent): void {
    const { pageUrl, document, hasHadInput } = this.#now();
    const text = clip(event.text, KEPT_CHARS);
    const known = this.#entries.get(text);
    const rank = minor ? RANK.minor : rankOf(event.kind);
    const at = performance.now();
    const isNews = rank > RANK.problem || (hasHadInput && !isDecoration);
    const ifTold = isNews ? 'tell' : minor || isDecoration || event.kind === 'blocked' ? 'omit' : 'count';
    if (known) {
      Object.assign(known, { at, document }, isNews && { ifTold });
      Object.assign(known.event, { count: known.event.count + 1 }, event.requestId && { requestId: event.requestId });
    } else if (this.#isFull(rank)) this.#dropped++;
    else {
      this.#entries.set(text, {
        event: { ...event, text, count: 1 },
        rank,
        ifTold,
        pageUrl,
        document,
        at,
        isEscaped,
        message,
      });
    }
  }

  #isFull(rank: number): boolean {
    return [...this.#entries.values()].filter((entry) => entry.rank === rank).length >= KEPT_PER_RANK;
  }

  /** Whether a console message among the events that would be shown is still to be traced. */
  get hasUntraced(): boolean {
    return byRank([...this.#entries.values()]).some(({ message }) => message);
  }

  /** Rewrites, once each, the console messages among the events that would be shown. */
  async trace(rewrite: (message: LoggedMessage) => Promise<string>): Promise<void> {
    const tracing = byRank([...this.#entries.values()]).map(async (entry) => {
      const { message } = entry;
      entry.message = undefined;
      if (message) entry.event.text = await rewrite(message);
    });
    await Promise.all(tracing);
  }

  /** Forgets errors and failed requests, for when the code that caused them has been replaced. */
  dropProblems(): void {
    for (const [text, { rank }] of this.#entries) if (rank < RANK.notice) this.#entries.delete(text);
    this.#dropped = 0;
  }

  /** Takes back a notice that no longer holds, if no result has told it yet. */
  withdraw(text: string): void {
    this.#entries.delete(text);
  }

  clear(): void {
    this.#told.clear();
    this.#empty();
  }

  #empty(): void {
    this.#entries.clear();
    this.#dropped = 0;
  }

  /** The most important of the events that happened after a time. They stay in the log. */
  since(time: number, { redact, mayShow }: Filters): PageEvent[] {
    const entries = [...this.#entries.values()].filter(({ at, pageUrl }) => at >= time && mayShow(pageUrl));
    return byRank(entries).map(({ event }) => ({ ...event, text: clip(redact(event.text), SHOWN_CHARS.event) }));
  }

  /** Empties the log into at most `room` characters of lines. The highest ranks get the room, and exceptions lead. */
  take(room: number, filters: Filters): { events: PageEvent[]; lines: string[] } {
    const all = [...this.#entries].filter(([, { pageUrl }]) => filters.mayShow(pageUrl));
    const repeats = new Set(
      all.flatMap(([text, entry]) => (entry.ifTold !== 'tell' && this.#told.has(text) ? entry : [])),
    );
    const entries = all.map(([, entry]) => entry).filter((entry) => !repeats.has(entry));
    const chosen = new Map<LoggedEvent, string>();
    let left = room;
    for (const entry of byRank(entries)) {
      if (left < 60) break;
      const { text: whole, kind } = entry.event;
      const redacted = filters.redact(whole);
      const short = entry.isEscaped ? clip(redacted, SHOWN_CHARS.line) : shorten(redacted, kind);
      const text = clip(short, left - 25);
      chosen.set(entry, text);
      left -= text.length + 25;
    }
    const events = entries
      .toSorted((a, b) => Number(b.rank === RANK.exception) - Number(a.rank === RANK.exception))
      .flatMap((entry) => {
        const text = chosen.get(entry);
        return text === undefined ? [] : { ...entry.event, text };
      });
    const omitted = this.#dropped + entries.length - events.length;
    for (const [text, entry] of all) {
      const isTold = entry.rank <= RANK.problem && (chosen.has(entry) || repeats.has(entry));
      if (isTold) this.#told.set(text, { pageUrl: entry.pageUrl, document: entry.document });
    }
    this.#forgetFixedProblems();
    this.#empty();
    const lines = events.map(lineOf);
    // Without this line, an error that is still there after a save would look fixed.
    const again = [...repeats].filter(({ ifTold }) => ifTold === 'count').length;
    if (again > 0) lines.push(`! ${count(again, 'error')} that ${again > 1 ? 'were' : 'was'} told before came again`);
    return { events, lines: omitted > 0 ? [...lines, `! and ${count(omitted, 'more event')}`] : lines };
  }

  /** A problem that a later load of the same page did not have is news if it comes back. */
  #forgetFixedProblems(): void {
    const { pageUrl, document } = this.#now();
    for (const [text, last] of [...this.#told]) {
      if (last.pageUrl === pageUrl && last.document < document) this.#told.delete(text);
    }
  }
}

function lineOf({ text, count, requestId }: PageEvent): string {
  return `! ${text.replace(/$/m, (requestId ? ` [${requestId}]` : '') + (count > 1 ? ` (×${count})` : ''))}`;
}

function rankOf(kind: PageEvent['kind']): number {
  return kind === 'exception' ? RANK.exception : /console|request|blocked/.test(kind) ? RANK.problem : RANK.notice;
}

function byRank(entries: LoggedEvent[]): LoggedEvent[] {
  return entries.toSorted((a, b) => b.rank - a.rank).slice(0, SHOWN);
}

/** Every line of an event starts with `!`, so none can pass for a line of the page. */
function shorten(text: string, kind: PageEvent['kind']): string {
  const lines = text.split('\n').filter((line) => line.trim());
  const kept = kind === 'preview' ? new Set([...lines.keys()].slice(0, SHOWN_LINES.preview)) : tellingLines(lines);
  const shown = lines.flatMap((line, at) =>
    kept.has(at) ? clip(inertLine(line), SHOWN_CHARS.line) : kept.has(at - 1) ? '…' : [],
  );
  return clip(shown.join('\n!   '), SHOWN_CHARS.event);
}

/** Of a long message: its start, the lines that it marks with those that enclose them, its end, and the top of its stack. */
function tellingLines(lines: string[]): Set<number> {
  const where = (test: (line: string) => boolean): number[] => lines.flatMap((line, at) => (test(line) ? at : []));
  const isFrame = (line: string): boolean => STACK_LINE.test(line.trim());
  const message = where((line) => !isFrame(line));
  const marked = where((line) => MARKED_LINE.test(line)).slice(0, SHOWN_LINES.marked);
  return new Set([
    ...message.slice(0, SHOWN_LINES.first),
    ...(marked.length > 0 ? [...enclosingLines(lines, marked[0] ?? 0), ...marked] : message.slice(-SHOWN_LINES.last)),
    ...where(isFrame).slice(0, SHOWN_LINES.stack),
  ]);
}

/** The nearest lines above that are each indented less than the one before, as the parents of a node in a tree are. */
function enclosingLines(lines: string[], from: number): number[] {
  const indentOf = (at: number): number => lines[at]?.search(/[^-+>\s]/) ?? 0;
  const found = [from];
  for (let at = from - 1; at >= 0 && found.length <= SHOWN_LINES.enclosing; at--) {
    if (indentOf(at) < indentOf(found.at(-1) ?? from) && indentOf(at) > 0) found.push(at);
  }
  return found;
}
