import { z } from 'zod';
import { ToolFailure } from '../common/failure.js';
import { count } from '../common/text.js';
import { charsWithin } from '../common/tokens.js';
import type { ExportedTest } from '../export/test-source.js';
import type { BrowserOutput } from './browser-tool.js';
import { definePageTool } from './page-tool.js';
import { labelled, optionalText, pageId } from './shared/arguments.js';

const WRAPPING_CHARS = 300;

export const exportTest = definePageTool({
  name: 'export_test',
  description: 'Get a @playwright/test file that repeats and checks what you did on a page.',
  input: z.strictObject({
    pageId,
    title: optionalText,
    steps: z.array(z.int()).optional().describe('Only these, by number'),
  }),
  effect: 'read',
  whileDialog: 'run',
  label: () => labelled('Export a test'),

  async run({ title, steps }, { tab, limits }, { recorder }): Promise<BrowserOutput<ExportedTest>> {
    const { outline, ...data } = await recorder.export(tab.id, title, steps);
    const content = `${data.source}\n${outline}`;
    const { resultChars, resultTokens = Number.POSITIVE_INFINITY } = limits;
    const room = Math.min(resultChars, charsWithin(content, resultTokens - WRAPPING_CHARS));
    if (content.length > room - WRAPPING_CHARS) {
      const size = `${data.source.length} characters, and a result holds ${room}`;
      throw new ToolFailure('result_too_large', `The test has ${size}. Choose fewer with steps.`, { content: outline });
    }
    const gaps = data.gaps > 0 ? ` ${count(data.gaps, 'place is', 'places are')} marked "Not exported".` : '';
    return {
      pageId: tab.id,
      text: `Save this as a .spec.ts file.${gaps}`,
      content,
      data,
    };
  },
});
