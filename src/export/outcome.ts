import type { IsolatedWorld } from '../browser/frames/isolated-world.js';
import { frameLocatorOf } from '../browser/input/locator.js';
import type { ActionRecord } from '../browser/tab/action-record.js';
import { Operation } from '../browser/tab/operation.js';
import type { Tab } from '../browser/tab/tab.js';
import { timeoutSignal } from '../common/deadline.js';
import { oneLine } from '../common/text.js';
import { ignore, withTimeout } from '../common/waiting.js';
import type { ExpectedText, FoundText, Outcome } from './recorded-call.js';
import { writesOf } from './writes.js';

const MAX_CANDIDATES = 8;
const MAX_FRAMES = 8;
const MAX_ECHO = 80;

/** Has each document keep its text, for `outcomeOf` to compare with. Messages to a page keep their order. */
export function rememberText(operation: Operation): void {
  void inFrames(operation, (world) => world.call('rememberText'));
}

/** The result does not wait for this. It is answered before the next action, which is sent after it. */
export async function outcomeOf(operation: Operation, record: ActionRecord, entered: string[]): Promise<Outcome> {
  const { tab, trace } = operation;
  const url = record.url === record.previousUrl || record.dialog ? undefined : record.url;
  const pageText = tab.snapshots.latest?.text ?? '';
  const unshownWords = url
    ?.match(/(?<=\w\/)[a-z]{6,}(?=[/?#]|$)/gi)
    ?.filter((word) => !new RegExp(word, 'i').test(pageText));
  const writes = writesOf(operation, entered);
  // On a new page every text is new, so entered text counts there only if it has just been sent.
  const echoes = record.isNewDocument && writes.length === 0 ? [] : echoCandidates(entered);
  const echoesInput = (text: string): number => Number(echoes.some((each) => text.includes(each)));
  const best = (texts: string[]): string[] =>
    texts.toSorted((a, b) => echoesInput(b) - echoesInput(a)).slice(0, MAX_CANDIDATES);
  const added = best(record.text.added);
  const removed = record.isNewDocument ? [] : best(record.text.removed);
  const texts = [...new Set([...echoes, ...added, ...removed])];
  const names = trace.inputs.flatMap((input) => (input.type === 'drag' ? input.names : []));
  const outcome: Outcome = {
    url,
    previousUrl: record.previousUrl,
    unshownWords,
    echoed: [],
    served: [],
    shown: [],
    gone: [],
    writes,
  };
  if (texts.length + names.length === 0 || record.dialog) return outcome;

  const found = await inFrames(operation, async (world) => {
    const [matches, order] = await world.callAll(['findTexts', texts], ['newPlaceOf', names]);
    const isTelling = order || matches.some(({ visible, earlier, isServed }) => visible + earlier > 0 || isServed);
    return { matches, order, frame: isTelling ? await frameLocatorOf(operation, world) : undefined };
  });
  for (const { matches, order, frame } of found) {
    if (frame === undefined) continue;
    if (order) outcome.order = { frame, texts: order };
    for (const [at, { total, visible, edited, passing, earlier, isServed }] of matches.entries()) {
      // While a list fades out, its option has the text too.
      const text: FoundText = { text: texts[at] ?? '', frame, isRepeated: total > 1 || !!trace.hasAnimated };
      if (isServed && record.isNewDocument && echoes.includes(text.text)) outcome.served.push(text);
      if (echoes.includes(text.text) && visible - edited - passing > earlier) {
        outcome.echoed.push(earlier > 0 ? { ...text, atLeast: earlier + 1 } : text);
      } else if (added.includes(text.text) && visible > passing) outcome.shown.push(text);
      // A snapshot has words of our own too, which never were on the page.
      else if (removed.includes(text.text) && visible === 0 && earlier > 0) outcome.gone.push(text);
    }
  }
  const byRank = (ranked: string[]) => (a: FoundText, b: FoundText) => ranked.indexOf(a.text) - ranked.indexOf(b.text);
  outcome.shown.sort(byRank(added));
  outcome.gone.sort(byRank(removed));
  return outcome;
}

/** There is no place for a text that only a snapshot has, such as the name of a state. */
export async function placeOfExpected(tab: Tab, text: string): Promise<ExpectedText | undefined> {
  const operation = new Operation(tab, { signal: timeoutSignal(tab.environment.limits.actionTimeoutMs) });
  const places = await inFrames(operation, async (world): Promise<ExpectedText | undefined> => {
    const [[match], loose] = await world.callAll(['findTexts', [oneLine(text)]], ['findLooseText', text]);
    const place = match?.visible ? 'element' : loose;
    const frame = place && (await frameLocatorOf(operation, world));
    return place && frame !== undefined ? { frame, in: place } : undefined;
  });
  operation.end();
  return places.find(Boolean);
}

function echoCandidates(entered: string[]): string[] {
  const lines = entered.map((text) => oneLine(text.trim().split('\n', 1)[0] ?? ''));
  const telling = lines.filter((line) => line.length > 2 && line.length <= MAX_ECHO && !/^(?:true|false)$/i.test(line));
  // Playwright finds a text in any letter case.
  return [...new Map(telling.map((line) => [line.toLowerCase(), line])).values()].slice(-MAX_CANDIDATES);
}

/** The answers of the documents that gave one in time, the top one first. */
async function inFrames<T>({ tab, limits }: Operation, ask: (world: IsolatedWorld) => Promise<T>): Promise<T[]> {
  const link = await tab.connection.link().catch(ignore);
  if (!link) return [];
  const children = link.worlds.children.filter(({ isLost, url }) => !isLost && tab.environment.mayShow(url));
  const answers = [link.worlds.main().then(ask), ...children.slice(0, MAX_FRAMES).map(ask)];
  const inTime = await Promise.all(
    answers.map((answer) => withTimeout(answer.catch(ignore), limits.actionTimeoutMs, ignore)),
  );
  return inTime.filter((answer) => answer !== undefined);
}
