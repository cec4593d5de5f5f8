import type { TabFeature } from '../browser/tab/feature.js';
import type { Operation } from '../browser/tab/operation.js';
import { clip } from '../common/text.js';
import type { LongScript } from '../page/calls/inspect.js';
import { inertLine } from '../snapshot/escape.js';
import { formatPlace } from './sources/place.js';
import { withSources } from './sources/source-resolver.js';

/** A person notices a page that does not respond for this long. */
const LONG_MS = 250;
/** A busy machine alone makes a framework take `LONG_MS`, so code that is not the project's is named only past this. */
const FROZEN_MS = 1000;
const MAPPING_MS = 2000;

/** Names the script that held the main thread longest during an action, if that was long. */
export const longTasks: TabFeature = {
  async remark(operation: Operation): Promise<string | undefined> {
    const { tab } = operation;
    const script = await longestScript(operation);
    if (!script) return undefined;
    const { duration, invoker, sourceURL, sourceFunctionName, sourceCharPosition } = script;
    const { session } = await operation.link();
    const place = sourceURL
      ? await withSources(tab, session, MAPPING_MS, (sources) => sources.placeAtOffset(sourceURL, sourceCharPosition))
      : undefined;
    if (place?.status !== 'workspace' && duration < FROZEN_MS) return undefined;
    const where = place
      ? `${sourceFunctionName || 'a function'} (${formatPlace(place)}), called by ${invoker}`
      : invoker;
    const shown = clip(inertLine(tab.environment.redactor.text(where)), 400);
    return `! blocked the main thread for ${Math.round(duration)} ms in ${shown}`;
  },
};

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
