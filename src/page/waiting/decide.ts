import type { Account, Lesson, Scene, Startup, Work } from './facts.js';

/** Every tuned number of waiting. */
export const TUNING = {
  /** Work that is due within a frame costs nothing to wait for. */
  frameMs: 20,
  /** A change with no known cause is put down to the work that ran this shortly before it. */
  blameMs: 100,
  /** A pause this long ends a run of messages, or the steps of a slow start. */
  pauseMs: 300,
  /** A quicker loop may be how a page draws what its handlers only note. */
  pollMs: 500,
  /** Many messages get no reply at all. */
  replyMs: 1000,
  /** A later timer more often hides a toast than brings a result. */
  soonMs: 1500,
  /** Work that repeats for longer is a poll or an ornament. */
  loopMs: 2200,
  /** What takes longer is part of the action only while the page has yet to answer. */
  horizonMs: 10_000,
  /** What takes longer is never part of it. */
  forgetMs: 60_000,
  /** A socket or a worker that was named this often, and brought nothing, takes messages that need no reply. */
  namingsInVain: 2,
  /** A page with nothing to show yet may go this many times `settleMs` without getting any further. */
  startupFactor: 3,
} as const;

/** A callback that reads as if it only takes something away. */
const HIDES = /\.remove\(\)|removeChild|\b(?:hide|dismiss)|hidden ?= ?(?:true|!0)|text\w* ?= ?(?:''|"")/i;

export type Verdict = 'wait' | 'name' | 'ignore';

export interface Decision {
  /** `drawing` is one more frame, in which the page may follow up on a change. */
  waitsFor: 'work' | 'drawing' | undefined;
  /** What a result that returned now would have to name. */
  pending: Work[];
}

/** Says "wait", "done" or "done, and this is pending". */
export function decide(account: Account, scene: Scene): Decision {
  const { action, lessons } = account;
  const { now, startup, isPatient = false } = scene;
  const owesAnswer = scene.isBusy || (startup ? startup.stage !== 'shown' : !action.hasShownNews);
  const work = account.work(isPatient);
  const verdicts = work.map((each): Verdict => {
    const verdict = judge(each, lessons.get(each.place) ?? {}, scene, owesAnswer);
    const isOneWay = (lessons.get(each.label ?? '')?.namedInVain ?? 0) >= TUNING.namingsInVain;
    if (verdict === 'name' && each.kind === 'message' && isOneWay && !owesAnswer) return 'ignore';
    const isRecent = now - each.loop.since < TUNING.horizonMs;
    return verdict === 'name' && isPatient && (isRecent || (owesAnswer && each.kind === 'request')) ? 'wait' : verdict;
  });
  const pending = work.filter((_, at) => verdicts[at] !== 'ignore');
  if (scene.isLoading || verdicts.includes('wait')) return { waitsFor: 'work', pending };
  // A page that changes on every frame is not about to stop.
  const isDrawing = action.changedAt > scene.lastFrameAt && now - scene.workedAt < TUNING.replyMs;
  // An app that was slow to show anything has pauses in its start that no hook sees.
  const isPausing =
    startup &&
    startup.timeToContentMs > TUNING.replyMs &&
    now - Math.max(scene.workedAt, startup.progressAt) < TUNING.pauseMs;
  return { waitsFor: isDrawing || isPausing ? 'drawing' : undefined, pending };
}

function judge(work: Work, lesson: Lesson, scene: Scene, owesAnswer: boolean): Verdict {
  const { kind, loop, delay = 0 } = work;
  const { now, startup, isBusy } = scene;
  const age = now - work.startedAt;
  if (kind === 'task') return 'wait';
  if (kind === 'frame' && scene.isFramed && age > TUNING.pauseMs) return 'ignore';
  // An app may poll behind its splash screen until its server is ready.
  if (startup?.stage === 'splash' && kind !== 'frame' && kind !== 'animation' && work.heard === 0) {
    return delay <= (kind === 'interval' ? TUNING.soonMs : TUNING.horizonMs) ? 'wait' : 'ignore';
  }
  const isNext = loop.rounds === 0 && (kind === 'frame' || (kind === 'timer' && delay <= TUNING.frameMs));
  const mayBeAwaited = isBusy && (loop.rounds === 0 || loop.asks);
  const isHarmless =
    lesson.effect === 'clock' || loop.effect === 'clock' || (lesson.effect === 'none' && !mayBeAwaited);
  const isEndless = lesson.stands && kind !== 'request' && !isBusy;
  if ((isHarmless || isEndless) && !isNext) return 'ignore';
  const ofLoop = startup && !isBusy ? judgeLoopOfLoad(work, scene, owesAnswer) : judgeLoop(work, scene, owesAnswer);
  if (ofLoop) return ofLoop;
  // A page that has loaded keeps much open for later news.
  const giveUp = startup && !isBusy && (lesson.effect !== 'adds' || lesson.stands) ? 'ignore' : 'name';
  if (lesson.stands && kind === 'request' && !owesAnswer) return age < TUNING.pauseMs ? 'wait' : giveUp;
  if (kind === 'message') return judgeMessage(work, lesson, scene, owesAnswer) ?? giveUp;
  if (kind === 'stream' || kind === 'image') return age < replyPatience(scene) ? 'wait' : giveUp;
  if (work.delay !== undefined) return judgeTimer(work, lesson, scene, owesAnswer) ?? giveUp;
  return owesAnswer || age < TUNING.horizonMs ? 'wait' : 'name';
}

