import type { ToolImage } from 'tabwarden';
import { expect, test } from 'vitest';
import { sharedBrowser } from '../support/browser.js';
import { open } from '../support/session.js';

/** The picture's true size, and the colour in its middle. */
async function decode({ data, mediaType }: ToolImage) {
  const page = await (await sharedBrowser()).newPage();
  const decoded = await page.evaluate(async (source) => {
    const image = await createImageBitmap(await (await fetch(source)).blob());
    const context = new OffscreenCanvas(image.width, image.height).getContext('2d');
    context?.drawImage(image, 0, 0);
    const colour = [...(context?.getImageData(image.width / 2, image.height / 2, 1, 1).data ?? [])].slice(0, 3);
    return { width: image.width, height: image.height, colour };
  }, `data:${mediaType};base64,${data}`);
  await page.close();
  return decoded;
}

const BOX = '<div id=box style="width:200px;height:100px;background:#00f"></div>';
const TALL = `<body style="margin:0;background:#f00"><div style="height:1500px"></div>${BOX}`;

test.each([
  [{}, { width: 1280, height: 720, colour: [255, 0, 0] }],
  [{ fullPage: true }, { width: 1280, height: 1600, colour: [255, 0, 0] }],
  [{ selector: '#box' }, { width: 200, height: 100, colour: [0, 0, 255] }],
  [
    { selector: '#box', scrollIntoViewIfNeeded: false },
    { width: 200, height: 100, colour: [0, 0, 255] },
  ],
])('%o', async (args, picture) => {
  const { session, pageId } = await open(TALL);
  const { image } = await session.screenshotPage({ pageId, ...args });
  expect(await decode(image)).toEqual(picture);
  expect(image).toMatchObject({ width: picture.width, height: picture.height });
});

test('an element in a frame from another site', async () => {
  const frame = `<iframe style="margin:900px 50px;border:9px solid"></iframe>
    <script>document.querySelector('iframe').src = 'http://localhost:' + location.port + '/frame'</script>`;
  const { session, pageId } = await open({ '/': frame, '/frame': BOX });
  const { image } = await session.screenshotPage({ pageId, selector: '#box' });
  expect(await decode(image)).toEqual({ width: 200, height: 100, colour: [0, 0, 255] });
});

test('a page 20,000 px tall at pixel ratio 2 stays within the limits, and the result says how', async () => {
  const browser = { instance: await sharedBrowser(), deviceScaleFactor: 2 };
  const { session, pageId } = await open('<body style="margin:0;height:20000px;background:#0f0">', { browser });
  const { image, text } = await session.screenshotPage({ pageId, fullPage: true });
  expect(await decode(image)).toEqual({ width: 640, height: 2000, colour: [0, 255, 0] });
  expect(text).toMatch(/Cropped to 1280×4000 px of 1280×20000.*Scaled to 50%/);
});

test('noise that no PNG can hold in 3 MB comes as a JPEG', async () => {
  const noise = `<body style="margin:0"><canvas id=c width=1900 height=1900></canvas><script>
    const pixels = new ImageData(1900, 1900);
    for (let at = 0; at < pixels.data.length; at++) pixels.data[at] = at % 4 === 3 ? 255 : Math.random() * 256;
    c.getContext('2d').putImageData(pixels, 0, 0)</script>`;
  const { session, pageId } = await open(noise);
  const { image } = await session.screenshotPage({ pageId, selector: 'canvas' });
  expect(image.mediaType).toBe('image/jpeg');
  expect(image.data.length).toBeLessThanOrEqual(3_000_000);
  expect(await decode(image)).toMatchObject({ width: 1900, height: 1900 });
});

test('a font that never arrives holds no picture back', async () => {
  const html = `<style>@font-face { font-family: f; src: url(/font) } body { font-family: f; background: #00f }</style>Text`;
  const { session, pageId } = await open({ '/': html, '/font': () => {} }, { limits: { settleMs: 500 } });
  const { image, text } = await session.screenshotPage({ pageId });
  expect(text).toContain('still loading');
  expect(await decode(image)).toEqual({ width: 1280, height: 720, colour: [0, 0, 255] });
});
