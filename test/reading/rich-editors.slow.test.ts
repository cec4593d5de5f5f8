import { expect, test } from 'vitest';
import { RICH_EDITORS } from '../acting/rich-editors.js';
import { open } from '../support/session.js';

test.each(Object.entries(RICH_EDITORS))(
  '%s reads with its structure, takes text by the ref of a block, and shows a mark as a change',
  { timeout: 120_000 },
  async (_name, site) => {
    const { call, page } = await open(await site());
    await page.waitForFunction('window.model');
    const { text } = await call('read_page', { full: true });
    expect(text.replace(/^ +|e\d+/gm, '')).toContain(
      'type=rich\n## Orchard []\nApples are ripe. []\nPears are green. []\n- Pick []\n- Press []',
    );
    const ref = /Pears are green\. \[(e\d+)\]/.exec(text)?.[1];
    await call('type_in_page', { ref, text: 'Pears are late.' });
    expect(await page.evaluate('model()')).toMatch(/Apples.*Pears(?:\s|&nbsp;)are(?:\s|&nbsp;)late/s);
    const apples = /Apples are ripe\. \[(e\d+)\]/.exec(text)?.[1];
    const bolded = await call('type_in_page', { ref: apples, select: 'ripe', key: 'ControlOrMeta+b' });
    expect(bolded.text).toContain('Apples are **ripe**.');
  },
);
