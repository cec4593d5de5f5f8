import type { Tab } from '../browser/tab/tab.js';
import { ToolFailure } from '../common/failure.js';
import { Mutex } from '../common/mutex.js';
import { untilAborted } from '../common/waiting.js';
import { PreviewManager } from '../preview/preview-manager.js';
import { AfterSaveCheck } from './after-save.js';
import { AppRunner } from './app-runner.js';
import { resolveCommit, withCheckout } from './base-checkout.js';
import { Comparer } from './comparer.js';
import { type Outcome, obviousFaults } from './findings.js';
import { type Flow, type Scenario, startPathOf } from './flows/flow.js';
import { KnownScenarios } from './known-scenarios.js';
import type { RouteQueue } from './routes.js';
import { saveFlow } from './save-flow.js';
import type { History, VerifyCall, VerifyData, VerifyParts } from './types.js';
import { Verification, type VerificationParts } from './verification.js';

export interface VerifyRequest {
  flows?: string[];
  routes?: string[];
  base?: string;
  accept?: boolean;
}

/** A run, with all that its report shows. */
export interface VerifyRun {
  data: VerifyData;
  outcomes: Outcome[];
  base: string | undefined;
}

/** Saves flows and verifies them, one call at a time. */
export class Verifier {
  readonly afterSave: AfterSaveCheck;
  lastRun: VerifyRun | undefined;
  readonly #parts: VerifyParts;
  readonly #history: History;
  readonly #known: KnownScenarios;
  readonly #comparer = new Comparer();
  readonly #signIns = new Map<string, Promise<boolean>>();
  readonly #turns = new Mutex();

