import type { IsolatedWorld } from '../../browser/frames/isolated-world.js';
import type { Operation } from '../../browser/tab/operation.js';
import { ignore } from '../../common/waiting.js';
import type { PinnedProblem, Problem } from '../../page/checks/protocol.js';
import { withElementSources } from '../element/inspect-element.js';
import { formatPlace, type SourcePlace } from '../sources/place.js';

/** The line of the rule that causes a problem, or else that of the element that does. */
export async function sourceOf(
  operation: Operation,
  world: IsolatedWorld,
  { kind }: Problem,
  { ref, cause }: PinnedProblem,
): Promise<string | undefined> {
  if (!operation.tab.environment.isLocal(operation.tab.url)) return undefined;
  const isExact = (place?: SourcePlace): boolean => place?.status === 'workspace' && place.line !== undefined;
  const ofRule = async (): Promise<SourcePlace | undefined> => {
    if (!cause) return undefined;
    const traces = await withElementSources(operation, { world, handle: cause.handle }, (lookup) =>
      lookup.styles([cause.property]),
    );
    return traces.map(({ winner }) => winner?.place).find(isExact);
  };
  const ofElement = async (): Promise<SourcePlace | undefined> => {
    // A control that is covered or pushed away is the victim, and is often a component that the whole app shares.
    const handle = cause && (kind === 'covered' || kind === 'offscreen') ? cause.handle : ref;
    const { sites } = await withElementSources(operation, { world, handle }, (lookup) => lookup.origin());
    // Skip only sites in libraries. Going further up would blame a parent component.
    const place = sites.find((site) => site.place?.status !== 'library')?.place;
    return place?.status === 'workspace' ? place : undefined;
  };
  const place = (await ofRule().catch(ignore)) ?? (await ofElement().catch(ignore));
  return place && formatPlace(place);
}
