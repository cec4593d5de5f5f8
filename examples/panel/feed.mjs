// What the agent and the person have said, each message with the calls that began after it.
import { summarizeActivity } from 'tabwarden';

export function createFeed(onChange) {
  const entries = [];
  const say = (text, kind = 'message') => {
    entries.push({ text, kind, calls: new Map() });
    onChange();
  };
  return {
    say,
    /** A call stays under the message where it began, whatever has been said since. */
    note(event) {
      if (entries.length === 0) say('');
      const entry =
        entries.findLast(({ calls }) => calls.has(event.id)) ??
        entries.findLast(({ kind }) => kind === 'message') ??
        entries.at(-1);
      entry.calls.set(event.id, event);
      onChange();
    },
    list: () =>
      entries.map(({ text, kind, calls }) => ({
        ...{ text, kind, summary: summarizeActivity(calls.values()) },
        calls: [...calls.values()].map(({ label, status, code, durationMs }) => ({ label, status, code, durationMs })),
      })),
  };
}
