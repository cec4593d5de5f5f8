import type { AppRunner } from './app-runner.js';
import { type Baseline, learnBaseline } from './compare/baseline.js';
import { type Difference, differencesBetween } from './compare/differences.js';
import { contentOf } from './compare/local-baselines.js';
import type { Answer, Scenario } from './flows/flow.js';
import type { Replay } from './replay/replay.js';
import type { ServedRead } from './replay/replay-network.js';
import { isCoveredBy, servedContent } from './replay/served-content.js';
import { appKey } from './routes.js';

/** How one scenario came out. */
export interface Comparison {
  differences: Difference[];
  /** Absent if the server's answers showed that no replay was needed. */
  run?: Replay;
  heldBack: number;
  /** Whether some differences were put down to the server's data. */
  hasOtherData?: boolean;
}

/** What is remembered of a scenario's last run in this session. */
interface LastRun {
  reads: ServedRead[] | undefined;
  heldBack: number;
  /** If it passed: against which baseline, and with what from the server. */
  passed?: { baseline: number | undefined; content: string };
}

/** Takes baselines, and compares replays with them. A difference counts only if it comes twice. */
export class Comparer {
  readonly #lastRuns = new Map<string, LastRun>();
  /** The server's data as each baseline saw it. It may hold tokens, so it is never written down. */
  readonly #data = new Map<string, Answer[]>();

  /** `first` is a run that has been made already. */
  async learn(runner: AppRunner, scenario: Scenario, signal: AbortSignal, first?: Replay): Promise<[Baseline, Replay]> {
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
    return Boolean(
      reads &&
        passed &&
        passed.baseline === baseline.takenAt &&
        passed.content === (await servedContent(reads, signal)),
    );
  }

  /** With `mayHaveOtherData`, the agent has written to the app since the baseline. */
  async compare(
    runner: AppRunner,
    given: Scenario,
    baseline: Baseline,
    { signal, mayHaveOtherData }: { signal: AbortSignal; mayHaveOtherData: boolean },
  ): Promise<Comparison> {
    const scenario = { ...given, time: baseline.time };
    const { reads, passed, heldBack = 0 } = this.#lastRuns.get(keyOf(scenario)) ?? {};
    const content = reads && (await servedContent(reads, signal));
    if (content && content === passed?.content && passed.baseline === baseline.takenAt)
      return { differences: [], heldBack };
    const first = await runner.replay(scenario, { depth: 'all' });
    const suspected = await differencesBetween(baseline, first);
    await this.#remember(scenario, first, signal, suspected.length === 0 ? { baseline, reads, content } : undefined);
    if (suspected.length === 0) return { differences: [], run: first, heldBack: first.heldBack };

    const run = await runner.replay(scenario, { depth: 'sources' });
    const differences = alsoIn(suspected, await differencesBetween(baseline, run));
    const answers = mayHaveOtherData && differences.length > 0 ? this.#data.get(keyOf(scenario)) : undefined;
    if (!answers?.some(({ isRead }) => isRead)) return { differences, run, heldBack: run.heldBack };
    const withOldData = await runner.replay(
      { ...scenario, answers: inPlaceOfReads(scenario, answers), readsAreRecorded: true },
      { depth: 'sources' },
    );
    // Only the live server can show what became of the requests themselves.
    const isOfRequests = ({ kind }: Difference): boolean => kind === 'requests';
    const ofCode = [
      ...differences.filter(
        (each) => isOfRequests(each) || (each.kind === 'errors' && each.lines[0]?.startsWith('request')),
      ),
      ...(await differencesBetween(baseline, withOldData)).filter((each) => !isOfRequests(each)),
    ];
    return { differences: ofCode, run, heldBack: run.heldBack, hasOtherData: true };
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
        ? { reads: before.reads, heldBack, passed: { baseline: before.baseline.takenAt, content: before.content } }
        : { reads, heldBack };
    this.#lastRuns.set(keyOf(scenario), last);
  }
}

/** The baseline of a flow is written into its steps, and is no part of what is replayed. */
function keyOf(scenario: Scenario): string {
  const steps = scenario.steps.map(({ caused: _caused, ...step }) => step);
  return [scenario.kind, appKey(scenario.app), scenario.name, contentOf({ ...scenario, steps })].join();
}

function alsoIn(first: Difference[], second: Difference[]): Difference[] {
  const keyOfOne = ({ step, kind, key }: Difference): string => `${step} ${kind} ${key}`;
  const keys = new Set(first.map(keyOfOne));
  return second.filter((each) => keys.has(keyOfOne(each)));
}

/** The flow's own recording, behind the data that its baseline was first given. */
function inPlaceOfReads({ answers }: Scenario, live: Answer[]): Answer[] {
  const firstWrite = live.findIndex(({ isRead }) => !isRead);
  return [...(firstWrite < 0 ? live : live.slice(0, firstWrite)), ...answers];
}
