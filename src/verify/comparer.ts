import type { AppRunner } from './app-runner.js';
import { type Baseline, learnBaseline } from './compare/baseline.js';
import { type Difference, differencesBetween, idOf } from './compare/differences.js';
import { contentOf } from './compare/local-baselines.js';
import type { Answer, Scenario } from './flows/flow.js';
import { lostFields } from './replay/body-facts.js';
import type { Replay } from './replay/replay.js';
import { isCoveredBy, type ServedRead, servedContent } from './replay/served-content.js';
import { appKey } from './routes.js';

const MAX_RUNS = 3;

/** How one scenario came out. */
interface Comparison {
  differences: Difference[];
  /** Absent if the server's answers showed that no replay was needed. */
  run?: Replay;
  heldBack: number;
  /** Whether some differences were put down to the server's data. */
  hasOtherData?: boolean;
}

interface CompareOptions {
  /** Whether the agent has written to the app since the baseline. */
  mayHaveOtherData: boolean;
  /** The differences that have come twice in this call, in any scenario, by `idOf`. */
  confirmed: Map<string, Difference>;
}

/** What is remembered of a scenario's last run in this session. */
interface LastRun {
  reads: ServedRead[] | undefined;
  heldBack: number;
  /** If it passed: the `takenAt` of its baseline, and the `servedContent` of its reads. */
  passed?: { takenAt: number | undefined; content: string };
}

/** Takes baselines, and compares replays with them. A difference counts only if it comes twice. */
export class Comparer {
  readonly #lastRuns = new Map<string, LastRun>();
  /** The server's data as each baseline saw it. It may hold tokens, so it is never written down. */
  readonly #data = new Map<string, Answer[]>();

  /** The first answer that the agent got to each read, which a server that keeps its data in memory gives again after a restart. */
  readonly #firstAnswers = new Map<string, string | undefined>();

  noteRecording(answers: Answer[]): void {
    for (const { request, body, isRead } of answers)
      if (isRead && !this.#firstAnswers.has(request)) this.#firstAnswers.set(request, body);
  }

  /** `first` is a run that has been made already. */
  async learn(runner: AppRunner, scenario: Scenario, first?: Replay): Promise<[Baseline, Replay]> {
    const { signal } = runner;
    const one = first ?? (await runner.replay(scenario, { depth: 'all' }));
    const before = one.reads && (await servedContent(one.reads, signal));
    const other = await runner.replay(scenario, { depth: 'all' });
    const baseline = await learnBaseline(scenario, [one, other]);
    this.#data.set(keyOf(scenario), other.answers);
    await this.#remember(scenario, other, signal, { baseline, reads: one.reads, content: before });
    return [baseline, other];
  }

  /** Whether the server answers all that the scenario reads as it did when that last passed. */
  async isKnownToPass(scenario: Scenario, baseline: Baseline, signal: AbortSignal): Promise<boolean> {
    const { reads, passed } = this.#lastRuns.get(keyOf(scenario)) ?? {};
    if (!reads || !passed || passed.takenAt !== baseline.takenAt) return false;
    return passed.content === (await servedContent(reads, signal));
  }

  async compare(
    runner: AppRunner,
    given: Scenario,
    baseline: Baseline,
    { mayHaveOtherData, confirmed }: CompareOptions,
  ): Promise<Comparison> {
    const { signal } = runner;
    const scenario = { ...given, time: baseline.time };
    const { reads, passed, heldBack = 0 } = this.#lastRuns.get(keyOf(scenario)) ?? {};
    const content = reads && (await servedContent(reads, signal));
    if (content && content === passed?.content && passed.takenAt === baseline.takenAt)
      return { differences: [], heldBack };
    const first = await runner.replay(scenario, { depth: 'all' });
    const suspected = await differencesBetween(baseline, first);
    await this.#remember(scenario, first, signal, suspected.length === 0 ? { baseline, reads, content } : undefined);
    if (suspected.length === 0) return { differences: [], run: first, heldBack: first.heldBack };

    const suspect = { run: first, differences: suspected };
    const { differences, run } = await confirm(runner, scenario, baseline, suspect, confirmed);
    const answers = this.#data.get(keyOf(scenario)) ?? [];
    const hasFirstData = this.#hasFirstData(run.answers, answers);
    if (!answers.some(({ isRead }) => isRead) || differences.length === 0 || !(mayHaveOtherData || hasFirstData))
      return { differences, run, heldBack: run.heldBack };
    const withOldData = await runner.replay(
      { ...scenario, answers: withBaselineData(scenario, answers), readsAreRecorded: true },
      { depth: 'all', traced: layoutFacts(differences) },
    );
    const ofCode = [
      ...differences.filter((each) => isCausedByServerCode(each, run, hasFirstData)),
      ...(await differencesBetween(baseline, withOldData)).filter(({ kind }) => kind !== 'requests'),
    ];
    return { differences: ofCode, run, heldBack: run.heldBack, hasOtherData: true };
  }

  /** Whether the answers that differ from the baseline's are all ones that the unchanged code once gave. */
  #hasFirstData(now: Answer[], before: Answer[]): boolean {
    const changed = now.filter(
      ({ request, body, isRead }) => isRead && !before.some((each) => each.request === request && each.body === body),
    );
    return changed.length > 0 && changed.every(({ request, body }) => this.#firstAnswers.get(request) === body);
  }

  /** A pass is remembered only if the server answered alike before the run and after it. */
  async #remember(
    scenario: Scenario,
    { reads, heldBack }: Replay,
    signal: AbortSignal,
    before?: { baseline: Baseline; reads: ServedRead[] | undefined; content: string | undefined },
  ): Promise<void> {
    const isSteady =
      reads &&
      before?.reads &&
      isCoveredBy(reads, before.reads) &&
      before.content === (await servedContent(before.reads, signal));
    const last: LastRun =
      isSteady && before.content
        ? { reads: before.reads, heldBack, passed: { takenAt: before.baseline.takenAt, content: before.content } }
        : { reads, heldBack };
    this.#lastRuns.set(keyOf(scenario), last);
  }
}

