import { expect, test } from 'vitest';
import { runExported } from '../support/playwright-runner.js';
import { open } from '../support/session.js';
import { MODEL_LINES, RICH_EDITORS } from './rich-editors.js';

const block = (text: string) => `:is(h2, p, li):not(li *):has-text("${text}"):visible`;

test.each(Object.entries(RICH_EDITORS))(
  'in %s, only the target changes, in its own model and in the exported test too',
  { timeout: 180_000 },
  async (_name, site) => {
    const { call, page, session, pageId } = await open(await site());
    await page.waitForFunction('window.model');
    const type = async (args: object) => {
      const { status, text } = await call('type_in_page', args);
      expect(status, text).toBe('ok');
      expect(text).not.toMatch(/rewritten|not checked/);
      return page.evaluate(MODEL_LINES);
    };
    const list = ['li Pick', 'li Press'];
    expect(await type({ selector: block('Pears'), text: 'Pears are late.' })).toEqual([
      'h2 Orchard',
      'p Apples are ripe.',
      'p Pears are late.',
      ...list,
    ]);
    await type({ selector: block('Orchard'), text: 'Garden 🍐' });
    await type({ selector: block('Press'), text: 'Bottle' });
    await type({ selector: '[contenteditable]:has(h2)', select: 'ripe', text: 'sour & small' });
    await type({ selector: block('Pears'), select: 'late', key: 'ControlOrMeta+b' });
    await type({ selector: block('Pick'), key: '!' });
    const edited = ['h2 Garden 🍐', 'p Apples are sour & small.', 'p Pears are *late*.', 'li Pick!', 'li Bottle'];
    expect(await page.evaluate(MODEL_LINES)).toEqual(edited);

    const twice = await call('type_in_page', { selector: '[contenteditable]:has(h2)', select: 'are', text: 'were' });
    expect(twice.text).toMatch(/stand 2 times[\s\S]*Apples are[\s\S]*Pears are/);
    await type({ selector: block('Apples'), select: ' & small', text: '' });
    const last = edited.toSpliced(1, 1, 'p One', 'p Two');
    expect(await type({ selector: block('Apples'), text: 'One\nTwo' })).toEqual(last);

    const source = await session.exportTest(pageId);
    const checked = `await expect.poll(() => page.evaluate(${JSON.stringify(MODEL_LINES)})).toEqual(${JSON.stringify(last)});`;
    expect(await runExported({ edits: source.replace(/^}\);$/m, () => `${checked}\n});`) }), source).toEqual({
      edits: 'passed',
    });

    await type({ selector: '[contenteditable]:has(h2)', text: 'All new\nAnd more' });
    expect(
      (await page.evaluate<string[]>(MODEL_LINES)).map((line) => line.replace(/^\w+ ?/, '')).filter(Boolean),
    ).toEqual(['All new', 'And more']);
  },
);

test('lines replace a paragraph in Slate, which hears of a selection late, straight after another edit', async () => {
  const { call, page } = await open(await RICH_EDITORS.Slate());
  await page.waitForFunction('window.model');
  for (let round = 0; round < 8; round++) {
    const paragraph = { selector: 'p >> nth=0' };
    await call('type_in_page', { ...paragraph, text: 'Apples are sour.' });
    await call('type_in_page', { ...paragraph, select: ' sour', text: '' });
    const { status, text } = await call('type_in_page', { ...paragraph, text: `One\nRound ${round}` });
    expect(status, text).toBe('ok');
  }
});
