import { z } from 'zod';
import { ToolFailure } from '../../common/failure.js';
import { type BrowserOutput, defineBrowserTool } from '../browser-tool.js';
import { labelled, optionalText, pageId } from '../shared/arguments.js';

export const runPlaywrightCode = defineBrowserTool({
  name: 'run_playwright_code',
  description: 'Last resort: run Playwright code with `page` in scope.',
  input: z.strictObject({
    pageId,
    code: optionalText,
    deferredResultId: optionalText,
    timeoutMs: z.number().optional(),
  }),
  effect: 'change',
  label: () => labelled('Run code', 'Выполнить код'),
  code: ({ code }) => code,
  run: (): Promise<BrowserOutput> => Promise.reject(new ToolFailure('unavailable', 'Code cannot be run yet.')),
});