/** A page's own clocks and polls start as it loads. Nothing, while the loop may still be a step of the load. */
function judgeLoopOfLoad(
  { kind, loop, delay = 0, startedAt }: Work,
  { now }: Scene,
  owesAnswer: boolean,
): Verdict | undefined {
  if (loop.rounds === 0 && kind !== 'interval') return undefined;
  if (kind !== 'request' && kind !== 'stream' && kind !== 'local') {
    return now - loop.since + delay > TUNING.pauseMs ? 'ignore' : undefined;
  }
  // The pages of a list come at one pace, where a long poll ends by hanging.
  const isHanging = now - startedAt > TUNING.pauseMs + (startedAt - loop.since) / loop.rounds;
  return isHanging || (now - loop.since > TUNING.loopMs && !owesAnswer) ? 'ignore' : undefined;
}

/** Nothing, while the loop may still be the steps of one piece of work. */
function judgeLoop({ kind, loop }: Work, scene: Scene, owesAnswer: boolean): Verdict | undefined {
  const length = scene.now - loop.since;
  if (loop.rounds === 0) return undefined;
  if (length > TUNING.horizonMs) return scene.isBusy ? 'name' : 'ignore';
  const isSilent = !loop.effect && !loop.asks;
  // With time to spare, a silent loop is watched until it has proved idle.
  if (owesAnswer || (isSilent && loop.since + TUNING.horizonMs < scene.deadline)) return undefined;
  return length > (isSilent && kind === 'frame' ? TUNING.replyMs : TUNING.loopMs) ? 'name' : undefined;
}

function judgeTimer(work: Work, lesson: Lesson, scene: Scene, owesAnswer: boolean): Verdict | undefined {
  const { delay = 0 } = work;
  if (delay <= TUNING.soonMs) return 'wait';
  if (delay > (owesAnswer ? TUNING.forgetMs : TUNING.horizonMs)) return 'ignore';
  const isAnswer = scene.isBusy || lesson.effect === 'adds';
  if (!isAnswer && (scene.message === 'toast' || (scene.message && HIDES.test(work.code ?? '')))) return 'ignore';
  const isInTime = work.activeAt + delay < scene.deadline;
  return isInTime && (owesAnswer || (isAnswer && !scene.startup)) ? 'wait' : undefined;
}

/** An acknowledgement may come first, and an answer in parts, so only a pause or an earlier exchange tells the end. */
function judgeMessage(
  work: Work,
  { messages, effect }: Lesson,
  scene: Scene,
  owesAnswer: boolean,
): Verdict | undefined {
  const { heard, sent, loop } = work;
  const { now, isBusy } = scene;
  if (now - work.activeAt > TUNING.horizonMs && !isBusy) return 'ignore';
  if (work.followsWrite && !owesAnswer && (heard > 0 || effect !== 'adds')) return 'ignore';
  const isComplete = !isBusy && heard >= sent * Math.min(messages ?? 1, 2);
  if (isComplete && (loop.effect || (messages && !owesAnswer))) {
    if (messages === heard || now - (loop.changedAt ?? work.startedAt) > TUNING.pauseMs) return 'ignore';
  }
  if (now - work.activeAt < replyPatience(scene) && (isBusy || now - work.startedAt < TUNING.loopMs)) return 'wait';
  const mayBeOnlyAcknowledged = work.mayAcknowledge && heard < sent * 2;
  return isComplete && !owesAnswer && !loop.effect && !mayBeOnlyAcknowledged ? 'ignore' : undefined;
}

function replyPatience({ isBusy, startup }: Scene): number {
  return isBusy ? TUNING.horizonMs : startup ? TUNING.pauseMs : TUNING.replyMs;
}

/** For how long a starting page may go without progress. An app that was slow to show its shell is as slow to fill it. */
export function startupAllowance({ stage, timeToContentMs }: Startup, settleMs: number): number {
  const longest = settleMs * TUNING.startupFactor;
  return stage === 'shown' ? Math.min(Math.max(timeToContentMs, settleMs), longest) : longest;
}