/** The baseline of a flow is written into its steps, and is no part of what is replayed. */
function keyOf(scenario: Scenario): string {
  const steps = scenario.steps.map(({ caused: _caused, ...step }) => step);
  return [scenario.kind, appKey(scenario.app), scenario.name, contentOf({ ...scenario, steps })].join();
}

interface ComparedRun {
  run: Replay;
  differences: Difference[];
}

/** Keeps the differences that come again. One that came by chance may have hidden others, which then get a third run. */
async function confirm(
  runner: AppRunner,
  scenario: Scenario,
  baseline: Baseline,
  first: ComparedRun,
  confirmed: CompareOptions['confirmed'],
): Promise<ComparedRun> {
  if (first.differences.every((each) => confirmed.has(idOf(each)))) {
    // Only the run that confirmed a fault of layout has traced it.
    const withSource = (each: Difference): Difference =>
      each.kind === 'layout' ? { ...each, lines: confirmed.get(idOf(each))?.lines ?? each.lines } : each;
    return { run: first.run, differences: first.differences.map(withSource) };
  }
  const seen = [...first.differences];
  for (let runs = 2; ; runs++) {
    const run = await runner.replay(scenario, { depth: 'all', traced: layoutFacts(seen) });
    const found = await differencesBetween(baseline, run);
    const differences = found.filter((each) =>
      seen.some((other) => other.step === each.step && idOf(other) === idOf(each)),
    );
    for (const each of differences) confirmed.set(idOf(each), each);
    if (differences.length === found.length || runs === MAX_RUNS) return { run, differences };
    seen.push(...found);
  }
}

/** Whether the server's code explains a difference, and its data cannot. An answer's fields may differ by data alone. */
function isCausedByServerCode({ kind, lines }: Difference, run: Replay, hasFirstData: boolean): boolean {
  if (kind === 'errors') return lines[0]?.startsWith('request') === true;
  if (kind !== 'requests') return false;
  if (!lines.every((line) => / (?:answers|has lost) /.test(line))) return true;
  const removed = lines.flatMap((line) => (line[0] === '-' ? line.slice(2) : []));
  const present = run.steps.flatMap(({ facts }) => facts.requests);
  return !hasFirstData && lostFields(removed, present).length > 0;
}

function layoutFacts(differences: Difference[]): Set<string> {
  return new Set(differences.flatMap(({ kind, key }) => (kind === 'layout' ? key : [])));
}

/** The answers that the baseline got before its first write, followed by the flow's own recording. */
function withBaselineData({ answers }: Scenario, served: Answer[]): Answer[] {
  const firstWrite = served.findIndex(({ isRead }) => !isRead);
  return [...(firstWrite < 0 ? served : served.slice(0, firstWrite)), ...answers];
}
