import { z } from 'zod';
import type { Tab } from '../browser/tab/tab.js';
import type { Tabs } from '../browser/tab/tabs.js';
import { clip, count } from '../common/text.js';
import { ignore, withTimeout } from '../common/waiting.js';
import { inertLine, quote } from '../snapshot/escape.js';
import { type BrowserOutput, defineBrowserTool } from './browser-tool.js';
import { labelled } from './shared/arguments.js';

/** The pages that the agent knows, and the number of those that it does not. */
export interface PageList {
  pages: { pageId: string; title: string; url: string; shared: boolean; identity?: string }[];
  /** The person's private tabs, and pages that the rules hide. */
  others: number;
}

const TITLES_MS = 1000;

export const listBrowserPages = defineBrowserTool({
  name: 'list_browser_pages',
  description: 'List your open pages: pageId, title and URL.',
  input: z.strictObject({}),
  effect: 'read',
  label: () => labelled('List pages'),

  async run(_args, { tabs, decideAt }) {
    await withTimeout(Promise.all(tabs.all().map((tab) => tab.refreshTitle())), TITLES_MS, ignore);
    return listPages(tabs, (url) => decideAt(url).effect !== 'deny');
  },
});

export function listPages(tabs: Tabs, mayList: (url: string) => boolean): BrowserOutput<PageList> {
  const visible = tabs.all().filter((tab) => tab.isVisible);
  const listed = visible.filter((tab) => mayList(tab.url));
  const blocked = visible.filter((tab) => !listed.includes(tab)).map(({ id }) => id);
  const privateTabs = tabs.all().length - visible.length;
  const pages = listed.map(describe);
  const sentences = [
    pages.length > 0 ? `You have ${count(pages.length, 'page')} open.` : 'You have no page open.',
    blocked.length > 0 && `The rules hide ${blocked.join(', ')}.`,
    privateTabs > 0 && `The user has ${count(privateTabs, 'private tab')}, not shared with you.`,
  ];
  const lines = pages.map(({ pageId, title, url, shared }, index) => {
    const tab = listed[index];
    const notes = [
      shared && 'shared by the user',
      tab?.identity && `identity ${quote(tab.identity)}`,
      tab?.state === 'crashed' && 'crashed',
      tab?.dialog && 'dialog waiting',
    ];
    const note = notes.filter(Boolean).join(', ');
    return `${pageId} ${quote(clip(title, 200))} ${clip(inertLine(url), 500)}${note && ` (${note})`}`;
  });
  return {
    text: sentences.filter(Boolean).join(' '),
    content: lines.join('\n'),
    data: { pages, others: privateTabs + blocked.length },
  };
}

function describe({
  id,
  url,
  title,
  owner,
  identity,
  environment: { mayShow, redactor },
}: Tab): PageList['pages'][number] {
  return {
    pageId: id,
    // Another page writes a blank one's title, and that page may be hidden.
    title: mayShow(url) && !url.startsWith('about:') ? redactor.text(title) : '',
    url: redactor.text(url),
    shared: owner === 'person',
    ...(identity && { identity }),
  };
}
