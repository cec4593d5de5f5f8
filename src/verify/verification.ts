import { count } from '../common/text.js';
import type { AppRunner } from './app-runner.js';
import type { Baseline } from './compare/baseline.js';
import type { Difference } from './compare/differences.js';
import type { Comparer } from './comparer.js';
import { findingsOf, type Outcome, obviousFaults } from './findings.js';
import type { Scenario } from './flows/flow.js';
import { isSignInPage } from './flows/requests.js';
import type { KnownScenarios } from './known-scenarios.js';
import type { Replay } from './replay/replay.js';
import { appKey, type RouteQueue } from './routes.js';
import type { Checked, History, VerifyData } from './types.js';

export interface VerificationParts {
  progress(line: string): void;
  history: History;
  known: KnownScenarios;
  comparer: Comparer;
  runner: AppRunner;
  /** Runs the commit that is the baseline, in place of the saved one. */
  base?: { name: string; runner: AppRunner; comparer: Comparer };
  /** `all` makes the present the baseline. `refresh` compares nothing, and only takes those that are missing or have old data. */
  accepts: 'none' | 'all' | 'refresh';
}

/** One pass over flows and routes. */
export class Verification {
  readonly outcomes: Outcome[] = [];
  readonly #parts: VerificationParts;
  readonly #notes = new Set<string>();
  readonly #confirmed = new Map<string, Difference>();
  #begun = 0;

  constructor(parts: VerificationParts) {
    this.#parts = parts;
  }

  async run(flows: Scenario[], routes: RouteQueue[], followsLinks: boolean): Promise<VerifyData> {
    const { runner, known, base } = this.#parts;
    const total = (): number => routes.reduce((sum, queue) => sum + queue.scenarios.length, flows.length);
    await runner.each(flows, (flow) => this.#visit(flow, total()));
    for (const queue of routes.filter((each) => each.scenarios.length > 0)) {
      // A reset for another app may have ended a sign-in.
      runner.forgetSignIns();
      for (let done = 0; done < queue.scenarios.length; ) {
        const level = queue.scenarios.slice(done);
        done += level.length;
        await runner.each(level, (route) => this.#visit(route, total()));
        if (followsLinks) await this.#followLinks(queue, level);
      }
      if (queue.unsafe.size > 0)
        this.#notes.add(`${count(queue.unsafe.size, 'link')} that may sign out or change data`);
      if (queue.pastLimit.size > 0) this.#notes.add(`${count(queue.pastLimit.size, 'route')} past the limit`);
    }
    const order = [...flows, ...routes.flatMap((queue) => queue.scenarios)];
    this.outcomes.sort((a, b) => order.indexOf(a.scenario) - order.indexOf(b.scenario));
    if (!base)
      await known.rememberRoutes(this.outcomes.flatMap(({ scenario, baseline }) => (baseline ? scenario : [])));
    const findings = findingsOf(this.outcomes);
    const checked = (kind: Scenario['kind']): Checked[] =>
      this.outcomes.flatMap(({ scenario, status }) => (scenario.kind === kind ? { name: scenario.name, status } : []));
    return {
      changed: findings.length > 0,
      findings,
      flows: checked('flow'),
      routes: checked('route'),
      notCovered: [...this.#notes],
    };
  }

  /** No replay runs meanwhile, since a link with a side effect would change what it sees. A redirect is stored, and never loaded again. */
  async #followLinks(queue: RouteQueue, routes: Scenario[]): Promise<void> {
    const { runner, known } = this.#parts;
    const outcomes = routes.flatMap((route) => this.outcomes.find(({ scenario }) => scenario === route) ?? []);
    const links = outcomes.flatMap(({ baseline, run }) => [...(baseline?.links ?? []), ...(run?.links ?? [])]);
    const [route] = outcomes.flatMap(({ scenario, status }) => (status === 'not covered' ? [] : scenario));
    const { origin } = new URL(await runner.urlOf(queue.app));
    const redirects = await known.local.redirects();
    const before = redirects.size;
    await queue.addLinks(links, origin, async (path) => {
      const key = `${appKey(queue.app)} ${path}`;
      const location = redirects.get(key) ?? (route && (await runner.redirectOf(route, path)));
      if (location !== undefined && !isSignInPage(location)) redirects.set(key, location);
      return location;
    });
    if (redirects.size === before) return;
    runner.forgetSignIns();
    await known.local.writeRedirects(redirects);
  }

  async #visit(scenario: Scenario, total: number): Promise<void> {
    this.#parts.progress(`${++this.#begun} of ${total}: ${scenario.name}`);
    this.outcomes.push(await this.#check(scenario));
  }

  async #check(scenario: Scenario): Promise<Outcome> {
    const { runner, comparer, accepts } = this.#parts;
    if (!(await runner.maySignIn(scenario))) {
      this.#notes.add('what needs a sign-in, since sending that was not approved');
      return { scenario, status: 'not covered', differences: [] };
    }
    // This restarts a server that runs old code, which must come before anything is asked of it.
    await runner.urlOf(scenario.app);
    const baseline = await this.#baselineOf(scenario);
    if (!baseline) return this.#takeFirstBaseline(scenario);
    const { hasWritten, hasSaved } = this.#changesSince(baseline, scenario);
    const hasOnlyOtherData = hasWritten && !hasSaved && !runner.sendsWrites;
    if (accepts === 'refresh' && !hasOnlyOtherData)
      return { scenario, status: 'not covered', differences: [], baseline };

    const options = { mayHaveOtherData: hasWritten && hasSaved, confirmed: this.#confirmed };
    const { differences, run, heldBack, hasOtherData } = await comparer.compare(runner, scenario, baseline, options);
    this.#noteLimits(scenario, baseline, heldBack);
    const outcome = { scenario, baseline, run, differences };
    const accept = (): Promise<void> => this.#accept({ ...scenario, time: baseline.time }, run);
    if (differences.length === 0) {
      if (hasOtherData) this.#notes.add("values in the server's data, which your writes or a restart have changed");
      const lacksPictures = accepts === 'all' && baseline.takenAt === undefined;
      if (lacksPictures) await accept();
      return { ...outcome, status: baseline.failure ? 'not covered' : 'unchanged' };
    }
    if (hasOnlyOtherData && run && obviousFaults(run).length <= obviousFaults(baseline).length) {
      await accept();
      this.#notes.add(
        'what shows data that you have changed: no file was saved meanwhile, so its baseline was taken again',
      );
      return { ...outcome, differences: [], status: 'new' };
    }
    if (hasWritten && !hasOtherData)
      this.#notes.add('whether your own writes since the baseline explain a change of text');
    if (accepts === 'all') await accept();
    return { ...outcome, status: 'changed' };
  }

  /** Whether the agent has written to the app since the baseline was taken, and whether a file may have been saved. */
  #changesSince({ takenAt = 0 }: Baseline, { app }: Scenario): { hasWritten: boolean; hasSaved: boolean } {
    const { base, history } = this.#parts;
    if (base) return { hasWritten: false, hasSaved: true };
    return {
      hasWritten: history.recorder.lastWriteAt > takenAt,
      hasSaved: app.path === undefined || takenAt < history.watchedSince || history.lastSaveAt > takenAt,
    };
  }

