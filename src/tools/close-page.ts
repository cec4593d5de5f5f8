import { z } from 'zod';
import { denial } from '../common/failure.js';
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
      throw denial('not_owner', `Page ${tab.id} is the user's, so only they can close it.`);
    }
    await tabs.close(tab);
    return { text: `Closed page ${tab.id}.`, pageId: tab.id, data: { pageId: tab.id } };
  },
});
