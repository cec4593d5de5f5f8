import type { IsolatedWorld } from '../../browser/frames/isolated-world.js';
import type { Operation } from '../../browser/tab/operation.js';
import type { CheckRequest, CheckResult, Problem } from '../../page/checks/protocol.js';

/** axe-core takes far longer than one step of an action. */
const AXE_ALLOWANCE = 6;

let checksBundle: Promise<{ default: string }> | undefined;
let axeBundle: Promise<string> | undefined;

/** The problems of one document's layout, contrast, images and fonts. */
export async function findProblems(
  operation: Operation,
  world: IsolatedWorld,
  request: CheckRequest,
): Promise<CheckResult> {
  checksBundle ??= import('../../page/checks/index.js?bundle');
  const { default: bundle } = await checksBundle;
  const work = (): Promise<[unknown, CheckResult]> =>
    Promise.all([world.load(bundle), world.call('findProblems', request)]);
  const [, result] = await operation.step(work, operation.limits.actionTimeoutMs + request.maxMs * 2);
  // The page is not at fault for what the domain rules keep from it.
  const isBlocked = ({ kind, detail }: Problem): boolean =>
    kind === 'image' && /^https?:/.test(detail) && operation.tab.environment.decideHost(detail).effect === 'deny';
  return { ...result, problems: result.problems.filter((problem) => !isBlocked(problem)) };
}

/** Follows `findProblems` on the same document. Nothing, if it has too many elements. */
export async function findAccessibilityProblems(
  operation: Operation,
  world: IsolatedWorld,
  request: CheckRequest,
): Promise<Problem[] | undefined> {
  // It adds no calls: it only defines `axe`, in our world and not the page's.
  axeBundle ??= import('axe-core/axe.min.js?text').then(
    ({ default: source }) => `{ extend() { ${source}; return {} } }`,
  );
  const bundle = await axeBundle;
  const work = (): Promise<Problem[] | undefined> =>
    world.load(bundle).then(() => world.call('findAccessibilityProblems', request));
  return operation.step(work, operation.limits.actionTimeoutMs * AXE_ALLOWANCE);
}
