import { z } from 'zod';
import { reportRequest, reportRequests } from '../inspect/network-report.js';
import { definePageTool } from './page-tool.js';
import { labelled, optionalText, pageId } from './shared/arguments.js';
import { logOutput } from './shared/log-output.js';

export const readNetwork = definePageTool({
  name: 'read_network',
  description:
    "List a page's requests (query searches bodies too), or with id show one's headers, cookies, bodies or messages.",
  input: z.strictObject({
    pageId,
    query: optionalText,
    id: optionalText.describe('e.g. r7'),
    cursor: optionalText,
  }),
  effect: 'read',
  whileDialog: 'run',
  label: ({ id, query }) => labelled('Read requests', id ?? query),

  async run(args, { tab }) {
    return args.id
      ? logOutput(tab, await reportRequest(tab, args.id, args.cursor), 'For the rest')
      : logOutput(tab, reportRequests(tab, args), 'For earlier ones');
  },
});
