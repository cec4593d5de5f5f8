import { z } from 'zod';
import { ToolFailure } from '../common/failure.js';
import { count } from '../common/text.js';
import type { ExportedTest } from '../export/test-source.js';
import type { BrowserOutput } from './browser-tool.js';
import { definePageTool } from './page-tool.js';
import { labelled, optionalText, pageId } from './shared/arguments.js';

export const exportTest = definePageTool({
  name: 'export_test',
  description: 'Get a @playwright/test file that repeats and checks what you did on a page.',
  input: z.strictObject({ pageId, title: optionalText }),
  effect: 'read',
  whileDialog: 'run',
  label: () => labelled('Export a test', 'Экспортировать тест'),

  async run({ title }, { tab, limits }, { recorder }): Promise<BrowserOutput<ExportedTest>> {
    const data = await recorder.export(tab.id, title);
    if (data.source.length > limits.resultChars - 300) {
      const size = `${data.source.length} characters, and a result holds ${limits.resultChars}`;
      throw new ToolFailure('result_too_large', `The test has ${size}. Repeat a shorter flow in a new tab.`);
    }
    const gaps = data.gaps > 0 ? ` ${count(data.gaps, 'place is', 'places are')} marked "Not exported".` : '';
    return { pageId: tab.id, text: `Save this as a .spec.ts file.${gaps}`, content: data.source, data };
  },
});
