import { capture } from '../../browser/read/capture.js';
import { formatElement } from '../../browser/read/element-names.js';
import { overlap } from '../../browser/screenshot/boxes.js';
import { takePng } from '../../browser/screenshot/image.js';
import { masked } from '../../browser/screenshot/masked.js';
import { finishLoading } from '../../browser/screenshot/screenshot.js';
import type { Operation } from '../../browser/tab/operation.js';
import { REDACTED, TAGGED_MARK } from '../../common/redaction-constants.js';
import { firstLine } from '../../common/text.js';
import { ignore } from '../../common/waiting.js';
import { describe, fold, toFindings } from '../../inspect/checks/findings.js';
import { findProblems } from '../../inspect/checks/page-checks.js';
import { traceEvents } from '../../inspect/trace-message.js';
import type { Box } from '../../page/protocol.js';
import { parentsOf } from '../../snapshot/lines.js';
import { withoutRefs } from '../flows/controls.js';
import { type Facts, factsOf } from '../flows/flow.js';
import { isLocalUrl, LOCAL_ORIGIN } from '../flows/requests.js';
import { shapeFacts } from './body-facts.js';
import { type PageSurvey, survey } from './page-scripts.js';

const MAX_TEXTS = 2000;
const MAX_PICTURE_HEIGHT = 4000;
const LAYOUT_BUDGET = { maxElements: 20_000, maxMs: 3000 };
const MAX_LAYOUT_FINDINGS = 40;
const NO_VIEWPORT = 'the page has no viewport meta tag, so a real phone shows it zoomed out';
const SOURCES_MS = 3000;

/** What depends on the machine, and so is never written into a flow's file. */
export interface Appearance extends Pick<PageSurvey, 'texts' | 'moving' | 'layoutShift'> {
  png: string;
  /** The part of the page that the picture shows. */
  area: Box;
  /** The longest time for which a script held the main thread. */
  blockedMs: number;
}

/** A page as a step has left it. */
export interface Observation {
  facts: Facts;
  /** For some facts, a fuller line with the place in the source. */
  details: Record<string, string>;
  /** In a baseline, facts that came in only one of its runs. */
  unsteady?: string[];
  appearance?: Appearance;
}

export interface ObserveOptions {
  /** `errors` takes no picture and checks no layout. */
  depth: 'errors' | 'all';
  /** The layout findings to trace to their lines. */
  traced?: Set<string>;
  isWholePage: boolean;
  /** When the step began, by `performance.now()`. */
  since: number;
  /** The page's lines after the step before. */
  earlierLines: Set<string>;
  /** The failures and errors that the step's own result has taken from the tab. */
  reported: { kind: string; text: string }[];
  network: Pick<Facts, 'requests' | 'sockets'>;
}

export async function observe(
  operation: Operation,
  options: ObserveOptions,
): Promise<Observation & Pick<PageSurvey, 'links'>> {
  const { tab } = operation;
  const { redactor } = tab.environment;
  const portable = (text: string): string => portableText(redactor.text(text));
  const [snapshot, page, cookies] = await Promise.all([
    capture(operation, { urls: true }),
    operation.step(() => tab.page.evaluate(survey, options.depth === 'errors' ? 0 : MAX_TEXTS).catch(ignore)),
    tab.page.context().cookies(),
  ]);
  const details: Observation['details'] = {};
  const detailed = (fact: string, detail: string): string => {
    details[portable(fact)] = portable(detail);
    return fact;
  };
  const { layout = [], appearance } =
    page && options.depth !== 'errors' ? await observeAppearance(operation, page, options) : {};
  await traceEvents(tab, operation.signal);
  const events = [...options.reported, ...tab.events.since(options.since, { redact: portable, mayShow: () => true })];
  const found: Facts = {
    ...options.network,
    errors: events.filter(isAppsError).map(({ text }) => detailed(firstLine(text), withPlace(text))),
    url: [snapshot.url, `title ${JSON.stringify(snapshot.title)}`],
    text: withoutOldMessages(portable(snapshot.text).split('\n').filter(Boolean), options.earlierLines),
    storage: [...cookies.map(({ name }) => `cookie ${name}`), ...(page?.storage ?? []).flatMap(storedFacts)].sort(),
    layout: layout.map(([fact, detail]) => detailed(fact, detail)),
  };
  const facts = factsOf((kind) => (kind === 'text' ? found.text : found[kind].map(portable)));
  for (const kind of ['errors', 'layout'] as const) facts[kind] = [...new Set(facts[kind])].sort();
  const links = (page?.links ?? []).map(({ url, label }) => ({ url: redactor.text(url), label: redactor.text(label) }));
  return { facts, details, appearance, links };
}

