import { type ConsoleLevel, isProblem, type LoggedMessage } from '../browser/collectors/console-log.js';
import type { Tab } from '../browser/tab/tab.js';
import { clip, count } from '../common/text.js';
import { untilAborted } from '../common/waiting.js';
import { inert, inertLine } from '../snapshot/escape.js';
import { lastFitting, matcherOf, parseCursor, roomFor, summaryOf, withDocumentMark } from './latest-entries.js';
import { formatPlace, type SourcePlace } from './sources/place.js';
import { withSources } from './sources/source-resolver.js';
import { traceMessage, waitForExpansions } from './trace-message.js';

const SEVERITY: Record<ConsoleLevel, number> = { debug: 0, log: 1, info: 1, warning: 2, error: 3 };
const SERVER_LEVELS: [ConsoleLevel, RegExp][] = [
  ['error', /(?<![\w/.-])(?:[a-z]*error|failed)(?![\w/-])|[✘⨯]/iu],
  ['warning', /\bwarn(?:ing)?\b|⚠/iu],
];

/** A console message, an uncaught exception, or a line of a dev server's output. */
export interface ConsoleEntry {
  /** For a server's line, as its words suggest. */
  level: ConsoleLevel;
  text: string;
  /** How many times in a row it was logged. */
  count: number;
  /** Where it was thrown or logged. */
  place?: SourcePlace;
}

/** What `read_console` found. */
export interface ConsoleData {
  /** Oldest first. */
  entries: ConsoleEntry[];
  /** How many older entries the buffer has let go. */
  dropped: number;
  /** Pass it with the same arguments for the entries before these. */
  cursor?: string;
  /** Pass it as `cursor` for the messages that come after these. */
  next?: string;
}

export interface ConsoleQuery {
  query?: string;
  level?: ConsoleLevel;
  cursor?: string;
}

export interface LogReport<Data> {
  text: string;
  content: string;
  data: Data;
}

export async function reportConsole(
  tab: Tab,
  query: ConsoleQuery,
  signal: AbortSignal,
): Promise<LogReport<ConsoleData>> {
  const { limits, mayShow, mayInspect } = tab.environment;
  const [, lastId, lastCount = 0] = /^a(\d+)-(\d+)$/.exec(query.cursor ?? '')?.map(Number) ?? [];
  const before = (lastId === undefined ? parseCursor(query.cursor, 'm') : undefined) ?? Number.POSITIVE_INFINITY;
  // What is secret depends on the site, and the tab may have left the one that logged it.
  const redact = (text: string, { pageUrl }: LoggedMessage): string => tab.environment.redactor.text(text, pageUrl);
  const matches = matcherOf(query.query);
  await waitForExpansions(tab, signal);
  const { entries: all, dropped } = tab.logs.console.read();
  const next = `a${all.at(-1)?.id ?? 0}-${all.at(-1)?.count ?? 0}`;
  // A repeat only raises the count of the last message.
  const entries = all
    .map((entry) => (entry.id === lastId ? { ...entry, count: entry.count - lastCount } : entry))
    .filter(({ id, count }) => id >= (lastId ?? 0) && count > 0);
  const visible = entries.filter((entry) => entry.id < before && passes(mayShow, entry) && reaches(entry.level, query));
  const allowed = visible.filter((entry) => isProblem(entry) || passes(mayInspect, entry));
  const found = allowed.filter(
    (entry) =>
      !query.query || matches(redact(`${labelOf(entry)} ${entry.text} ${entry.callStack.split('\n', 1)}`, entry)),
  );

  const room = roomFor(limits.resultChars);
  const { session } = await untilAborted(tab.connection.link(), signal);
  // A page that has crashed, or that a dialog has stopped, cannot list its scripts.
  const tracing = withSources(tab, session, tab.blocker ? 0 : limits.actionTimeoutMs, (sources) =>
    Promise.all(
      lastFitting(found, room, ({ text }) => text.length).map(async (message) => {
        const { text: whole, place } = await traceMessage(message, sources);
        const text = clip(redact(whole, message), room);
        const entry: ConsoleEntry = { level: message.level, text, count: message.count, ...(place && { place }) };
        return { ...message, entry, line: lineOf(labelOf(message), entry, message.isException) };
      }),
    ),
  );
  const rows = lastFitting(await untilAborted(tracing, signal), room, ({ line }) => line.length);
  const withheld = visible.length - allowed.length;
  return {
    text: [
      summaryOf('message', rows.length, found.length, dropped),
      ...(withheld > 0 ? [`The inspect policy hides ${count(withheld, 'message')} below the level of a warning.`] : []),
    ].join(' '),
    content: withDocumentMark(rows, tab.logs.document),
    data: {
      entries: rows.map(({ entry }) => entry),
      dropped,
      next,
      ...(rows.length < found.length && { cursor: `m${rows[0]?.id}` }),
    },
  };
}

export function reportServerOutput(
  { environment }: Tab,
  { lines, dropped }: { lines: readonly { text: string; process?: string | undefined }[]; dropped: number },
  query: ConsoleQuery,
): LogReport<ConsoleData> {
  const before = parseCursor(query.cursor, 's') ?? Number.POSITIVE_INFINITY;
  const matches = matcherOf(query.query);
  let level: ConsoleLevel = 'log';
  const all = lines.map(({ text: line, process }, at) => {
    // An indented line, such as a frame of a stack, belongs to the one before it.
    const continues = /^\s+at |^\s{2,}|^>?\s*\d+ \|/.test(line);
    level = SERVER_LEVELS.find(([, words]) => words.test(line))?.[0] ?? (continues ? level : 'log');
    return { id: dropped + at, level, text: environment.redactor.text(process ? `[${process}] ${line}` : line) };
  });
  const found = all.filter(({ id, level, text }) => id < before && reaches(level, query) && matches(text));
  const rows = lastFitting(found, roomFor(environment.limits.resultChars), ({ text }) => text.length);
  return {
    text: summaryOf('line', rows.length, found.length, dropped),
    content: rows.map(({ text }) => inert(text)).join('\n'),
    data: {
      entries: rows.map(({ level, text }) => ({ level, text, count: 1 })),
      dropped,
      ...(rows.length < found.length && { cursor: `s${rows[0]?.id}` }),
    },
  };
}

function reaches(level: ConsoleLevel, query: ConsoleQuery): boolean {
  return SEVERITY[level] >= SEVERITY[query.level ?? 'debug'];
}

/** Asked at each reading, since the rules may have changed. A frame with no host is judged by its page. */
function passes(rule: (url: string) => boolean, { pageUrl, frameUrl }: LoggedMessage): boolean {
  return rule(pageUrl) && (!/^https?:/.test(frameUrl) || rule(frameUrl));
}

function labelOf({ isException, level }: LoggedMessage): string {
  return isException ? 'uncaught' : `${level}:`;
}

/** Later lines are indented, so that none can pass for another message. */
function lineOf(label: string, { text, count, place }: ConsoleEntry, hasOwnStack: boolean): string {
  const [first = '', ...rest] = text.split(/\r\n|[\n\r\u0085\u2028\u2029]/).map(inert);
  const where = place && !hasOwnStack ? ` (at ${inertLine(formatPlace(place))})` : '';
  const later = rest.filter((line) => line.trim()).map((line) => `  ${line}`);
  return [`${label} ${first}${count > 1 ? ` (×${count})` : ''}${where}`, ...later].join('\n');
}
