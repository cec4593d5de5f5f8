import { z } from 'zod';
import { goTo } from '../../browser/navigation.js';
import { defineBrowserTool } from '../browser-tool.js';
import { labelled } from '../shared/arguments.js';
import { arrive } from '../shared/operate.js';

export const openLocalPreview = defineBrowserTool({
  name: 'open_local_preview',
  description: 'Show an HTML file of the workspace, served and reloaded on save. Returns its pageId and a snapshot.',
  input: z.strictObject({ path: z.string().min(1) }),
  effect: 'read',
  label: ({ path }) => labelled('Preview', 'Предпросмотр', path),

  async run({ path }, context) {
    const { url } = await context.previews.manager.open(path, { signal: context.signal });
    const tab = await context.tabs.open('agent', context.signal);
    return arrive(context, tab, `Opened. pageId: ${tab.id}.`, (operation) => goTo(operation, url));
  },
});
