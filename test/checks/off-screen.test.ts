import { expect, test } from 'vitest';
import { previewOf } from '../preview/session-support.js';
import { serve } from '../support/server.js';
import { documentOf, stage } from './support.js';

const HIDES = '<style>html { overflow-x: hidden }</style>';
const row = (style = '') =>
  `<div style="display:flex;${style}"><div style="flex:none;width:399px">Plan</div><button>Buy</button></div>`;
const slides = '<div class=slide style="flex:none;width:100%"><button>Next</button></div>'.repeat(3);

test('a control that is pushed off the screen is found, and one that is put there is not', async () => {
  const { check } = await stage();
  const offScreen = async (html: string) =>
    (await check(html, { devices: ['phone'] })).data.findings
      .filter(({ kind }) => kind === 'offscreen')
      .map(({ message }) => message);
  expect(await offScreen(HIDES + row())).toEqual([
    expect.stringMatching(/^button "Buy" \[e\d+\] is off the screen, at x = 407 in a viewport of 375/),
  ]);
  for (const pushed of [
    `${HIDES}<button style="position:absolute;left:407px">Buy</button>`,
    `<main style="overflow-x:clip">${row()}</main>`,
    row('position:fixed;inset:0 0 auto'),
    `<html dir=rtl><style>body { direction: rtl; overflow-x: hidden }</style>${row()}`,
  ]) {
    expect(await offScreen(pushed), pushed).toHaveLength(1);
  }
  for (const meant of [
    row(),
    HIDES + row('overflow-x:auto'),
    `${HIDES}<nav style="position:fixed;left:100%;width:200px"><button>Shut drawer</button></nav>`,
    `${HIDES}<nav style="transform:translateX(100%)"><button>Moved drawer</button></nav>`,
    `${HIDES}<a href=#main style="position:absolute;left:-9999px">Skip</a>`,
    `<div style="overflow:hidden"><div style="display:flex">${slides}</div></div>`,
  ]) {
    expect(await offScreen(meant), meant).toEqual([]);
  }
});

test('elements that are not drawn count towards no limit', async () => {
  const { check } = await stage();
  const { data } = await check(
    `<main><input><button style="width:30px;height:30px"></button><div hidden>${'<div><span>Zone</span></div>'.repeat(3100)}</div></main>`,
  );
  expect(data.isComplete).toBe(true);
  expect(data.findings.map(({ message }) => /\(([\w-]+)\)$/.exec(message)?.[1]).sort()).toEqual([
    'button-name',
    'label',
  ]);
});

test("both sides of each breakpoint are tried, in any spelling and in another origin's sheet", async () => {
  const other = await serve({
    '/a.css': (_request, response) =>
      response.setHeader('content-type', 'text/css').end('@media (max-width: 991.98px) { p { order: 1 } }'),
  });
  const { check, page } = await stage();
  await page.addStyleTag({ url: `${other.url}/a.css` });
  const styles =
    '@media (min-width: 40em) { .wide { width: 640px } } @media (400px < width <= 500px) { p { order: 2 } } @media print { p { order: 3 } }';
  const { data } = await check(`<style>${styles}</style><div class=wide>Plans</div>`, { breakpoints: true });
  expect(data.views.map((view) => Number.parseInt(view, 10))).toEqual([1280, 400, 401, 500, 501, 639, 640, 991, 992]);
  expect(data.findings).toMatchObject([{ kind: 'overflow', views: ['640 px light'] }]);
  expect(await page.evaluate(() => innerWidth)).toBe(1280);
});

test('a covered control has the line of its cover', async () => {
  const body =
    '<div style="position:relative">\n<button>Buy</button>\n<div class=veil style="position:absolute;inset:0"></div></div>';
  const { session, pageId } = await previewOf({ 'index.html': documentOf(body) });
  expect((await session.checkPage({ pageId })).data.findings).toMatchObject([
    { kind: 'covered', source: 'index.html:4' },
  ]);
});

test('a crash neither takes an old problem away, nor does its fix bring a new one', async () => {
  const draw = `document.body.insertAdjacentHTML('beforeend', '<p style="color:#ccc">Small print</p>')`;
  const { save, read } = await previewOf({ 'index.html': documentOf('<script src=app.js></script>'), 'app.js': draw });
  for (const script of [`null.crash; ${draw}`, draw]) {
    save('app.js', script);
    expect((await read()).text).not.toContain('problem');
  }
});
