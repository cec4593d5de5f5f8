import { z } from 'zod';
import { goTo } from '../browser/tab/navigation.js';
import { PageUnresponsive } from '../browser/tab/operation.js';
import type { Tab } from '../browser/tab/tab.js';
import { ToolFailure } from '../common/failure.js';
import { localized } from '../common/locales/index.js';
import { parseUrl } from '../common/url.js';
import { type BrowserToolContext, defineBrowserTool } from './browser-tool.js';
import { identity, labelled, urlArgument } from './shared/arguments.js';
import { navigateAndReport, type PageOutput } from './shared/run-on-tab.js';
import { query } from './shared/view-arguments.js';

const STUCK = 'The page hung or crashed as it loaded, and was closed. Try again, or try another URL.';
const stay = async (): Promise<void> => undefined;

export const openBrowserPage = defineBrowserTool({
  name: 'open_browser_page',
  description:
    'Open a URL in a new tab. Returns its pageId and a snapshot, with each control as: role "name" [ref]. ' +
    'Reuses your tab that is already there.',
  input: z.strictObject({
    url: urlArgument,
    query,
    identity,
    forceNew: z.boolean().optional().describe('Open another tab anyway'),
  }),
  effect: 'read',
  touches: { urls: ['url'] },
  label: ({ url }) => labelled('Open', url),

  async alternative({ url, forceNew, query, identity }, context) {
    const { host } = new URL(url);
    const isOnHost = (tab: Tab): boolean => parseUrl(tab.url)?.host === host;
    const theirs = context.tabs.all().findLast((tab) => !tab.isVisible && isOnHost(tab) && context.tabs.canShare(tab));
    if (forceNew || identity || !host || !theirs || existing(url, context)) return undefined;
    const question = {
      title: localized('Share Browser Tab?'),
      message: localized(
        'The agent wants to open {0}. You have a tab open on {1}. Share that tab with it instead?',
        url,
        host,
      ),
    };
    const isAccepted = await context.offer(question, theirs);
    if (!isAccepted) return undefined;
    await context.control();
    // The tab may have gone elsewhere in the meantime, and the approval was for this host.
    if (!isOnHost(theirs) || !context.tabs.canShare(theirs)) return undefined;
    await context.tabs.share(theirs);
    return theirs.snapshots.narrowTo(query, () =>
      navigateAndReport(context, theirs, `The user shared their own tab on that site. pageId: ${theirs.id}.`, stay),
    );
  },

  async run({ url, forceNew, query, identity }, context) {
    if (forceNew) return openTab(url, query, identity, context);
    return context.tabs.openings.run(url, async () => {
      const known = existing(url, context, identity);
      if (!known) return openTab(url, query, identity, context);
      await context.previews.refresh(known, context);
      return known.snapshots.narrowTo(query, () =>
        navigateAndReport(context, known, `Already open. pageId: ${known.id}.`, stay),
      );
    });
  },
});

async function openTab(
  url: string,
  query: string | undefined,
  identity: string | undefined,
  context: BrowserToolContext,
): Promise<PageOutput> {
  const tab = await context.tabs.open('agent', context.signal, identity);
  try {
    await context.control();
    const output = await tab.snapshots.narrowTo(query, () =>
      navigateAndReport(context, tab, `Opened. pageId: ${tab.id}.`, (operation) => goTo(operation, url)),
    );
    tab.noteOpenedAt(url);
    return output;
  } catch (error) {
    // The person may have taken over for the sake of this very tab.
    if (error instanceof ToolFailure && error.code === 'taken_over') {
      throw new ToolFailure(error.code, `${error.message} Its pageId is ${tab.id}.`);
    }
    // The model is given no id for a page that did not load, so its tab must not stay behind.
    await context.tabs.close(tab);
    throw isStuck(error) ? new ToolFailure(error.code, STUCK) : error;
  }
}

function existing(url: string, { tabs }: BrowserToolContext, identity?: string): Tab | undefined {
  const isThere = ({ url: now, opened }: Tab): boolean =>
    now === url || (opened?.asked === url && opened.landed === now);
  return tabs
    .all()
    .filter((tab) => tab.identity === identity)
    .find((tab) => tab.isVisible && tab.state === 'open' && !tab.connection.activity.unreachable && isThere(tab));
}

/** Such a failure advises a reload, which a closed tab cannot have. */
function isStuck(error: unknown): error is ToolFailure {
  return error instanceof PageUnresponsive || (error instanceof ToolFailure && error.code === 'page_crashed');
}