/** Without what differs from one session, server or build to the next. */
export function portableText(text: string): string {
  return withoutRefs(text)
    .replace(LOCAL_ORIGIN, '')
    .replace(TAGGED_MARK, REDACTED)
    .replace(/[?&]t=\d{13}\b/g, '');
}

/** A stored value may be a token or a time, so only its fields and their types are compared. */
function storedFacts([key, value]: [string, string]): string[] {
  return [key, ...(/^[[{]/.test(value) ? shapeFacts(value) : []).map((field) => `${key} holds ${field}`)];
}

function isAppsError({ kind, text }: { kind: string; text: string }): boolean {
  if (kind === 'request') return isLocalUrl(/https?:\S+/.exec(text)?.[0] ?? 'http://localhost');
  return kind === 'exception' || (kind === 'console' && text.startsWith('console error'));
}

function withPlace(text: string): string {
  const place = /^[!\s]*at (?:[^|\n]*?\()?([^()\s]+?:\d+)(?::\d+)?\)?(?: |$)/m.exec(text)?.[1];
  return place ? `${firstLine(text)} (${place})` : firstLine(text);
}

/** A toast disappears on a timer, so it counts only in the step that showed it. */
function withoutOldMessages(lines: string[], earlierLines: Set<string>): string[] {
  const parents = parentsOf(lines);
  const isMessage = (at: number): boolean =>
    at >= 0 && (/^\s*(?:alert|status)(?:$| ")/.test(lines[at] ?? '') || isMessage(parents[at] ?? -1));
  const kept = lines.filter((line, at) => !isMessage(at) || !earlierLines.has(line));
  earlierLines.clear();
  for (const line of lines) earlierLines.add(line);
  return kept;
}

function observeAppearance(
  operation: Operation,
  { texts, moving, layoutShift, hasViewportTag }: PageSurvey,
  { traced, isWholePage, since }: ObserveOptions,
): Promise<{ layout?: [fact: string, detail: string][]; appearance?: Appearance }> {
  return operation.inMain(async (main) => {
    const isLoaded = await finishLoading(operation, main);
    const { problems } = await findProblems(operation, main, LAYOUT_BUDGET);
    const sourcesUntil = performance.now() + SOURCES_MS;
    // The emulated phone ignores a missing viewport tag, so the layout checks would not show it.
    const layout: [string, string][] = hasViewportTag ? [] : [[NO_VIEWPORT, NO_VIEWPORT]];
    for (const problem of fold(problems).slice(0, MAX_LAYOUT_FINDINGS)) {
      // The element's text is compared as text, and a change of it is no new fault of layout.
      const fact = `${problem.kind}: ${formatElement(operation.tab, problem.element).replace(/ ".*/s, '')}`;
      const [found] = traced?.has(fact) ? await toFindings(operation, main, [problem], sourcesUntil) : [];
      const message = describe(operation.tab, problem);
      layout.push([fact, found?.source ? `${message} (${found.source})` : message]);
    }
    const scripts = await operation.call(main, 'longScripts', performance.now() - since, 0);
    const { viewport, page } = await operation.call(main, 'measure');
    const area = isWholePage && isLoaded ? overlap(page, { ...page, height: MAX_PICTURE_HEIGHT }) : viewport;
    const png = await masked(operation, main, true, () => takePng(operation, { main, area, viewport, isLoaded }));
    const blockedMs = Math.max(0, ...scripts.map(({ duration }) => duration));
    const { redactor } = operation.tab.environment;
    return {
      layout,
      appearance: {
        png,
        area,
        moving,
        layoutShift,
        blockedMs,
        texts: texts.map((each) => ({ ...each, text: redactor.text(each.text) })),
      },
    };
  });
}
