import type { CdpResult } from '../browser/collectors/cdp-targets.js';
import type { Operation } from '../browser/tab/operation.js';
import type { Tab } from '../browser/tab/tab.js';
import { clip } from '../common/text.js';
import { ignore } from '../common/waiting.js';
import type { LongScript } from '../page/calls/inspect.js';
import { inertLine } from '../snapshot/escape.js';
import { formatPlace, type SourcePlace } from './sources/place.js';
import { type SourceResolver, withSources } from './sources/source-resolver.js';

type Profile = CdpResult<'Profiler.stop'>['profile'];
type ProfileNode = Profile['nodes'][number];

/** A person notices a page that does not respond for this long. */
const LONG_MS = 250;
const MAPPING_MS = 2000;
/** Starting the profiler is too slow to do for every action, so only this many after a long task get it. */
const PROFILED_ACTIONS = 3;
/** Coverage discards optimized code, in which a function that was inlined earlier would count as its caller. */
const START_PROFILER = [
  'Profiler.enable',
  'Profiler.startPreciseCoverage',
  'Profiler.stopPreciseCoverage',
  'Profiler.start',
] as const;

const profiledActionsLeft = new WeakMap<Tab, number>();
const profilers = new WeakMap<Operation, () => Promise<Profile | undefined>>();

/** Runs an action, under the profiler if an earlier long task could be traced only as far as a library. */
export async function profileIfDue<T>(operation: Operation, action: () => Promise<T>): Promise<T> {
  const left = profiledActionsLeft.get(operation.tab) ?? 0;
  if (left === 0) return action();
  profiledActionsLeft.set(operation.tab, left - 1);
  const { session } = await operation.link();
  let stopping: Promise<Profile | undefined> | undefined;
  const stop = (): Promise<Profile | undefined> => {
    stopping ??= Promise.all([session.send('Profiler.stop'), session.send('Profiler.disable')]).then(
      ([{ profile }]) => profile,
      ignore,
    );
    return stopping;
  };
  profilers.set(operation, stop);
  try {
    await operation.step(() => Promise.all(START_PROFILER.map((command) => session.send(command))).catch(ignore));
    return await action();
  } finally {
    void stop();
  }
}

/** A line on the script that held the main thread longest during this operation, if that was long. */
export async function describeLongTask(operation: Operation): Promise<string | undefined> {
  const { tab } = operation;
  const script = await longestScript(operation);
  if (!script) return undefined;
  const { duration, invoker, sourceURL, sourceFunctionName, sourceCharPosition } = script;
  const profile = await operation.step(async () => profilers.get(operation)?.());
  const { session } = await operation.link();
  const where = await withSources(tab, session, MAPPING_MS, async (sources) => {
    const hottest = profile && (await hottestOwnFunction(profile, sources));
    if (hottest) return hottest;
    if (!sourceURL) return invoker;
    const place = await sources.placeAtOffset(sourceURL, sourceCharPosition);
    const entry = `${functionAt(sourceFunctionName, place)}, called by ${invoker}`;
    // A framework calls the app's handlers, and the browser names only the outermost function.
    if (place.status !== 'library' || profile || !tab.environment.isLocal(tab.url)) return entry;
    profiledActionsLeft.set(tab, PROFILED_ACTIONS);
    return `${entry}; if it happens again, the app's own function will be named`;
  });
  const shown = clip(inertLine(tab.environment.redactor.text(where)), 400);
  return `! blocked the main thread for ${Math.round(duration)} ms in ${shown}`;
}

async function longestScript(operation: Operation): Promise<LongScript | undefined> {
  const elapsed = (): number => performance.now() - operation.startedAt;
  if (elapsed() < LONG_MS) return undefined;
  const { session, worlds } = await operation.link();
  const { mayShow } = operation.tab.environment;
  const frames = worlds.children.filter(
    (world) => world.session === session && world.lineage().every(({ url }) => mayShow(url)),
  );
  const scripts = await operation.step(async () =>
    Promise.all(
      [await worlds.main(), ...frames].map((world) => world.call('longScripts', elapsed(), LONG_MS).catch(() => [])),
    ),
  );
  return scripts.flat().sort((a, b) => b.duration - a.duration)[0];
}

/** The innermost function outside libraries in which, with what it calls, half of a long task or more was spent. */
async function hottestOwnFunction(
  { nodes, samples = [], timeDeltas = [] }: Profile,
  sources: SourceResolver,
): Promise<string | undefined> {
  const parents = new Map(nodes.flatMap((node) => (node.children ?? []).map((id) => [id, node] as const)));
  const byId = new Map(nodes.map((node) => [node.id, node]));
  const totals = new Map<ProfileNode, number>();
  for (const [at, id] of samples.entries()) {
    for (let node = byId.get(id); node; node = parents.get(node.id))
      totals.set(node, (totals.get(node) ?? 0) + (timeDeltas[at] ?? 0) / 1000);
  }
  const scripted = [...totals].filter(([{ callFrame }]) => callFrame.url !== '');
  const least = Math.max(LONG_MS, ...scripted.map(([, ms]) => ms)) / 2;
  // The profiler lists a function before those that it calls.
  for (const { callFrame } of nodes
    .filter((node) => node.callFrame.url && (totals.get(node) ?? 0) >= least)
    .reverse()) {
    const { url, lineNumber, columnNumber, functionName } = callFrame;
    const place = await sources.placeOf({ url, line: lineNumber + 1, column: columnNumber + 1 });
    if (place.status !== 'library') return functionAt(functionName, place);
  }
  return undefined;
}

function functionAt(name: string, place: SourcePlace): string {
  return `${name || 'a function'} (${formatPlace(place)})`;
}
