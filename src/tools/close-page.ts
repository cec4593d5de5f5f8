import { z } from 'zod';
import { denial } from '../common/failure.js';
import { definePageTool } from './page-tool.js';
import { labelled, pageId } from './shared/arguments.js';

export const closePage = definePageTool({
  name: 'close_page',
  description: 'Close a page that you opened.',
  input: z.strictObject({ pageId }),
  effect: 'change',
  whileDialog: 'run',
  label: () => labelled('Close the page'),

  async run(_args, { tab, progress }, { tabs }) {
    if (tab.owner !== 'agent') {
      throw denial('not_owner', `Page ${tab.id} is the user's, so only they can close it.`);
    }
    progress.start();
    await tabs.close(tab);
    return { text: `Closed page ${tab.id}.`, pageId: tab.id, data: { pageId: tab.id } };
  },
});
