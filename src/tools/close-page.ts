import { z } from 'zod';
import { ToolFailure } from '../common/failure.js';
import { defineBrowserTool } from './browser-tool.js';
import { labelled, pageId } from './shared/arguments.js';

export const closePage = defineBrowserTool({
  name: 'close_page',
  description: 'Close a page that you opened.',
  input: z.strictObject({ pageId }),
  effect: 'change',
  leavesPage: true,
  label: () => labelled('Close the page', 'Закрыть страницу'),

  async run(args, { tabs }) {
    const tab = tabs.get(args.pageId);
    if (tab.owner !== 'agent') {
      throw new ToolFailure('not_owner', `Page ${tab.id} is the user's, so only they can close it.`, {
        status: 'denied_by_policy',
      });
    }
    await tabs.close(tab);
    return { text: `Closed page ${tab.id}.`, pageId: tab.id, data: { pageId: tab.id } };
  },
});
