import { denial, ToolFailure } from '../../common/failure.js';
import { ignore, untilAborted, withTimeout } from '../../common/waiting.js';
import type { WatchResult } from '../../page/action-watcher.js';
import type { Settled } from '../../page/protocol.js';
import type { FrameWorlds } from '../frames/frame-worlds.js';
import type { IsolatedWorld } from '../frames/isolated-world.js';
import { UntrustedCertificate } from '../prompts/certificates.js';
import type { Operation } from './operation.js';
import { causeOf } from './page-events.js';

/** How late a child frame may be with its answer before it is left behind. */
const FRAME_GRACE_MS = 500;
/** A page that redirects gets a fresh wait on each document, up to this many. */
const MAX_FRESH_WAITS = 3;
/** A page with nothing to show yet may go this many times `settleMs` without getting any further. */
const STARTUP_ALLOWANCE = 3;
const STILL_AT_WORK = 'the page is still at work';

export interface SettleOutcome extends Settled {
  /** When the wait would have run out. */
  deadline: number;
}

/** Starts following what the coming input causes, in every frame. */
export async function beginWatch(operation: Operation): Promise<void> {
  const { worlds } = await operation.link();
  // Messages to a frame keep their order, so there is no need to wait for a child's answer.
  for (const child of worlds.children) child.call('begin').catch(ignore);
  await operation.inMain((world) => operation.call(world, 'begin'));
}

/**
 * Waits until what the action or navigation caused is over, or `limits.settleMs` has passed. For a page that is
 * starting, that time counts from its last progress, within the limit on a navigation.
 */
export async function settle(operation: Operation, { keepWatching = false } = {}): Promise<SettleOutcome> {
  const { tab, limits, startedAt } = operation;
  const { activity } = tab.connection;
  const { worlds } = await operation.link();
  const appeared = new Set<string>();
  let waitingSince = performance.now();
  let deadline = waitingSince + limits.settleMs;
  let { document } = tab;
  let freshWaits = 0;
  const left = (): number => Math.max(deadline - performance.now(), 0);

  const round = async (main: IsolatedWorld): Promise<WatchResult[]> => {
    if (tab.document !== document && freshWaits++ < MAX_FRESH_WAITS) {
      waitingSince = performance.now();
      deadline = waitingSince + limits.settleMs;
    }
    document = tab.document;
    const ms = Math.min(left(), limits.settleMs);
    const children = worlds.children.map((child) =>
      withTimeout(child.call('settle', ms).catch(ignore), ms + FRAME_GRACE_MS, ignore),
    );
    const top = await operation.step(() => main.call('settle', ms), Math.max(ms + 1000, limits.actionTimeoutMs));
    if (top.startup) {
      const { isShown, idleMs, bareMs } = top.startup;
      const longest = limits.settleMs * STARTUP_ALLOWANCE;
      // An app that was slow to show its shell is as slow to fill it.
      const allowance = isShown ? Math.min(Math.max(bareMs, limits.settleMs), longest) : longest;
      const stalled = performance.now() - idleMs + allowance;
      deadline = Math.max(waitingSince + limits.settleMs, Math.min(stalled, waitingSince + limits.navigationTimeoutMs));
    }
    const rest = await untilAborted(Promise.all(children), operation.signal);
    return [top, ...rest.filter((settled) => settled !== undefined)];
  };

  for (;;) {
    const results = await operation.inMain(round);
    for (const result of results) for (const text of result.appeared) appeared.add(text);
    const hasMoved = activity.navigation !== undefined || tab.document !== document;
    if (hasMoved && freshWaits <= MAX_FRESH_WAITS) continue;
    const isCutShort = results.some((result) => result.isCutShort);
    // A round can run out in a pause of an app's start, which is not its end.
    const goesOn = results[0]?.isCutShort || results[0]?.startup?.hasRested === false;
    if (left() === 0 || !(goesOn || activity.isBusy(startedAt))) {
      if (!keepWatching) endWatch(worlds).catch(ignore);
      requireLoaded(operation);
      const pending = [...results.flatMap((result) => result.pending), ...activity.underway(startedAt)];
      if (isCutShort && pending.length === 0) pending.push(STILL_AT_WORK);
      const objections = results.flatMap((result) => result.objections);
      return { pending, appeared: [...appeared], objections, deadline };
    }
    while (activity.isBusy(startedAt) && !activity.navigation && left() > 0) {
      await untilAborted(activity.changed(left()), operation.signal);
    }
  }
}

async function endWatch(worlds: FrameWorlds): Promise<void> {
  await Promise.all([await worlds.main(), ...worlds.children].map((world) => world.call('end')));
}

/** Throws if a navigation of this operation was blocked or could not reach its server. */
function requireLoaded({ tab, startedAt }: Operation): void {
  const { failure } = tab.connection.activity;
  if (!failure || failure.at < startedAt || tab.modal?.kind === 'login') return;
  const { effect, reason, rule } = tab.environment.decideHost(failure.url);
  if (effect === 'deny' && /^https?:/.test(failure.url)) {
    const message = `The page led to a URL that the domain rules block (rule: ${rule}).`;
    throw denial('blocked_navigation', message, reason);
  }
  if (failure.error.includes('ERR_CERT_')) throw new UntrustedCertificate(failure.url, failure.error);
  const cause = causeOf(failure.url, failure.error, tab.environment);
  throw new ToolFailure('navigation_failed', 'The page did not load. Check the URL, and that its server is running.', {
    content: `${failure.url} ${cause}`,
  });
}