  async #baselineOf(scenario: Scenario): Promise<Baseline | undefined> {
    const { base, known } = this.#parts;
    if (!base) return known.baselineOf(scenario);
    return (await base.comparer.learn(base.runner, scenario))[0];
  }

  /** A route with no baseline gets one, unless it is plainly broken and no one has accepted that. */
  async #takeFirstBaseline(scenario: Scenario): Promise<Outcome> {
    const { runner, comparer, known, accepts } = this.#parts;
    const [baseline, run] = await comparer.learn(runner, scenario);
    const differences = obviousFaults(baseline);
    const isKept = differences.length === 0 || accepts !== 'none';
    if (isKept) await known.local.write(scenario, baseline);
    return {
      scenario,
      differences,
      run,
      baseline: isKept ? baseline : undefined,
      status: differences.length > 0 ? 'changed' : 'new',
    };
  }

  async #accept(scenario: Scenario, run: Replay | undefined): Promise<void> {
    const { runner, comparer, known } = this.#parts;
    if (scenario.kind === 'flow' && run?.failure) {
      this.#notes.add(`${scenario.name} was not accepted, since it does not replay: record it again`);
      return;
    }
    const [baseline] = await comparer.learn(runner, scenario, run);
    if (scenario.kind === 'route') await known.local.write(scenario, baseline);
    else if (!baseline.failure) await known.keepFlow(scenario, baseline);
  }

  #noteLimits(scenario: Scenario, baseline: Baseline, heldBack: number): void {
    const { base } = this.#parts;
    if (heldBack > 0)
      this.#notes.add("the server's side of writes and the data after them, which were answered from the recording");
    if (scenario.readsAreRecorded)
      this.#notes.add(`the server's data in ${scenario.name}, which came from the recording`);
    if (baseline.takenAt === undefined)
      this.#notes.add('pixels and layout of flows that were saved on another machine');
    if (baseline.failure) {
      const { step } = baseline.failure;
      const part = step > 0 && scenario.kind === 'flow' ? ` from step ${step + 1} on` : '';
      this.#notes.add(`${scenario.name}${part}, which does not run ${base ? `on ${base.name}` : 'in the baseline'}`);
    }
    const [asked, landed] = [scenario.name, baseline.steps[0]?.facts.url[0] ?? ''].map((path) =>
      path.replace(/\/?(?:[?#].*)?$/, ''),
    );
    if (scenario.kind === 'route' && asked !== landed && isSignInPage(landed ?? '')) {
      this.#notes.add('routes behind a sign-in: save a flow that signs in');
    }
  }
}
