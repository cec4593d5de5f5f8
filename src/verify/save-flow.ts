import { isDeepStrictEqual } from 'node:util';
import { ToolFailure } from '../common/failure.js';
import { REDACTED, TAGGED_MARK } from '../common/redaction-constants.js';
import { parseUrl } from '../common/url.js';
import type { AppRunner } from './app-runner.js';
import type { Comparer } from './comparer.js';
import { describeStep, placeOf } from './findings.js';
import { asSavedControl, locatedBy, mapRefs } from './flows/controls.js';
import { type Answer, FLOW_VERSION, type Flow, MAX_STEPS, type Scenario } from './flows/flow.js';
import { answersOf, type Draft, type FlowRecorder, type RecordedStep } from './flows/flow-recorder.js';
import { shapeOf } from './flows/requests.js';
import type { KnownScenarios } from './known-scenarios.js';
import { portableText } from './replay/observe.js';
import type { Replay } from './replay/replay.js';

interface SavingParts {
  known: KnownScenarios;
  comparer: Comparer;
  runner: AppRunner;
  recorder: FlowRecorder;
  progress(line: string): void;
  redact(text: string): string;
}

/** Writes the draft as a flow, once it has replayed twice from a fresh start. */
export async function saveFlow(name: string, draft: Draft, parts: SavingParts): Promise<Flow> {
  const { known, comparer, runner } = parts;
  const made = [...draft.steps];
  const recorded = answersOf(draft);
  const candidates = candidatesFor(toFlow(name, made, draft, parts), recorded, runner.sendsWrites);
  comparer.noteRecording(recorded);
  let fault: string | undefined;
  for (const flow of candidates) {
    const scenario = await known.files.scenario(name, flow);
    if (!(await runner.maySignIn(scenario))) {
      fault ??= 'It signs in, and sending that to the server was not approved.';
      continue;
    }
    parts.progress(`Replaying ${name}`);
    const first = await runner.replay(scenario, { depth: 'all' });
    const [baseline, second] = faultOf(scenario, first, made) ? [] : await comparer.learn(runner, scenario, first);
    if (baseline && second && !faultOf(scenario, second, made)) {
      await known.keepFlow(scenario, baseline, flow);
      const leavesState = baseline.steps.at(-1)?.facts.storage.length !== 0 || runner.sendsWrites;
      draft.steps.splice(0, made.length);
      draft.since = performance.now();
      draft.last = { name, neededAfterLoad: leavesState ? name : undefined };
      return flow;
    }
    fault ??= faultOf(scenario, second ?? first, made);
  }
  const advice = runner.sendsWrites
    ? 'after the reset'
    : 'that the app has now, since a replay sends no write unless the person gives a reset command';
  const message = `The flow was not saved, because it does not replay from a fresh start. Record it in a new tab, from its sign-in if it has one, and with data ${advice}.`;
  throw new ToolFailure('does_not_replay', message, { content: fault });
}

/** The ways to replay a flow, from the one that tests the server most to the one that tests it least. */
function candidatesFor(flow: Flow, recorded: Answer[], sendsWrites: boolean): Flow[] {
  const answers = recorded.map(({ isSignIn: _isSignIn, ...answer }) => portableAnswer(answer));
  const signIn = recorded.findLastIndex(({ isSignIn }) => isSignIn);
  const signingIn = answers.map(
    (answer, at): Answer =>
      at === signIn ? { request: answer.request, status: answer.status, isSignIn: true } : answer,
  );
  // Reads are answered from the recording only once the server has missed a write.
  const fromFirstWrite = (all: Answer[]): Answer[] => {
    const first = all.findIndex(({ isRead }) => !isRead);
    return first < 0 ? [] : all.slice(first);
  };
  const mayRecordReads = answers.some(({ isRead }) => isRead) && !sendsWrites;
  const [byText, byPlace] = [withLocator(flow, 'near'), withLocator(flow, 'nth')];
  const withServerReads = (each: Flow): Flow[] => [
    ...(signIn >= 0 ? [{ ...each, answers: fromFirstWrite(signingIn) }] : []),
    { ...each, answers: fromFirstWrite(answers) },
  ];
  return [
    ...withServerReads(byText),
    ...(mayRecordReads ? [{ ...byText, answers, readsAreRecorded: true as const }] : []),
    // The flow's own write may have changed the text of the row that it acts on.
    ...(isDeepStrictEqual(byText, byPlace) || sendsWrites ? [] : withServerReads(byPlace)),
  ];
}

/** The flow with one way to tell each control from others of its name. */
function withLocator(flow: Flow, way: 'near' | 'nth'): Flow {
  const locate = (ref: unknown): unknown => locatedBy(way, asSavedControl(ref));
  return { ...flow, steps: flow.steps.map((step) => ({ ...step, args: mapRefs(step.args, locate) })) };
}

function toFlow(name: string, made: RecordedStep[], { last }: Draft, { recorder, redact }: SavingParts): Flow {
  const [first] = made;
  if (!first)
    throw new ToolFailure(
      'nothing_recorded',
      `Nothing has been done on this page${last ? ` since ${last.name} was saved` : ''}.`,
    );
  if (made.length > MAX_STEPS)
    throw new ToolFailure(
      'does_not_replay',
      `A flow has at most ${MAX_STEPS} steps. Record a shorter one in a new tab.`,
    );
  const originOf = (url: string): string => parseUrl(url)?.origin ?? '';
  const loadsPage = first.step.args.url !== undefined;
  const origin = originOf(first.urls[loadsPage ? 1 : 0]);
  const app = recorder.apps.get(origin)?.app;
  if (!app)
    throw new ToolFailure('not_local', 'Only what is done on a preview or a loopback page can be saved as a flow.');
  for (const [at, { step, urls, obstacle }] of made.entries()) {
    const text = JSON.stringify(step.args);
    const why =
      obstacle ??
      (step.args.url !== undefined && originOf(urls[1]) !== origin ? 'goes to another app' : undefined) ??
      (redact(text) === text ? undefined : 'holds a secret, where a flow needs its name');
    if (why)
      throw new ToolFailure(
        'does_not_replay',
        `Step ${at + 1} ${why}, so the flow was not saved. Record it in a new tab.`,
        { content: describeStep(step) },
      );
  }
  const after = loadsPage ? last?.neededAfterLoad : last?.name;
  if (after === name)
    throw new ToolFailure(
      'does_not_replay',
      `This goes on from ${name}. Give it another name, or record it in a new tab.`,
    );
  return {
    version: FLOW_VERSION,
    app,
    ...(after && { after }),
    time: new Date().toISOString(),
    steps: made.map(({ step }) => step),
    answers: [],
  };
}

/** A step has replayed if it could be made, and led to the kind of address that it led the agent to. */
function faultOf(scenario: Scenario, { failure, steps }: Replay, made: RecordedStep[]): string | undefined {
  const pathShape = (url: string): string => shapeOf(portableText(url).replace(/[?#](?![/!]).*/s, ''));
  for (const [at, { facts }] of steps.entries()) {
    const [now, then] = [facts.url[0], made[at]?.urls[1]];
    if (now && then && !made[at]?.step.popup && pathShape(now) !== pathShape(then)) {
      return `${placeOf(scenario, at)}: led to ${now}, and not to ${portableText(then)}`;
    }
  }
  return failure && `${placeOf(scenario, failure.step)}: ${failure.reason}`;
}

/** The tag of a hidden value means nothing in another session. */
function portableAnswer(answer: Answer): Answer {
  return JSON.parse(JSON.stringify(answer).replace(TAGGED_MARK, REDACTED));
}
