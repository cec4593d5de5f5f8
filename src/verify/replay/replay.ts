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
import { makeDeterministic, type PageSurvey } from './page-scripts.js';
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
    context.addInitScript(makeDeterministic, Date.parse(scenario.time) - Date.now()),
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
    const observing = { depth, traced, isWholePage, since, earlierLines, reported: done.reported, network: sent };
    const { links, ...observation } = await observeTab(shown, signal, observing);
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
): Promise<Pick<ObserveOptions, 'reported'> | { reason: string; control?: string }> {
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
    const wanted = asSavedControl(saved);
    const ref = findRef(tab.snapshots.latest?.text ?? '', wanted);
    if (!ref) missing ??= wanted.control;
    return ref;
  });
  if (missing) return { reason: `${missing} is not on the page as it was`, control: missing };
  const url = typeof args.url === 'string' ? new URL(args.url, appUrl).href : undefined;
  const result = await call(tool, { ...withRefs, ...(url && { url }) });
  if (result.status !== 'ok') {
    const reason = firstLine(portableText(result.text)).replace(/\be\d+\b/g, 'the control');
    return { reason, control: typeof args.selector === 'string' ? args.selector : undefined };
  }
  // A reading waits for what was named as pending. An idle loop would take the whole of that wait, in every replay.
  const { events = [], pending = [] } = dataOf(result);
  const afterWait = pending.some((name) => !name.endsWith(IDLE_SO_FAR)) ? dataOf(await call('read_page', {})) : {};
  return { reported: [...events, ...(afterWait.events ?? [])] };
}

function dataOf({ data }: ToolResult): { events?: ObserveOptions['reported']; pending?: string[] } {
  return data ?? {};
}

async function observeTab(tab: Tab, signal: AbortSignal, options: ObserveOptions): ReturnType<typeof observe> {
  const operation = new Operation(tab, { signal });
  try {
    return await observe(operation, options);
  } catch (error) {
    signal.throwIfAborted();
    // A page under a dialog cannot be read, and neither can one that is stuck or has crashed.
    const { dialog } = tab;
    if (!dialog && !(error instanceof ToolFailure)) throw error;
    const facts = factsOf(() => []);
    if (dialog) {
      const line = `${dialog.type()} dialog: ${JSON.stringify(dialog.message())}`;
      facts.text.push(portableText(tab.environment.redactor.text(line)));
    } else facts.errors.push('the page does not respond');
    return { facts, details: {}, links: [] };
  } finally {
    operation.end();
  }
}
