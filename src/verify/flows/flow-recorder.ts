import { HIDDEN_HEADER, type LoggedRequest } from '../../browser/collectors/network-log.js';
import { operationIn } from '../../browser/collectors/operation-name.js';
import { isDevTraffic, mayChangeData } from '../../browser/collectors/request-kinds.js';
import { emulationOf } from '../../browser/emulation/emulation.js';
import type { Ending, FeatureCall, TabFeature } from '../../browser/tab/feature.js';
import type { Operation } from '../../browser/tab/operation.js';
import type { Tab } from '../../browser/tab/tab.js';
import { parseUrl } from '../../common/url.js';
import { describeRef, mapRefs } from './controls.js';
import { type Answer, type App, MAX_STEPS, STEP_TOOLS, type Step } from './flow.js';
import {
  isLocalUrl,
  isSignIn,
  isSocketPoll,
  LOCAL_ORIGIN,
  mayHaveSideEffect,
  pathOf,
  requestName,
} from './requests.js';

const MAX_VISITS = 200;
/** Headers by which a server tells the page's script what to do next, as those of htmx, Inertia and Next.js do. */
const FOR_THE_PAGE =
  /^(?:location|link|content-range|access-control-expose-headers|hx-.*|x-(?!powered-by|frame-|content-type-|xss-|request-id|runtime).*)$/i;

/** A step as the agent made it. */
export interface RecordedStep {
  step: Step;
  /** Where it was made, and where it led. */
  urls: [before: string, after: string];
  /** Why a flow cannot hold it. */
  obstacle?: string;
}

/** What the agent has done in a tab and its popups, since the last flow was saved there. */
export interface Draft {
  tabs: Tab[];
  steps: RecordedStep[];
  /** By `performance.now()`. */
  since: number;
  leftOut: Set<string>;
  /** The flow that was last saved there, and the one that it needs if the next starts by loading a page. */
  last?: { name: string; neededAfterLoad: string | undefined };
}

/** Follows the agent's use of local apps: its steps, the routes that it visits, and when it last changed their data. */
export class FlowRecorder implements TabFeature {
  /** By origin. */
  readonly apps = new Map<string, { app: App; paths: Set<string>; folder: string | undefined }>();
  /** By `Date.now()`. */
  lastWriteAt = 0;
  readonly #drafts = new WeakMap<Tab, Draft>();

  follow(tab: Tab): void {
    const draft = (tab.opener && this.#drafts.get(tab.opener)) ?? { tabs: [], steps: [], since: 0, leftOut: new Set() };
    if (draft.tabs.length < MAX_STEPS) draft.tabs.push(tab);
    this.#drafts.set(tab, draft);
    tab.attach(this);
    tab.onEachPage(({ requests }) =>
      requests.on('sent', ({ request: { method, url }, body }) => {
        if (mayChangeData(method, operationIn(body)) && isOwnTraffic(url)) this.lastWriteAt = Date.now();
      }),
    );
  }

  draftOf(tab: Tab): Draft | undefined {
    return this.#drafts.get(tab);
  }

  onOperation({ tab, trace }: Operation, { call }: FeatureCall): (ending: Ending) => void {
    const [before, snapshot] = [tab.url, tab.snapshots.latest?.text ?? ''];
    return (ending) => {
      const draft = this.#drafts.get(tab);
      if (!draft || ending === 'failed') return;
      this.#noteVisit(tab, call);
      const isOpening = call.tool.startsWith('open_');
      if (call.tool === 'run_playwright_code') draft.leftOut.add('code');
      const tool = isOpening ? 'navigate_page' : STEP_TOOLS.find((each) => each === call.tool);
      if (!tool || (isOpening && !trace.url) || draft.steps.length > MAX_STEPS) return;
      const { pageId: _pageId, element: _element, query: _query, ...given } = isOpening ? {} : call.args;
      const url = parseUrl(trace.url ?? '');
      let obstacle = url && !isLocalUrl(url.href) ? 'goes to another site' : undefined;
      const args = mapRefs({ ...given, url: url && pathOf(url) }, (ref) => {
        const control = describeRef(snapshot, String(ref));
        if (!control) obstacle = 'acts on an element that no snapshot shows';
        return control;
      });
      const popup = draft.tabs.indexOf(tab);
      if (draft.steps.length === 0 && !draft.last && !url) draft.steps.push(opening(tab, before));
      draft.steps.push({ step: { tool, args, ...(popup > 0 && { popup }) }, urls: [before, tab.url], obstacle });
    };
  }

  #noteVisit(tab: Tab, { tool, args }: FeatureCall['call']): void {
    const url = parseUrl(tab.url);
    if (!url || !isLocalUrl(url.href)) return;
    const folder = tab.environment.sources.folderOf(url.href);
    // A dev server that has restarted may have another port.
    const restarted = [...this.apps].find(
      ([origin, each]) => folder && each.folder === folder && !tab.environment.sources.folderOf(`${origin}/`),
    );
    const known = this.apps.get(url.origin) ?? restarted?.[1] ?? { app: { url: url.origin }, paths: new Set(), folder };
    if (tool === 'open_local_preview') {
      const { path, command, url: server } = args as App;
      known.app = {
        ...(known.app.path === undefined ? { path } : known.app),
        ...(command && { command }),
        ...(server && { url: server }),
      };
    }
    this.apps.set(url.origin, known);
    const document = tab.logs.network.dataSince(0).findLast(({ request }) => request.isMainDocument)?.request;
    const isPage = !document || (document.method === 'GET' && (document.status ?? 200) < 400);
    if (isPage && known.paths.size < MAX_VISITS) known.paths.add(pathOf(url));
  }
}

