import { parseUrl } from '../../common/url.js';
import { MAX_TIMER_MS } from '../../common/waiting.js';
import { type Natives, URL_PARTS } from '../shared/protocol.js';

/** The helpers of one run, and a function that stops its timers. */
export function createNatives(onTimer: (id: number) => void): { natives: Natives; stopTimers(): void } {
  const timers = new Map<number, NodeJS.Timeout>();
  const natives: Natives = {
    startTimer(id, ms) {
      natives.stopTimer(id);
      const fire = (): void => {
        timers.delete(id);
        onTimer(id);
      };
      timers.set(id, setTimeout(fire, Math.min(Math.max(ms, 0), MAX_TIMER_MS)));
    },
    stopTimer(id) {
      clearTimeout(timers.get(id));
      timers.delete(id);
    },
    parseUrl(input, base, change) {
      const url = parseUrl(input, base ?? undefined);
      if (!url) return null;
      if (change && URL_PARTS.some((part) => part === change[0])) Reflect.set(url, change[0], change[1]);
      return Object.fromEntries(URL_PARTS.map((part) => [part, url[part]]));
    },
    parseQuery: (query) => [...new URLSearchParams(query)],
    formatQuery: (pairs) => new URLSearchParams(pairs).toString(),
    transcode: (text, from, to) => Buffer.from(String(text), from as BufferEncoding).toString(to as BufferEncoding),
  };
  return { natives, stopTimers: () => timers.forEach(clearTimeout) };
}
