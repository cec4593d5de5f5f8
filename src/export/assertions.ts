import { REDACTED } from '../common/redaction-constants.js';
import { parseUrl } from '../common/url.js';
import type { FoundText, Outcome } from './recorded-call.js';
import { stringLiteral } from './source-text.js';
import { isStable, textMatcher, urlMatcher } from './varying-text.js';

const MAX_SHOWN = 2;
/** Fewer may be a toast that ran out. This many are a list that shrank, which the next locator may count on. */
export const MANY_GONE = 3;

/** Web-first assertions on what a call changed, as expressions to await. `entered` is all that the agent has typed. */
export function assertionsFor(outcome: Outcome, page: string, entered: string[]): string[] {
  const { url, unshownWords = [] } = outcome;
  const { shown, gone } = withoutCounters(outcome);
  const usable = (texts: FoundText[]): FoundText[] => texts.filter(({ text }) => !text.includes(REDACTED));
  const parsed = url === undefined || url.includes(REDACTED) ? undefined : parseUrl(url);
  const ofUrl =
    parsed && /^https?:/.test(parsed.protocol)
      ? [`expect(${page}).toHaveURL(${urlMatcher(parsed, entered, unshownWords)})`]
      : [];
  // What changed only in the part that varies, as a clock does, was showing before.
  const earlier = new Set(gone.map(({ text }) => textMatcher(text, entered)));
  const ofShown = usable(shown).flatMap(({ text, isRepeated }) => {
    const matcher = textMatcher(text, entered);
    const isImplied = shown.some(
      (other) => other.text !== text && other.text.includes(text) && isStable(other.text, entered),
    );
    if (!matcher || earlier.has(matcher) || isImplied) return [];
    return visibleText(page, matcher, isRepeated || !isStable(text, entered));
  });
  const went = usable(gone).filter(({ text }) => isStable(text, entered));
  const ofGone = ofShown.length === 0 || went.length >= MANY_GONE ? went.slice(0, 1) : [];
  return [...ofUrl, ...ofShown.slice(0, MAX_SHOWN), ...ofGone.map(({ text }) => hiddenText(page, text))];
}

/** A count depends on the data that a run starts with, so it is asserted only where nothing else appeared. */
function withoutCounters(outcome: Outcome): Outcome {
  const shapeOf = ({ text }: FoundText): string => text.replace(/\d+/g, '0');
  const without = (texts: FoundText[], others: FoundText[]): FoundText[] =>
    texts.filter((one) => !others.some((other) => shapeOf(other) === shapeOf(one)));
  const shown = without(outcome.shown, outcome.gone);
  return shown.length > 0 ? { shown, gone: without(outcome.gone, outcome.shown) } : outcome;
}

/** For text that the agent expected. It may run across elements, so it is looked for in the page's text as a whole. */
export function expectationFor(text: string, page: string): string {
  return `expect(${page}.locator('body')).toContainText(${stringLiteral(text)}, { ignoreCase: true, useInnerText: true })`;
}

function visibleText(page: string, matcher: string, mayRepeat: boolean): string {
  return `expect(${page}.getByText(${matcher})${mayRepeat ? '.filter({ visible: true }).first()' : ''}).toBeVisible()`;
}

/** `toBeHidden` would fail at once while several elements still hold the text. */
function hiddenText(page: string, text: string): string {
  return `expect(${page}.getByText(${stringLiteral(text)}).filter({ visible: true })).toHaveCount(0)`;
}
