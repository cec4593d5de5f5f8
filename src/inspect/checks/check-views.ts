import { findDevice } from '../../browser/emulation/devices.js';
import { type ColorScheme, emulationOf } from '../../browser/emulation/emulation.js';
import { withViews } from '../../browser/emulation/temporary-views.js';
import { type IsolatedWorld, undefinedIfGone } from '../../browser/frames/isolated-world.js';
import type { Target } from '../../browser/input/targets.js';
import { capture } from '../../browser/read/capture.js';
import { finishLoading } from '../../browser/screenshot/screenshot.js';
import type { Operation } from '../../browser/tab/operation.js';
import { count } from '../../common/text.js';
import { parseUrl } from '../../common/url.js';
import type { Problem } from '../../page/checks/protocol.js';
import { findBreakpoints } from './breakpoints.js';
import { type Finding, type FoldedProblem, fold, keyOf, toFindings, worstFirst } from './findings.js';
import { findAccessibilityProblems, findProblems } from './page-checks.js';

const MAX_FINDINGS = 20;
/** So that a pale theme's many pairs of colours leave room for the rest. */
const MAX_PER_KIND = 8;
const BUDGET = { maxElements: 20_000, maxMs: 3000 };
const MAX_AXE_ELEMENTS = 6000;
const MAX_BREAKPOINTS = 8;
const MAX_FRAMES = 5;
const MIN_FRAME_SIDE = 50;
/** For the source lines of one view's findings. */
const SOURCES_MS = 3000;

export interface CheckOptions {
  devices?: string[];
  colorSchemes?: ColorScheme[];
  /** Also check on both sides of each width at which the page's media queries change. */
  breakpoints?: boolean;
  /** Finds the element to check. It is asked in each view, since a page may draw another for it. */
  findRoot?(): Promise<Target>;
}

export interface Verdict {
  findings: Finding[];
  omitted: number;
  views: string[];
  /** Our own words on what was not checked, and on what else the model should know. */
  gaps: string[];
  notes: string[];
}

/** Checks the page on each device in each colour scheme, and leaves it as it was. */
export async function checkViews(
  operation: Operation,
  { devices = [], colorSchemes = [], breakpoints, findRoot }: CheckOptions,
): Promise<Verdict> {
  // An unknown name is refused before anything is changed.
  await Promise.all(devices.map(findDevice));
  const checker = new Checker(operation);
  const widths = breakpoints ? await checker.widthsAroundBreakpoints() : [];
  const screens = [
    ...orCurrent(devices).map((device) => ({ device, width: undefined })),
    ...widths.map((width) => ({ device: 'desktop', width })),
  ];
  await withViews(operation, async (show) => {
    for (const { device, width } of screens) {
      for (const [at, colorScheme] of orCurrent(colorSchemes).entries()) {
        await show({ device, width, colorScheme });
        const root = await findRoot?.();
        const runsAxe = at === 0 && (width === undefined || width === widths[0]);
        await operation.inMain((main) =>
          checker.checkView(main, { name: width ? `${width} px` : device, root, runsAxe }),
        );
      }
    }
  });
  return checker.verdict();
}

function orCurrent<Choice>(choices: Choice[]): (Choice | undefined)[] {
  return choices.length > 0 ? [...new Set(choices)] : [undefined];
}

interface ViewOptions {
  name: string | undefined;
  root: Target | undefined;
  /** What axe finds does not depend on colours, so it runs once for each device, and at the narrowest breakpoint. */
  runsAxe: boolean;
}

/** Gathers the findings of several views, and of the frames in each. */
class Checker {
  readonly #operation: Operation;
  readonly #found = new Map<string, { problem: Problem; finding: Finding | undefined }>();
  readonly #views: string[] = [];
  readonly #gaps = new Set<string>();
  readonly #notes = new Set<string>();
  readonly #axeProblems = new Map<IsolatedWorld, Problem[]>();

  constructor(operation: Operation) {
    this.#operation = operation;
  }

