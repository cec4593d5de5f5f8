import type { LoggedMessage } from '../browser/collectors/console-log.js';
import { labelOf } from '../browser/tab/page-events.js';
import type { Tab } from '../browser/tab/tab.js';
import { ignore, untilAborted, withTimeout } from '../common/waiting.js';
import { formatPlace, isOwn, type SourcePlace } from './sources/place.js';
import { type SourceResolver, withSources } from './sources/source-resolver.js';
import { framesIn, mapStack } from './stack.js';

/** What an ordinary result may spend on the places of its errors. A cold dev server builds its maps on request. */
const EVENT_TRACING_MS = 3000;
const EXPANSION_WAIT_MS = 1000;

export interface TracedMessage {
  /** With any stack in it mapped to the source. */
  text: string;
  /** The first place outside libraries at which it was thrown or logged. */
  place?: SourcePlace;
}

/** Kept, since places cannot be worked out again once the page has reloaded and the files have changed. */
const traced = new WeakMap<LoggedMessage, TracedMessage & { files: string[] }>();

export async function traceMessage(message: LoggedMessage, sources: SourceResolver): Promise<TracedMessage> {
  const known = traced.get(message);
  // A quoted file may have become a protected one.
  if (known && !known.files.some(sources.tab.environment.sources.isProtected)) return known;
  const { isException, callStack } = message;
  // A thrown string has no stack of its own.
  const lacksStack = isException && callStack !== '' && framesIn(message.text).length === 0;
  const { text, places } = await mapStack(
    lacksStack ? `${message.text}\n${callStack}` : message.text,
    sources,
    message,
  );
  const place = isException ? places.find(isOwn) : await callSiteOf(message, sources);
  const files = [...places, place].flatMap((each) => (each?.code ? each.file : []));
  if (!sources.isLate && sources.isEnabled) traced.set(message, { text, place, files });
  return { text, place };
}

/** Gives the errors that the tab's next result will show their places in the source. */
export async function traceEvents(tab: Tab, signal: AbortSignal): Promise<void> {
  await waitForExpansions(tab, signal);
  if (!tab.events.hasUntraced || tab.blocker) return;
  const { session } = await untilAborted(tab.connection.link(), signal);
  const tracing = withSources(tab, session, EVENT_TRACING_MS, (sources) =>
    tab.events.trace(async (message) => {
      const { text, place } = await traceMessage(message, sources);
      const showsPlace = place?.status === 'workspace' && !message.isException && framesIn(message.text).length === 0;
      return `${labelOf(message)} ${text}${showsPlace ? `\n    at ${formatPlace(place)}` : ''}`;
    }),
  );
  await untilAborted(tracing, signal);
}

export async function waitForExpansions({ logs }: Tab, signal: AbortSignal): Promise<void> {
  if (logs.expansions.size === 0) return;
  await untilAborted(withTimeout(Promise.all(logs.expansions), EXPANSION_WAIT_MS, ignore), signal);
}

async function callSiteOf(message: LoggedMessage, sources: SourceResolver): Promise<SourcePlace | undefined> {
  let first: SourcePlace | undefined;
  for (const frame of framesIn(message.callStack)) {
    const place = await sources.placeOf(frame, message);
    if (isOwn(place)) return place;
    first ??= place;
  }
  return first;
}
