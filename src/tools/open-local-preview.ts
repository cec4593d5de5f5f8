import { z } from 'zod';
import { ensureResponsive } from '../browser/tab/navigation.js';
import type { Operation } from '../browser/tab/operation.js';
import { ToolFailure } from '../common/failure.js';
import type { Preview } from '../preview/types.js';
import { type BrowserOutput, defineBrowserTool } from './browser-tool.js';
import { labelled } from './shared/arguments.js';
import { navigateAndReport } from './shared/operate.js';
import type { PageData } from './shared/report.js';

/** What `open_local_preview` says: the page, and how it is served. */
export interface PreviewData extends PageData {
  preview: Preview;
}

export const openLocalPreview = defineBrowserTool({
  name: 'open_local_preview',
  description:
    "Show an HTML file of the workspace, starting its project's dev server if it has one. " +
    'Returns its pageId and a snapshot. The page updates on save.',
  input: z.strictObject({ path: z.string().min(1) }),
  effect: 'read',
  label: ({ path }) => labelled('Preview', 'Предпросмотр', path),

  async run({ path }, context): Promise<BrowserOutput<PreviewData>> {
    const { preview, live } = await context.previews.open(path, context);
    const { tab } = live;
    return live.openings.run(async () => {
      await context.previews.refresh(tab, context);
      const isThere = live.shows(preview);
      if (!(await ensureResponsive(tab, context.signal))) await context.tabs.revive(tab, context.signal);
      if (preview.logTail) tab.report({ kind: 'preview', text: `The end of the server's log:\n${preview.logTail}` });
      const text = `${isThere ? 'Already open' : 'Opened'}. pageId: ${tab.id}. ${describe(preview)}`;
      const navigate = async (operation: Operation): Promise<void> => {
        if (!live.shows(preview)) await live.go(operation, preview);
      };
      const output = await navigateAndReport(context, tab, text, navigate).catch((error: unknown) => {
        // The tab stays, since saving the file again is what mends it.
        if (!(error instanceof ToolFailure)) throw error;
        throw new ToolFailure(error.code, `${error.message} pageId: ${tab.id}.`, error);
      });
      if (!isThere) tab.noteOpenedAt(preview.url);
      return { ...output, data: output.data && { ...output.data, preview } };
    });
  },
});

function describe({ kind, framework, command, homeInstead, reason }: Preview): string {
  if (kind === 'static') return 'It updates when its files are saved.';
  if (kind === 'file') {
    return `No ${framework} dev server runs, so this is the plain file. ${reason} Call open_local_preview again to retry.`;
  }
  const home = homeInstead ? ' It has no address for that file, so this is its home page.' : '';
  return `The ${framework} dev server ("${command}") updates it on save.${home}`;
}