/** What the app's servers answered during the draft, in order. */
export function answersOf({ tabs, since }: Draft): Answer[] {
  return tabs
    .flatMap((tab) => tab.logs.network.dataSince(since).map((entry) => ({ tab, entry })))
    .sort((a, b) => a.entry.request.startedAt - b.entry.request.startedAt)
    .flatMap(({ tab, entry }) => answerTo(tab, entry) ?? []);
}

function answerTo({ logs, environment }: Tab, entry: LoggedRequest): Answer | undefined {
  const { method, url, type, status = 0, mimeType, redirectedTo } = entry.request;
  if (status < 200 || method === 'OPTIONS' || type === 'eventsource' || !isOwnTraffic(url)) return undefined;
  const { requestBody, responseBody, responseHeaders = {} } = logs.network.detailsOf(entry) ?? {};
  const { redactor } = environment;
  // A link that changes data ends in a redirect. A page that only asks for confirmation does not.
  const actsByGet = mayHaveSideEffect(url) && (type !== 'document' || redirectedTo !== undefined);
  const isRead = !mayChangeData(method, operationIn(requestBody)) && !actsByGet;
  // A page, or a file such as a template, is the app's code and must be read afresh.
  if (isRead && (type === 'document' || 'last-modified' in responseHeaders)) return undefined;
  const headers = Object.entries({ ...responseHeaders, ...(redirectedTo && { location: redirectedTo }) })
    .filter(([header, value]) => FOR_THE_PAGE.test(header) && value !== HIDDEN_HEADER)
    .map(([header, value]) => [header, redactor.text(value).replace(LOCAL_ORIGIN, '')]);
  const name = requestName(method, new URL(url), requestBody);
  return {
    request: redactor.text(name),
    status,
    ...(mimeType && { type: mimeType }),
    ...(headers.length > 0 && { headers: Object.fromEntries(headers) }),
    ...(responseBody && { body: redactor.body(responseBody) }),
    ...(isRead && { isRead }),
    ...(!isRead && isSignIn(name, requestBody) && { isSignIn: true }),
  };
}

function isOwnTraffic(url: string): boolean {
  return isLocalUrl(url) && !isDevTraffic(new URL(url)) && !isSocketPoll(new URL(url));
}

/** For a tab that was open before the agent came to it. */
function opening(tab: Tab, url: string): RecordedStep {
  const parsed = parseUrl(url);
  const device = emulationOf(tab).screen.device?.name;
  const args = { url: parsed && pathOf(parsed), ...(device && { device }) };
  return { step: { tool: 'navigate_page', args }, urls: [url, url] };
}
