import type { BrowserContext } from 'playwright-core';
import { Operation } from '../../browser/tab/operation.js';
import type { Tab } from '../../browser/tab/tab.js';
import type { Tabs } from '../../browser/tab/tabs.js';
import { ToolFailure } from '../../common/failure.js';
import type { ToolResult } from '../../common/result.js';
import { firstLine } from '../../common/text.js';
import { IDLE_SO_FAR } from '../../page/waiting/facts.js';
import { asSavedControl, findRef, mapRefs } from '../flows/controls.js';
import { type Answer, factsOf, type Scenario, type Step } from '../flows/flow.js';
import { type Observation, type ObserveOptions, observe, portableText } from './observe.js';
import { holdSteady, type PageSurvey } from './page-scripts.js';
import { type NetworkOptions, ReplayNetwork } from './replay-network.js';
import type { ServedRead } from './served-content.js';

/** A session for one replay. It has the agent's rules and secrets, and none of its tabs or site data. */
export interface ReplaySession {
  tabs: Tabs;
  call(tool: string, args: object, signal: AbortSignal): Promise<ToolResult>;
  close(): Promise<void>;
}

export type SiteState = Awaited<ReturnType<BrowserContext['storageState']>>;

export interface ReplayOptions extends Pick<NetworkOptions, 'sends'>, Pick<ObserveOptions, 'depth' | 'traced'> {
  /** Any URL of the app. */
  appUrl: string;
  signal: AbortSignal;
  state?: SiteState;
  keepsState?: boolean;
}

/** One run of a scenario. */
export interface Replay {
  /** One for each step that ran. */
  steps: Observation[];
  /** Why the next step did not. A negative `step` is one of the flow that it begins with. */
  failure?: { step: number; reason: string; control?: string };
  links: PageSurvey['links'];
  heldBack: number;
  answers: Answer[];
  /** All that it got from the server. Absent if that cannot be asked for again. */
  reads?: ServedRead[];
  state?: SiteState;
}

type StepData = { events?: ObserveOptions['told']; pending?: string[] } | undefined;

export async function replay(session: ReplaySession, scenario: Scenario, options: ReplayOptions): Promise<Replay> {
  const { signal, sends, depth, traced } = options;
  const first = await session.tabs.open('agent', signal);
  const tabs = [first];
  session.tabs.on('added', (tab) => tabs.push(tab));
  const context = first.page.context();
  const { answers, readsAreRecorded = false, setup } = scenario;
  const network = new ReplayNetwork({ answers, readsAreRecorded, sends, signal, environment: first.environment });
  if (options.state) await context.setStorageState(options.state);
  await Promise.all([
    network.attach(context),
    context.addInitScript(holdSteady, Date.parse(scenario.time) - Date.now()),
  ]);

  const result: Replay = { steps: [], links: [], heldBack: 0, answers: network.answers };
  const earlierLines = new Set<string>();
  for (const [at, step] of [...setup, ...scenario.steps].entries()) {
    const since = performance.now();
    network.isLoading = step.tool === 'navigate_page';
    const tab = tabs[step.popup ?? 0];
    const done = tab ? await perform(session, tab, step, options) : { reason: 'its popup did not open' };
    if ('reason' in done) {
      result.failure = { step: at - setup.length, ...done };
      break;
    }
    const sent = await network.takeFacts();
    if (at < setup.length) continue;
    const shown = tab?.state === 'open' ? tab : first;
    const isWholePage = scenario.kind === 'route';
    const { links, ...observation } = await look(shown, signal, {
      depth,
      traced,
      isWholePage,
      since,
      earlierLines,
      told: done.told,
      network: sent,
    });
    result.steps.push(observation);
    result.links.push(...links);
  }
  return {
    ...result,
    heldBack: network.heldBack,
    reads: network.hasStreams || sends === 'all' ? undefined : network.reads,
    state: options.keepsState ? await context.storageState({ indexedDB: true }) : undefined,
  };
}

async function perform(
  session: ReplaySession,
  tab: Tab,
  { tool, args }: Step,
  { signal, appUrl }: ReplayOptions,
): Promise<Pick<ObserveOptions, 'told'> | { reason: string; control?: string }> {
  const call = async (name: string, given: object): Promise<ToolResult> => {
    const result = await session.call(name, { ...given, pageId: tab.id }, signal);
    signal.throwIfAborted();
    if (result.code?.startsWith('browser_') && result.code !== 'browser_error')
      throw new ToolFailure('browser_crashed', result.text);
    return result;
  };
  // A popup has not been read yet.
  if (!tab.snapshots.latest && tool !== 'navigate_page') await call('read_page', {});
  let missing: string | undefined;
  const withRefs = mapRefs(args, (saved) => {
    const ref = findRef(tab.snapshots.latest?.text ?? '', asSavedControl(saved));
    if (!ref) missing ??= asSavedControl(saved).control;
    return ref;
  }) as Step['args'];
  if (missing) return { reason: `${missing} is not on the page as it was`, control: missing };
  const url = typeof args.url === 'string' ? new URL(args.url, appUrl).href : undefined;
  const results = [await call(tool, { ...withRefs, ...(url && { url }) })];
  const [{ status, text, data }] = results as [ToolResult];
  if (status !== 'ok') {
    const reason = firstLine(portableText(text)).replace(/\be\d+\b/g, 'the control');
    return { reason, control: typeof args.selector === 'string' ? args.selector : undefined };
  }
  // A reading waits for what was named as pending. An idle loop would take the whole of that wait, in every replay.
  if ((data as StepData)?.pending?.some((name) => !name.endsWith(IDLE_SO_FAR)))
    results.push(await call('read_page', {}));
  return { told: results.flatMap((each) => (each.data as StepData)?.events ?? []) };
}

async function look(tab: Tab, signal: AbortSignal, options: ObserveOptions): ReturnType<typeof observe> {
  const operation = new Operation(tab, { signal });
  try {
    return await observe(operation, options);
  } catch (error) {
    signal.throwIfAborted();
    // A page under a dialog cannot be read, and neither can one that is stuck or has crashed.
    const { dialog } = tab;
    if (!dialog && !(error instanceof ToolFailure)) throw error;
    const state = dialog
      ? {
          text: [
            portableText(tab.environment.redactor.text(`${dialog.type()} dialog: ${JSON.stringify(dialog.message())}`)),
          ],
        }
      : { errors: ['the page does not respond'] };
    const facts = { ...factsOf(() => []), ...state };
    return { facts, details: {}, links: [] };
  } finally {
    operation.end();
  }
}
