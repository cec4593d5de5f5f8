import { z } from 'zod';
import type { Tab } from '../browser/tab/tab.js';
import { denial, ToolFailure } from '../common/failure.js';
import { reportConsole, reportServerOutput } from '../inspect/console-report.js';
import type { BrowserToolContext } from './browser-tool.js';
import { definePageTool } from './page-tool.js';
import { labelled, optionalText, pageId } from './shared/arguments.js';
import { logOutput } from './shared/log-output.js';

export const readConsole = definePageTool({
  name: 'read_console',
  description: "Read a page's console messages in full with their source lines, or its dev server's output.",
  input: z.strictObject({
    pageId,
    query: optionalText,
    level: z.enum(['debug', 'log', 'info', 'warning', 'error']).optional().describe('And above'),
    source: z.enum(['page', 'server']).optional(),
    cursor: optionalText,
  }),
  effect: 'read',
  whileDialog: 'run',
  label: ({ query }) => labelled('Read the console', query),

  async run(args, { tab }, context) {
    const report =
      args.source === 'server'
        ? reportServerOutput(tab, serverOutputOf(tab, context), args)
        : await reportConsole(tab, args, context.signal);
    return logOutput(tab, report, 'For earlier ones');
  },
});

function serverOutputOf(tab: Tab, { previews }: BrowserToolContext): Parameters<typeof reportServerOutput>[1] {
  if (!tab.environment.mayInspect(tab.url) && previews.serves(tab.url)) {
    throw denial(
      'inspect_off',
      "The inspect policy hides the dev server's output. Its errors still come with results.",
    );
  }
  const output = previews.serverOutput(tab.url);
  if (output) return output;
  throw new ToolFailure(
    'no_server_output',
    'This page is not from a dev server that open_local_preview started. If someone else started one, its output is ' +
      "in their terminal. For the page's own console, leave source out.",
  );
}
