import { parseUrl } from '../common/url.js';
import type { Recording } from './recorded-call.js';

/**
 * A recording together with what other users did in the same app, in the order in which it all happened. A test of
 * what one user sees of another's work needs both.
 */
export function withOtherUsers(own: Recording, all: Recording[]): Recording {
  const others = all.filter(
    (other) => other !== own && (other.identity ?? own.identity) !== undefined && appOf(other) === appOf(own),
  );
  if (others.length === 0) return own;
  const recordings = [own, ...others];
  const timed = recordings.flatMap(({ entries, times }) =>
    entries.map((entry, at) => ({ entry, time: times[at] ?? 0 })),
  );
  return {
    ...own,
    entries: timed.sort((a, b) => a.time - b.time).map(({ entry }) => entry),
    previewOrigins: new Set(recordings.flatMap(({ previewOrigins }) => [...previewOrigins])),
    dropped: recordings.reduce((sum, { dropped }) => sum + dropped, 0),
    others,
  };
}

/** Nothing for a tab that the agent did not open, whose start no test could repeat. */
function appOf({ entries: [first], pageId }: Recording): string {
  return (first?.kind === 'call' && parseUrl(first.trace.url ?? '')?.origin) || pageId;
}