  constructor(parts: VerifyParts, history: History) {
    this.#parts = parts;
    this.#history = history;
    this.#known = new KnownScenarios(parts, history.recorder);
    this.afterSave = new AfterSaveCheck(parts, this.#known, this.#comparer, this.#signIns);
  }

  /** Also takes the baselines of the app's routes, so that a later `verify` has something to compare them with. */
  saveFlow(tab: Tab, name: string, call: VerifyCall): Promise<{ flow: Flow; leftOut: string[]; others: VerifyData }> {
    return this.#inTurn(call, async (runner) => {
      const { recorder } = this.#history;
      const draft = recorder.draftOf(tab);
      if (!draft) throw new ToolFailure('nothing_recorded', 'Nothing has been done on this page.');
      const flow = await saveFlow(name, draft, {
        known: this.#known,
        comparer: this.#comparer,
        runner,
        recorder,
        progress: call.progress,
        redact: (text) => tab.environment.redactor.text(text),
      });
      const leftOut = [...draft.leftOut];
      draft.leftOut.clear();
      const flows = await this.#known.flows();
      const verification = this.#verification(call, runner, { accepts: 'refresh' });
      return { flow, leftOut, others: await verification.run(flows, await this.#known.routes(flows), true) };
    });
  }

  verify({ flows: names, routes: paths, base, accept }: VerifyRequest, call: VerifyCall): Promise<VerifyData> {
    return this.#inTurn(call, async (runner) => {
      const { flows, routes } = await this.#select(names, paths);
      const scenarios = [...flows, ...routes.flatMap((queue) => queue.scenarios)];
      const [first] = scenarios;
      if (!first)
        throw new ToolFailure(
          'nothing_recorded',
          'There is no flow or route to verify. Open the app with open_local_preview first.',
        );
      const run = async (parts: Pick<VerificationParts, 'base' | 'accepts'>): Promise<VerifyData> => {
        const verification = this.#verification(call, runner, parts);
        const data = await verification.run(flows, routes, !paths);
        this.lastRun = { data, outcomes: verification.outcomes, base };
        return data;
      };
      if (base === undefined) return run({ accepts: accept ? 'all' : 'none' });
      if (scenarios.some(({ app }) => app.path === undefined || app.url !== undefined)) {
        throw new ToolFailure(
          'base_failed',
          'base needs an app that open_local_preview starts by itself, on a port of its choice.',
        );
      }
      return this.#onBase(base, call, async (baseRunner) => {
        await requireWorking(baseRunner, first, base);
        return run({ accepts: 'none', base: { name: base, runner: baseRunner, comparer: new Comparer() } });
      });
    });
  }

  /** Resolves when no replay is left. The calls themselves end with their session. */
  async close(): Promise<void> {
    await Promise.all([this.afterSave.stop(), this.#turns.run(async () => undefined)]);
  }

  /** What the request names, or everything if it names nothing. */
  async #select(names?: string[], paths?: string[]): Promise<{ flows: Scenario[]; routes: RouteQueue[] }> {
    const known = this.#known;
    if (names && !paths) return { flows: await known.flows(names), routes: [] };
    // A route may need the sign-in of any flow.
    const all = await known.flows();
    return { flows: paths ? await known.flows(names ?? []) : all, routes: await known.routes(all, paths) };
  }

  #inTurn<T>(call: VerifyCall, work: (runner: AppRunner) => Promise<T>): Promise<T> {
    const turn = this.#turns.run(async () => {
      call.signal.throwIfAborted();
      const { tabs, previews } = this.#parts;
      // A dev server hears of a save a moment later than we do, and this waits for that.
      for (const tab of tabs.all()) if (tab.isVisible) await previews.refresh(tab, call);
      await previews.manager.sync();
      await this.afterSave.stop();
      const runner = new AppRunner(this.#parts, call, this.#signIns);
      return work(runner).finally(() => runner.finish());
    });
    return untilAborted(turn, call.signal);
  }

  #verification(call: VerifyCall, runner: AppRunner, parts: Pick<VerificationParts, 'base' | 'accepts'>): Verification {
    const shared = { history: this.#history, known: this.#known, comparer: this.#comparer };
    return new Verification({ ...shared, ...parts, runner, progress: call.progress });
  }

  async #onBase<T>(ref: string, call: VerifyCall, work: (runner: AppRunner) => Promise<T>): Promise<T> {
    const { previewOptions } = this.#parts;
    if (previewOptions.trusted === false)
      throw new ToolFailure('untrusted_workspace', 'The workspace is not trusted, so Git is not run in it.');
    const workingCopy = this.#parts.root();
    const commit = await resolveCommit(workingCopy, ref);
    call.progress(`Starting ${ref}`);
    return withCheckout(workingCopy, commit, await this.#known.local.folder(), async (root) => {
      const previews = new PreviewManager({ ...previewOptions, root, workingCopy, servers: {} });
      const runner = new AppRunner(this.#parts, call, this.#signIns, { root, previews });
      return work(runner).finally(() => previews.close());
    });
  }
}

/** Against a base that is broken itself, every difference would be a false one. */
async function requireWorking(runner: AppRunner, scenario: Scenario, ref: string): Promise<void> {
  const { app, time } = scenario;
  const refusal = (content: string | undefined): ToolFailure =>
    new ToolFailure('base_failed', `The app does not run at ${ref}, so nothing was compared. Give another base.`, {
      content,
    });
  const url = await runner.urlOf(app).catch((error: unknown) => {
    if (!(error instanceof ToolFailure) || (error.status !== 'failed' && error.status !== 'invalid_call')) throw error;
    throw refusal([error.message, error.content].filter(Boolean).join('\n'));
  });
  const home = { tool: 'navigate_page' as const, args: { url: startPathOf(scenario) ?? new URL(url).pathname } };
  const run = await runner.replay(
    { kind: 'route', name: '', app, time, setup: [], steps: [home], answers: [] },
    { depth: 'errors' },
  );
  const faults = obviousFaults(run).filter(({ kind, key }) => kind === 'step' || /HTTP 5|SyntaxError/.test(key));
  if (faults.length > 0) throw refusal(faults.flatMap(({ lines }) => lines).join('\n'));
}
