import { type Baseline, baselineInFile, withBaseline } from './compare/baseline.js';
import { type KnownRoute, LocalBaselines } from './compare/local-baselines.js';
import { type App, type Flow, type Scenario, signInOf, startPathOf } from './flows/flow.js';
import { FlowFiles } from './flows/flow-files.js';
import type { FlowRecorder } from './flows/flow-recorder.js';
import { appKey, RouteQueue } from './routes.js';
import type { VerifyParts } from './types.js';

const MAX_ROUTES = 50;

/** The flows, routes and baselines of a workspace, from its files and from what the agent has visited. */
export class KnownScenarios {
  readonly files: FlowFiles;
  readonly local: LocalBaselines;
  readonly #parts: VerifyParts;
  readonly #recorder: FlowRecorder;

  constructor(parts: VerifyParts, recorder: FlowRecorder) {
    this.files = new FlowFiles(parts.resolvePath);
    this.local = new LocalBaselines(parts.resolvePath);
    this.#parts = parts;
    this.#recorder = recorder;
  }

  async flows(names?: string[]): Promise<Scenario[]> {
    const wanted = new Set(names ?? (await this.files.names()));
    const scenarios = await Promise.all(
      [...wanted].map(async (name) => this.files.scenario(name, await this.files.read(name))),
    );
    // A damaged baseline is refused before anything runs.
    for (const scenario of scenarios) baselineInFile(scenario);
    return scenarios;
  }

  /** A queue for each app. With `named`, it holds those paths, in the apps that have them or else in the first. */
  async routes(flows: Scenario[], named?: string[]): Promise<RouteQueue[]> {
    const visited = [...this.#recorder.apps.values()].flatMap(({ app, paths }) =>
      [...paths].map((path) => ({ app, path })),
    );
    const starts = flows.map((flow) => ({ app: flow.app, path: startPathOf(flow) ?? '/' }));
    const known: KnownRoute[] = [...(await this.local.routes()), ...starts, ...visited];
    const apps = [...new Map(known.map(({ app }) => [appKey(app), app])).values()];
    return apps.map((app, at) => {
      const isOfApp = (each: { app: App }): boolean => appKey(each.app) === appKey(app);
      const signIn = flows.find((flow) => isOfApp(flow) && flow.setup.length === 0 && signInOf(flow));
      const queue = new RouteQueue(app, signIn && untilSignedIn(signIn), this.#parts.options.maxRoutes ?? MAX_ROUTES);
      const paths = known.filter(isOfApp).map(({ path }) => path);
      const isHere = (path: string): boolean =>
        paths.includes(path) || (at === 0 && !known.some((each) => each.path === path));
      if (named) for (const path of named.filter(isHere)) queue.addNamed(path);
      else for (const path of paths) queue.add(path);
      return queue;
    });
  }

  /** Where the agent has the app open, if its preview still runs. */
  runningAt(app: App): string | undefined {
    const isRunning = (origin: string): boolean => this.#parts.previews.serves(`${origin}/`);
    return [...this.#recorder.apps].find(
      ([origin, known]) => appKey(known.app) === appKey(app) && isRunning(origin),
    )?.[0];
  }

  async baselineOf(scenario: Scenario): Promise<Baseline | undefined> {
    return (await this.local.read(scenario)) ?? (scenario.kind === 'flow' ? baselineInFile(scenario) : undefined);
  }

  async keepFlow(scenario: Scenario, baseline: Baseline, flow?: Flow): Promise<void> {
    const steps = withBaseline(scenario.steps, baseline);
    await this.files.write(scenario.name, { ...(flow ?? (await this.files.read(scenario.name))), steps });
    await this.local.write({ ...scenario, steps }, baseline);
  }

  /** Only a preview's routes are remembered, since a later session can start that app again. */
  async rememberRoutes(scenarios: Scenario[]): Promise<void> {
    const known = await this.local.routes();
    const added = scenarios.flatMap(({ kind, app, name }) =>
      kind === 'route' && app.path !== undefined ? { app, path: name } : [],
    );
    const all = new Map([...known, ...added].map((route) => [`${appKey(route.app)} ${route.path}`, route]));
    if (all.size > known.length) await this.local.writeRoutes([...all.values()]);
  }
}

/** A flow may go on after its sign-in, and even sign out. */
function untilSignedIn(flow: Scenario): Scenario {
  const request = signInOf(flow)?.request ?? '';
  const last = flow.steps.findIndex(({ caused }) => caused?.requests?.some((fact) => fact.startsWith(request)));
  return last < 0 ? flow : { ...flow, steps: flow.steps.slice(0, last + 1) };
}
