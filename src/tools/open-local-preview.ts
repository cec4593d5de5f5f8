import { z } from 'zod';
import { ensureResponsive } from '../browser/tab/navigation.js';
import type { Operation } from '../browser/tab/operation.js';
import { ToolFailure } from '../common/failure.js';
import { loopbackUrl } from '../preview/dev/named-servers.js';
import { quoted } from '../preview/dev/start-failure.js';
import type { Preview } from '../preview/types.js';
import { type BrowserOutput, defineBrowserTool } from './browser-tool.js';
import { identity, labelled, optionalText } from './shared/arguments.js';
import type { PageData } from './shared/report.js';
import { type PageOutput, runOnTab, settleAndReport } from './shared/run-on-tab.js';

/** What `open_local_preview` says: the page, and how it is served. */
export interface PreviewData extends PageData {
  preview: Preview;
}

export const openLocalPreview = defineBrowserTool({
  name: 'open_local_preview',
  description:
    "Show a project's folder or an HTML file of the workspace, using or starting its dev server. " +
    'Returns its pageId and a snapshot. The page updates on save.',
  input: z.strictObject({
    path: z.string().min(1),
    route: z.string().optional().describe('Such as /orders/7'),
    identity,
    command: optionalText.describe('To start an unknown server'),
    url: optionalText
      .refine((url) => !url || loopbackUrl(url), 'expected an http or https URL on localhost')
      .describe('Of a running one'),
  }),
  touches: { urls: ['url'] },
  effect: 'read',
  label: ({ path, route }) => labelled('Preview', route ? `${path} ${route}` : path),

  async run({ path, route, command, url, identity }, context): Promise<BrowserOutput<PreviewData>> {
    const { preview, previewTab, describeCopy } = await context.previews.open(
      path,
      { route, command, url },
      context,
      identity,
    );
    const { tab } = previewTab;
    return previewTab.openings.run(async () => {
      await context.previews.refresh(tab, context);
      if (!(await ensureResponsive(tab, context.signal))) await context.tabs.revive(tab, context.signal);
      // An error page does not update itself, so it is asked for again.
      const isThere = previewTab.shows(preview, Boolean(route)) && !isError(previewTab.documentStatus);
      if (preview.logTail) tab.report({ kind: 'preview', text: `The end of the server's log:\n${preview.logTail}` });
      const summary = (status = 200): string => {
        const outcome = isError(status) ? describeError(status) : isThere ? 'Already open.' : 'Opened.';
        return [
          outcome,
          `pageId: ${tab.id}.`,
          describe(preview),
          ...(preview.notes ?? []),
          ...describeCopy(status >= 500),
        ].join(' ');
      };
      const show = async (operation: Operation): Promise<PageOutput> => {
        operation.progress.completeWithNextInput(summary());
        operation.trace.preview = { origin: new URL(preview.url).origin, command: preview.command };
        if (!isThere) await previewTab.go(operation, preview.url);
        return settleAndReport(context, operation, { text: summary(previewTab.documentStatus) }, true);
      };
      const output = await runOnTab(context, tab, show).catch((error: unknown) => {
        // The tab stays, since saving the file again is what fixes it.
        if (!(error instanceof ToolFailure)) throw error;
        throw new ToolFailure(error.code, `${error.message} pageId: ${tab.id}.`, error);
      });
      if (!isThere) tab.noteOpenedAt(preview.url);
      return { ...output, data: output.data && { ...output.data, preview } };
    });
  },
});

function isError(status = 200): boolean {
  return status >= 400;
}

function describeError(status: number): string {
  const advice = status === 404 ? ' Check the route.' : '';
  return `The server answered HTTP ${status}, so this is an error page.${advice}`;
}

function describe({ kind, framework, command, runBy, homeInstead, reason, otherUrls = [] }: Preview): string {
  if (kind === 'static') return 'It updates when its files are saved.';
  const server = framework ? `${framework} dev server` : 'dev server';
  if (kind === 'file') {
    return `No ${server} runs, so this is the plain file. ${reason} Call open_local_preview again to retry.`;
  }
  const origin = runBy
    ? { person: "the user's own, already running", host: 'named by the host' }[runBy]
    : quoted(command ?? '');
  const home = homeInstead ? ' It has no URL for that path, so this is its home page. Give "route" for another.' : '';
  const others =
    otherUrls.length > 0 ? ` It also serves ${otherUrls.map((url) => new URL(url).origin).join(', ')}.` : '';
  // The page is reloaded for such a server, but nothing says that the server itself watches files.
  const updates = framework ? 'updates it on save' : 'serves it, and the page reloads on save';
  return `The ${server} (${origin}) ${updates}.${home}${others}`;
}
