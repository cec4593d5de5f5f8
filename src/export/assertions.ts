import { holdsMark } from '../common/redaction-constants.js';
import { parseUrl } from '../common/url.js';
import type { ExpectedText, FoundText, Outcome, Write } from './recorded-call.js';
import { checkedLocator, regexText, stringLiteral } from './source-text.js';
import { isStable, textMatcher, urlMatcher } from './varying-text.js';

const MAX_SHOWN = 2;
const MAX_ECHOED = 6;
/** Fewer may be a toast that ran out. This many are a list that shrank, which the next locator may count on. */
export const MANY_GONE = 3;

/** Web-first assertions on what a call changed, as expressions to await. `entered` is all that the agent has typed. */
export function assertionsFor(outcome: Outcome, page: string, entered: string[]): string[] {
  const { url, previousUrl, unshownWords = [], order } = outcome;
  const usable = (texts: FoundText[]): FoundText[] =>
    texts.filter(({ text, frame }) => !holdsMark(text) && isUsable(frame));
  const echoed = usable(outcome.echoed).slice(0, MAX_ECHOED);
  const hasOwnEffect = echoed.length > 0 || order !== undefined || outcome.writes.length > 0;
  const { shown, gone } = withoutCounts(outcome, hasOwnEffect, entered);
  const [place, earlierPlace] = [url, previousUrl].map((each = '') => {
    const parsed = /^https?:/.test(each) && !holdsMark(each) && parseUrl(each);
    return parsed && urlMatcher(parsed, entered, unshownWords);
  });
  // One that was true before the step could not fail.
  const ofUrl = place && place !== earlierPlace ? [`expect(${page}).toHaveURL(${place})`] : [];
  // What changed only in the part that varies, as a clock does, was showing before.
  const earlier = new Set(gone.map(({ text }) => textMatcher(text, entered)));
  const stable = shown.filter(({ text }) => isStable(text, entered));
  const isImplied = ({ text }: FoundText, by: FoundText[]): boolean =>
    by.some((other) => other.text !== text && other.text.includes(text));
  const news = usable(shown)
    .filter(
      (found) =>
        !isImplied(found, stable) && !earlier.has(textMatcher(found.text, entered)) && textMatcher(found.text, entered),
    )
    .slice(0, MAX_SHOWN);
  const ofText = [
    ...echoed
      .filter((found) => found.atLeast || !isImplied(found, news))
      .map((found) => visibleText(page, found, stringLiteral(found.text), false)),
    ...news.map((found) =>
      visibleText(page, found, textMatcher(found.text, entered) ?? '', !isStable(found.text, entered)),
    ),
  ];
  const went = usable(gone).filter(({ text }) => isStable(text, entered));
  const ofGone = (ofText.length === 0 && !order) || went.length >= MANY_GONE ? went.slice(0, 1) : [];
  const neighbours = order?.texts.filter((text) => isStable(text, entered)) ?? [];
  const ofOrder =
    order && neighbours.length > 1 && isUsable(order.frame)
      ? [`expect(${page}.${order.frame}locator('body')).toHaveText(/${neighbours.map(spacedPattern).join('[^]*')}/)`]
      : [];
  const ofFields = usable(outcome.served).map((found) => servedValue(page, found));
  return [...ofUrl, ...ofOrder, ...ofText, ...ofFields, ...ofGone.map((found) => hiddenText(page, found))];
}

/** The arguments of `expectWrite`, if the request can be told again. */
export function writeArguments({ method, url, fields }: Write, entered: string[]): string | undefined {
  const parsed = parseUrl(url);
  if (!parsed || holdsMark(url)) return undefined;
  const sources = Object.entries(fields).map(([name, value]) => {
    const key = /^[a-z]\w*$/i.test(name) ? name : `[${stringLiteral(name)}]`;
    return `${key}: ${typeof value === 'string' ? stringLiteral(value) : `expect.stringContaining(${stringLiteral(value.part)})`}`;
  });
  return [
    stringLiteral(method),
    urlMatcher(parsed, entered, []),
    ...(sources.length > 0 ? [`{ ${sources.join(', ')} }`] : []),
  ].join(', ');
}

/** A count depends on the data that a run starts with, so it is asserted only where the step did nothing else. */
function withoutCounts(outcome: Outcome, hasOwnEffect: boolean, entered: string[]): Pick<Outcome, 'shown' | 'gone'> {
  const shapeOf = ({ text }: FoundText): string => text.replace(/\d+/g, '0').replace(/s\b/g, '');
  const holdsCount = ({ text }: FoundText): boolean =>
    /(?<![\w$€£₽.,:#/-])\d{1,2}(?![\w.,:/-])/.test(entered.reduce((rest, each) => rest.replace(each, ''), text));
  const without = (texts: FoundText[], others: FoundText[]): FoundText[] =>
    texts.filter(
      (one) => !others.some((other) => shapeOf(other) === shapeOf(one)) && !(hasOwnEffect && holdsCount(one)),
    );
  const [shown, gone] = [without(outcome.shown, outcome.gone), without(outcome.gone, outcome.shown)];
  return hasOwnEffect || shown.length + gone.length > 0 ? { shown, gone } : outcome;
}

/** For text that the agent expected, wherever it was found. */
export function expectationFor(text: string, place: ExpectedText, page: string): string | undefined {
  if (!isUsable(place.frame)) return undefined;
  const [scope, literal] = [`${page}.${place.frame}`, stringLiteral(text)];
  const values = `${scope}locator('input,textarea').evaluateAll((all) => all.map((one) => (one as HTMLInputElement).value).join())`;
  return {
    element: `expect(${scope}getByText(${literal}).filter({ visible: true }).first()).toBeVisible()`,
    body: `expect(${scope}locator('body')).toContainText(${literal}, { ignoreCase: true, useInnerText: true })`,
    label: `expect(${scope}getByLabel(${literal}).filter({ visible: true }).first()).toBeVisible()`,
    value: `expect.poll(() => ${values}).toMatch(/${regexText(text)}/i)`,
  }[place.in];
}

function visibleText(
  page: string,
  { frame, isRepeated, atLeast }: FoundText,
  matcher: string,
  mayRepeat: boolean,
): string {
  const which = atLeast ? `nth(${atLeast - 1})` : 'first()';
  const one = isRepeated || mayRepeat ? `.filter({ visible: true }).${which}` : '';
  return `expect(${page}.${frame}getByText(${matcher})${one}).toBeVisible()`;
}

/** The page that was sent has the text as a field's `value` too, but not as its `defaultValue`. */
function servedValue(page: string, { text, frame }: FoundText): string {
  const values = `all.map((one) => (one as HTMLInputElement).defaultValue.replace(/\\s+/g, ' ').trim())`;
  const read = `${page}.${frame}locator('input,textarea').evaluateAll((all) => ${values}).catch(() => [])`;
  return `expect.poll(() => ${read}).toContain(${stringLiteral(text)})`;
}

/** `toBeHidden` would fail at once while several elements still hold the text. */
function hiddenText(page: string, { text, frame }: FoundText): string {
  return `expect(${page}.${frame}getByText(${stringLiteral(text)}).filter({ visible: true })).toHaveCount(0)`;
}

function spacedPattern(text: string): string {
  return regexText(text).replaceAll(' ', '\\s+');
}

/** A frame's locator quotes the page, like any other. */
function isUsable(frame: string): boolean {
  return frame === '' || checkedLocator(frame.slice(0, -1)) === frame.slice(0, -1);
}
