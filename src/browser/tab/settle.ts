import { ignore, untilAborted, withTimeout } from '../../common/waiting.js';
import type { Settled } from '../../page/protocol.js';
import { TUNING } from '../../page/waiting/decide.js';
import type { WatchResult } from '../../page/waiting/watcher.js';
import type { FrameWorlds } from '../frames/frame-worlds.js';
import type { IsolatedWorld } from '../frames/isolated-world.js';
import { Lessons, type SiteLessons } from './lessons.js';
import { requireLoaded } from './navigation-failure.js';
import type { Operation } from './operation.js';
import type { Tab } from './tab.js';
import { Writes } from './writes.js';

/** A page that redirects gets a fresh wait on each document, up to this many. */
const MAX_FRESH_WAITS = 3;

export interface SettleOutcome extends Settled {
  /** When the wait would have run out. */
  deadline: number;
  /** Texts that an earlier action's work put on the page during the wait. */
  late: string[];
}

export interface SettleOptions {
  /** More input of the same action is to come. */
  keepWatching?: boolean;
  /** Wait for what was named as pending by the calls that began at this time or later. */
  pendingSince?: number;
}

/** What a tab keeps from one wait to the next. */
export class Waiting {
  readonly lessons: Lessons;
  /** When the first call began whose pending work has not been seen to end. */
  pendingSince: number | undefined;
  /** What changed the page between the last wait and the action that is being watched. */
  lateChange: 'earlier' | 'page' | undefined;
  /** The last document whose load has been waited for. */
  document: number | undefined;

  constructor(tab: Tab, lessons = new Lessons()) {
    this.lessons = lessons;
    tab.onEachPage(({ requests }) => lessons.followScripts(requests));
  }
}

/** Starts following what the coming input causes, in every frame. */
export async function beginWatch(operation: Operation): Promise<void> {
  const { tab } = operation;
  const { worlds } = await operation.link();
  const waiting = tab.feature(Waiting);
  waiting.lateChange = undefined;
  const begin = async (world: IsolatedWorld): Promise<void> => {
    const site = waiting.lessons.of(tab.url);
    const begun = await world.call('begin', { lessons: site.for(world) });
    site.add(begun.lessons, world);
    if (waiting.lateChange !== 'earlier') waiting.lateChange = begun.lateChange ?? waiting.lateChange;
  };
  // Messages to a frame keep their order, so there is no need to wait for a child's answer.
  for (const child of worlds.children) begin(child).catch(ignore);
  await operation.inMain((world) => operation.step(() => begin(world)));
}

/** Waits for what earlier results named as pending, or for a load that no call has seen, such as a popup's. Returns what is left. */
export async function settlePending(operation: Operation): Promise<string[]> {
  const { pendingSince, document } = operation.tab.feature(Waiting);
  if (document !== operation.tab.document) return (await settle(operation)).pending;
  if (pendingSince === undefined || performance.now() - pendingSince > TUNING.forgetMs) return [];
  return (await settle(operation, { pendingSince })).pending;
}

/**
 * Waits until what the action or navigation caused is over, or `limits.settleMs` has passed. For a page that is
 * starting, that time counts from its last progress, within the limit on a navigation.
 */
export async function settle(operation: Operation, options: SettleOptions = {}): Promise<SettleOutcome> {
  const { tab, limits } = operation;
  const { activity } = tab.connection;
  const { worlds } = await operation.link();
  const waiting = tab.feature(Waiting);
  const isPatient = options.pendingSince !== undefined;
  // What was named has outlasted one wait already.
  const settleMs = limits.settleMs * (isPatient ? 2 : 1);
  const since = options.pendingSince ?? operation.startedAt;
  const heard: WatchResult[] = [];
  let waitingSince = performance.now();
  let deadline = waitingSince + settleMs;
  let { document } = tab;
  let freshWaits = 0;
  const left = (): number => Math.max(deadline - performance.now(), 0);

  const watch = async (world: IsolatedWorld, ms: number): Promise<WatchResult> => {
    const site = waiting.lessons.of(tab.url);
    const result = await world.call('settle', ms, { settleMs, isPatient, lessons: site.for(world) });
    heard.push(result);
    tab.feature(Writes).noteUnprompted(result.unprompted, operation.startedAt);
    operation.trace.hasAnimated ||= result.hasAnimated;
    if (result.debounceMs && !isPatient) operation.trace.inputs.push({ type: 'pause', ms: result.debounceMs });
    return result;
  };

  const round = async (main: IsolatedWorld): Promise<WatchResult[]> => {
    if (tab.document !== document && freshWaits++ < MAX_FRESH_WAITS) {
      waitingSince = performance.now();
      deadline = waitingSince + settleMs;
    }
    document = tab.document;
    const ms = Math.min(left(), settleMs);
    const children = worlds.children.map((child) =>
      withTimeout(watch(child, ms).catch(ignore), ms + TUNING.pauseMs, ignore),
    );
    const top = await operation.step(() => watch(main, ms), Math.max(ms + TUNING.replyMs, limits.actionTimeoutMs));
    if (top.allowanceMs !== undefined && !isPatient) {
      const stalled = Math.min(performance.now() + top.allowanceMs, waitingSince + limits.navigationTimeoutMs);
      deadline = Math.max(waitingSince + settleMs, stalled);
    }
    const rest = await untilAborted(Promise.all(children), operation.signal);
    return [top, ...rest.filter((settled) => settled !== undefined)];
  };

  for (;;) {
    const results = await operation.inMain(round);
    const hasMoved = activity.navigation !== undefined || tab.document !== document;
    if (hasMoved && freshWaits <= MAX_FRESH_WAITS) continue;
    // A frame that has been at work may have given work to another.
    const goesOn = results.some(({ isCutShort, hasWaited }) => isCutShort || (hasWaited && results.length > 1));
    if (left() === 0 || !(goesOn || activity.isBusy(since))) {
      if (!options.keepWatching) endWatch(worlds, waiting.lessons.of(tab.url)).catch(ignore);
      waiting.document = document;
      requireLoaded(operation);
      const pending = [...new Set([...results.flatMap((result) => result.pending), ...activity.underway(since)])];
      if (pending.length === 0 && results.some(({ isCutShort }) => isCutShort))
        pending.push('the page is still at work');
      const isEarlierOpen = !isPatient && (waiting.pendingSince ?? -Infinity) > since - TUNING.horizonMs;
      if (!isEarlierOpen)
        waiting.pendingSince = pending.length > 0 ? since : isPatient ? undefined : waiting.pendingSince;
      const all = (key: 'appeared' | 'late'): string[] => [...new Set(heard.flatMap((result) => result[key]))];
      const invalidFields = results.flatMap((result) => result.invalidFields);
      return { pending, appeared: all('appeared'), late: all('late'), invalidFields, deadline };
    }
    while (activity.isBusy(since) && !activity.navigation && left() > 0) {
      await untilAborted(activity.changed(left()), operation.signal);
    }
  }
}

async function endWatch(worlds: FrameWorlds, site: SiteLessons): Promise<void> {
  await Promise.all(
    [await worlds.main(), ...worlds.children].map(async (world) => site.add(await world.call('end'), world)),
  );
}
