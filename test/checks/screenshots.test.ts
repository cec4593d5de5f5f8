import { PNG } from 'pngjs';
import type { ToolImage } from 'tabwarden';
import { expect, test } from 'vitest';
import { open } from '../support/session.js';
import { documentOf } from './support.js';

const MARK = [214, 0, 127];
const BLUE = [0, 0, 255];

function colorAt(image: ToolImage | undefined, x: number, y: number) {
  const { data, width } = PNG.sync.read(Buffer.from(image?.data ?? '', 'base64'));
  return [...data.subarray((y * width + x) * 4, (y * width + x) * 4 + 3)];
}

test('compare: carets, animations and protected values are no change; a change is outlined and named', async () => {
  const { session, pageId, page } = await open(
    documentOf(`<style>@keyframes turn { to { rotate: 1turn } } @keyframes grow { from { width: 0 } }</style>
      <input autofocus aria-label=Name><input type=password id=secret value=first-one>
      <p style="width:50px;animation:turn 1s linear infinite">Wait</p><hr style="width:900px;animation:grow 60s linear">
      <canvas id=noise width=40 height=40></canvas>
      <button id=buy style="position:absolute;left:600px;top:300px;width:100px;height:40px;border:0;background:#ccc">Buy</button>`),
  );
  const compare = (args = {}) => session.screenshotPage({ pageId, compare: true, ...args });
  expect((await compare()).text).toContain('no earlier picture');
  await page.evaluate('secret.value = "quite-another-one"');
  const same = await compare();
  expect([same.text, same.image, same.data.kind]).toEqual(['<unchanged>', undefined, 'unchanged']);
  expect(await page.evaluate('document.getAnimations().map((each) => each.playbackRate)')).toEqual([1, 1]);

  await page.evaluate('buy.style.background = "#c4c4c4"');
  const changed = await compare();
  expect(changed.text).toMatch(/1 region has changed.*\n1\. 100×40 at 600,300: button#buy "Buy" \[e\d+\]\n/s);
  expect(colorAt(changed.image, 650, 343)).toEqual(MARK);
  expect((await compare({ selector: '#buy' })).text).toContain('no earlier picture');

  await page.evaluate(`(function draw(time) {
    const context = noise.getContext('2d');
    context.fillStyle = 'rgb(' + [0, 0, 0].map(() => Math.random() * 255) + ')';
    context.fillRect(0, 0, 40, 40);
    requestAnimationFrame(draw);
  })()`);
  expect((await compare()).text).toMatch(/keep moving: canvas#noise.*<unchanged>$/s);
});

test('a scaled picture says how its pixels map to points, and annotate draws the refs that can be seen', async () => {
  const { session, pageId, ref } = await open({
    '/': documentOf(`<button style="position:absolute;left:1000px;top:400px;width:200px;height:100px">Go</button>
      <iframe src=/frame style="position:absolute;left:0;top:200px;border:0"></iframe>
      <a href=/far style="position:absolute;top:3000px">Far</a>`),
    '/frame': '<button style="position:absolute;left:40px;top:40px;width:100px;height:60px">Inner</button>',
  });
  await session.navigatePage({ pageId, width: 4000, height: 1000 });
  const { text, image, data } = await session.screenshotPage({ pageId, annotate: true });
  expect(text).toContain("Scaled to 50%: multiply a pixel's x and y by 2 for its point in the viewport.");
  expect(data.picture).toEqual({ x: 0, y: 0, width: 4000, height: 1000, scale: 0.5 });
  expect(text).toContain(`button "Go" [${ref('button "Go"')}]`);
  expect(text).not.toContain('Far');
  expect([colorAt(image, 550, 250), colorAt(image, 45, 150)]).toEqual([MARK, MARK]);
});

test('fullPage shows all of a page whose <main> scrolls, or says what is missing', async () => {
  const content = '<div style="height:1500px"></div><div style="height:100px;background:#00f"></div>';
  const { session, pageId, page } = await open(
    documentOf(`<style>body { margin: 0; height: 100vh; display: flex; flex-direction: column }</style>
      <header style="flex:none;height:50px"></header><main style="overflow:auto">${content}</main>`),
  );
  await page.evaluate('document.querySelector("main").scrollTop = 200');
  const { image, text } = await session.screenshotPage({ pageId, fullPage: true });
  expect([text, colorAt(image, 600, 1600)]).toEqual(['Screenshot of the full page, 1280×1650 px.', BLUE]);
  expect(await page.evaluate('[innerHeight, document.querySelector("main").scrollTop]')).toEqual([720, 200]);

  await page.evaluate('document.querySelector("main").style.maxHeight = "600px"');
  const partial = await session.screenshotPage({ pageId, fullPage: true });
  expect(partial.text).toMatch(/1280×720 px\. Some of it is missing.*main \[e\d+\] scrolls inside, and hides 1000 px/s);
});

test('fullPage shows sections that fade in on scroll, even those that fade out again', async () => {
  const { session, pageId, page } = await open(
    documentOf(`<style>body { margin: 0 } section { height: 400px; background: #00f; opacity: 0; transition: opacity .4s } .in { opacity: 1 }</style>
      <div style="height:800px"></div><section id=once>A</section><section id=again>B</section><section id=never>C</section>
      <script>const observer = new IntersectionObserver((entries) => entries.forEach(({ target, isIntersecting }) =>
        target.classList.toggle('in', isIntersecting || (target === once && once.className === 'in'))));
      observer.observe(once); observer.observe(again); scrollTo(0, 30)</script>`),
  );
  const { image, text } = await session.screenshotPage({ pageId, fullPage: true });
  expect([colorAt(image, 600, 1000), colorAt(image, 600, 1400)]).toEqual([BLUE, BLUE]);
  expect(text).toMatch(/section#never "C" \[e\d+\] is transparent/);
  await expect.poll(() => page.evaluate('scrollY')).toBe(30);
});
