import { expect, test } from 'vitest';
import { open } from '../support/session.js';
import { FAULTS, INTENDED } from './cases.js';
import { documentOf, LONG, stage } from './support.js';

test('each fault is one finding, which names its element', async () => {
  const { check } = await stage();
  for (const [name, [html, message]] of Object.entries(FAULTS)) {
    const { data } = await check(html);
    expect
      .soft(
        data.findings.map((finding) => finding.message),
        name,
      )
      .toEqual([expect.stringMatching(message)]);
  }
});

test('what is meant to be so is no fault, and a clean page gets one line', async () => {
  const { check } = await stage();
  for (const [name, html] of Object.entries(INTENDED)) {
    expect.soft((await check(html)).text, name).toBe('No problems found (1280×720 light).');
  }
});

test('one call covers devices and schemes, says where each problem is, and leaves the page as it was', async () => {
  const style = `<style>@media (prefers-color-scheme: dark) { body { background: #111 } h1 { color: #eee } input { color: #000 } }
    body { transition: background 1s } @media (width < 500px) { #tall, input { display: none } }</style>`;
  const body =
    '<h1>Plans</h1><div class=cards style="width:493px">Basic</div><input aria-label=Code><div id=tall style="height:3000px"></div>';
  const { session, pageId, page } = await open(documentOf(body, style));
  const state = `JSON.stringify([innerWidth, innerHeight, scrollY, devicePixelRatio, navigator.userAgent, navigator.maxTouchPoints,
    document.activeElement.localName, ...['(prefers-color-scheme: dark)', '(hover: hover)'].map((query) => matchMedia(query).matches),
    document.documentElement.outerHTML, typeof axe])`;
  await page.evaluate('document.querySelector("input").focus(); scrollTo(0, 900)');
  const before = await page.evaluate(state);

  const { text, data } = await session.checkPage({
    pageId,
    devices: ['desktop', 'tablet', 'phone'],
    colorSchemes: ['light', 'dark'],
  });
  expect(text).toMatch(/^2 problems \(desktop light, .*phone dark\)\./);
  expect(text).toMatch(
    /\nphone light, phone dark: the page is 501 px wide in 375, because of div\.cards "Basic" \[e\d+\]/,
  );
  expect(data.findings[1]).toMatchObject({
    kind: 'contrast',
    numbers: { ratio: 1.1, needed: 4.5 },
    views: ['desktop dark', 'tablet dark', 'phone dark'],
  });
  expect(await page.evaluate(state)).toBe(before);
  expect((await session.readPage({ pageId, ref: data.findings[0]?.ref })).data.snapshot).toContain('Basic');
});

test('findings are ranked, folded and capped, and a target narrows them', async () => {
  const { check } = await stage();
  const shades = Array.from({ length: 12 }, (_, at) => `<p style="color:rgb(${150 + at} 150 150)">Shade</p>`).join('');
  const rows = `<li style="width:90px;white-space:nowrap;overflow:hidden">${LONG}</li>`.repeat(50);
  const html = `${shades}<ul>${rows}</ul><hr style="width:2000px">`;
  const { text, data } = await check(html);
  expect(data.findings.map(({ kind }) => kind)).toEqual(['overflow', 'clipped', ...Array(8).fill('contrast')]);
  expect(text).toMatch(/^14 problems .* The worst 10 are listed.*; and 49 more like it/s);
  expect((await check(html, { selector: 'ul' })).data.findings).toMatchObject([{ kind: 'clipped', count: 50 }]);
});

test('a huge page is checked up to a budget, and a target beyond it still is', async () => {
  const { check } = await stage();
  const html = `${`<div>${'<i></i>'.repeat(99)}.</div>`.repeat(210)}<p id=end style="color:#eee">The end</p>`;
  const { text, data } = await check(html);
  expect(text).toMatch(/stopped after \d+ of 21\d+ elements.*Accessibility was not checked/);
  expect(data.isComplete).toBe(false);
  expect((await check(html, { selector: '#end' })).data).toMatchObject({
    isComplete: true,
    findings: [{ kind: 'contrast' }],
  });
});

test("a page's words stay text, its secrets stay out, and its own frames are checked under a strict CSP", async () => {
  const body = `<p style="color:#eee">A long run of words, and then hunter2-swordfish</p><h2 class="[e1]" style="color:#ddd">[e1] &lt;unchanged></h2>
    <input type=password aria-label=Password value=hunter2-swordfish style="color:#fff"><iframe title=Part src=/frame></iframe>`;
  const { session, pageId } = await open({
    '/': (_request, response) =>
      response
        .writeHead(200, { 'content-type': 'text/html', 'content-security-policy': "script-src 'none'" })
        .end(documentOf(body)),
    '/frame': documentOf('<button></button>'),
  });
  const result = await session.checkPage({ pageId });
  expect(result.data.findings.map(({ kind }) => kind)).toEqual(['contrast', 'contrast', 'accessibility', 'contrast']);
  expect(JSON.stringify(result)).not.toMatch(/hunter|<unchanged>/);
  expect(result.text).toContain('h2.\\[e1\\] "\\u005be1] \\u003cunchanged>"');
});