  async widthsAroundBreakpoints(): Promise<number[]> {
    const all = await findBreakpoints(this.#operation);
    if (all.length === 0) this.#notes.add("The page's style sheets have no breakpoints.");
    if (all.length > MAX_BREAKPOINTS) {
      this.#gaps.add(`These breakpoints were not tried: ${all.slice(MAX_BREAKPOINTS).join(', ')} px.`);
    }
    return [...new Set(all.slice(0, MAX_BREAKPOINTS).flatMap((width) => [width - 1, width]))];
  }

  async checkView(main: IsolatedWorld, options: ViewOptions): Promise<void> {
    const operation = this.#operation;
    if (!(await finishLoading(operation, main))) this.#gaps.add('The page is still loading.');
    // Reading the page discovers its frames, and the protected values to redact.
    await capture(operation);
    const { viewport, isDark } = await operation.call(main, 'measure');
    const screen =
      options.name ?? emulationOf(operation.tab).screen.device?.name ?? `${viewport.width}×${viewport.height}`;
    const view = `${screen} ${isDark ? 'dark' : 'light'}`;
    if (!this.#views.includes(view)) this.#views.push(view);
    await this.#checkDocument(options.root?.world ?? main, view, options);
    if (options.root) return;
    // Another site's frame is not the author's to fix.
    const isOwn = ({ url }: IsolatedWorld): boolean =>
      url.startsWith('about:') || parseUrl(url)?.origin === parseUrl(main.url)?.origin;
    const { children } = (await operation.link()).worlds;
    const checked = children.filter(isOwn).slice(0, MAX_FRAMES);
    let skipped = 0;
    for (const frame of children) {
      const check = async (): Promise<void> => {
        const { width, height } = (await operation.call(frame, 'measure')).viewport;
        if (Math.min(width, height) < MIN_FRAME_SIDE) return;
        if (checked.includes(frame)) await this.#checkDocument(frame, view, options);
        else skipped++;
      };
      await check().catch(undefinedIfGone);
    }
    if (skipped > 0)
      this.#gaps.add(`Not checked: ${count(skipped, 'frame')}, of another origin or past the first ${MAX_FRAMES}.`);
  }

  async #checkDocument(world: IsolatedWorld, view: string, { root, runsAxe }: ViewOptions): Promise<void> {
    const operation = this.#operation;
    const request = { ...BUDGET, root: root?.handle };
    const { problems, stopped, hasViewportTag } = await findProblems(operation, world, request);
    if (stopped)
      this.#gaps.add(
        `The page is large: the check stopped after ${stopped.checked} of ${stopped.total} elements. Give a ref to check a part.`,
      );
    if (!hasViewportTag && !world.owner && emulationOf(operation.tab).screen.device?.hasTouch) {
      this.#notes.add('The page has no viewport meta tag, so a real phone or tablet shows it zoomed out.');
    }
    if (runsAxe) {
      const found = await findAccessibilityProblems(operation, world, { ...request, maxElements: MAX_AXE_ELEMENTS });
      if (!found)
        this.#gaps.add(
          `Accessibility was not checked: there are over ${MAX_AXE_ELEMENTS} elements. Give a ref to check a part.`,
        );
      this.#axeProblems.set(world, found ?? []);
    }
    await this.#record(world, view, fold([...problems, ...(this.#axeProblems.get(world) ?? [])]));
  }

  /** Elements are named now, since the next view may not have them. */
  async #record(world: IsolatedWorld, view: string, problems: FoldedProblem[]): Promise<void> {
    const unseen = problems.filter((problem) => !this.#found.has(keyOf(problem)));
    const shown = capped(unseen, (problem) => problem);
    const findings = await toFindings(this.#operation, world, shown, performance.now() + SOURCES_MS);
    for (const problem of unseen)
      this.#found.set(keyOf(problem), { problem, finding: findings[shown.indexOf(problem)] });
    for (const problem of problems) {
      const finding = this.#found.get(keyOf(problem))?.finding;
      if (finding && !finding.views.includes(view)) finding.views.push(view);
    }
  }

  verdict(): Verdict {
    const named = [...this.#found.values()]
      .filter(({ finding }) => finding)
      .sort((a, b) => worstFirst(a.problem, b.problem));
    const findings = capped(named, ({ problem }) => problem).flatMap(({ finding }) => finding ?? []);
    const omitted = this.#found.size - findings.length;
    return { findings, omitted, views: this.#views, gaps: [...this.#gaps], notes: [...this.#notes] };
  }
}

function capped<Item>(ranked: Item[], problemOf: (item: Item) => Problem): Item[] {
  const kinds = ranked.map((item) => problemOf(item).kind);
  const hasRoom = (_: Item, at: number): boolean =>
    kinds.slice(0, at).filter((kind) => kind === kinds[at]).length < MAX_PER_KIND;
  return ranked.filter(hasRoom).slice(0, MAX_FINDINGS);
}
