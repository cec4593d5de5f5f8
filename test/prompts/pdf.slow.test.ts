import { expect, test } from 'vitest';
import { sharedBrowser } from '../support/browser.js';
import { serve } from '../support/server.js';
import { launch, open } from '../support/session.js';
import { inEachBrowser } from './browsers.js';
import { asPdf, ENCRYPTED, pdf } from './pdf-files.js';

const JAPANESE_FONT = `<</Type/Font/Subtype/Type0/BaseFont/HeiseiMin-W3/Encoding/90ms-RKSJ-H/DescendantFonts[<</Type/Font
  /Subtype/CIDFontType0/BaseFont/HeiseiMin-W3/CIDSystemInfo<</Registry(Adobe)/Ordering(Japan1)/Supplement 2>>
  /FontDescriptor<</Type/FontDescriptor/FontName/HeiseiMin-W3/Flags 6>>>>]>>`;
const field = (name: string, flags: number) =>
  `<</Subtype/Widget/FT/Tx/Rect[0 0 99 20]/T(${name})/V(Ann)/Ff ${flags}>>`;

inEachBrowser((browser) => {
  test.each([
    ['a scan', () => asPdf(pdf([[], []])), /^# PDF, 2 pages\nThis PDF has no text/],
    ['an encrypted file', () => asPdf(ENCRYPTED), /encrypted with a password/],
    ['a damaged file', () => asPdf('%PDF-1.4\nnothing more'), /damaged/],
    ['a file of several blocks', () => asPdf(pdf([['Heavy']], { padding: 20 * 2 ** 20 })), /Heavy$/],
    ['a file past the limit', () => asPdf(pdf([['Heavy']], { padding: 51 * 2 ** 20 })), /limit of 50 MiB/],
    ['a font with no map', () => asPdf(pdf([['abc']], { font: JAPANESE_FONT })), /Some text is missing/],
    [
      'a form',
      () => asPdf(pdf([['Form']], { annotations: field('Name', 0) + field('PIN', 8192) })),
      /Form\nName: Ann$/,
    ],
    ['an attachment', () => asPdf(pdf([['Sent']]), { 'content-disposition': 'attachment' }), /Sent$/],
  ])('%s', async (_name, route, expected) => {
    const { url } = await serve({ '/a.pdf': route() });
    const session = await launch(browser);
    expect((await session.openBrowserPage({ url: `${url}/a.pdf#page=1` })).data.snapshot).toMatch(expected);
  });

  test("a form's answer and a revoked blob are read with no second request, and secrets are redacted", async () => {
    const file = pdf([['Key: dummy-key-4711']]);
    const { call, server } = await open(
      {
        '/': `<form method=post action=/made><button id=post>Post</button></form><button id=blob>Blob</button><script>
          blob.onclick = () => {
            const url = URL.createObjectURL(new Blob([${JSON.stringify(file)}], { type: 'application/pdf' }));
            location = url;
            URL.revokeObjectURL(url);
          }</script>`,
        '/made': asPdf(file),
      },
      { ...browser, secrets: { key: { value: 'dummy-key-4711', domains: ['127.0.0.1'] } } },
    );
    for (const selector of ['#post', '#blob']) {
      expect((await call('click_element', { selector })).text).toContain('Key: [redacted]');
      await call('navigate_page', { type: 'back' });
    }
    expect(server.requests.filter((path) => path === '/made')).toHaveLength(1);
  });

  test('a PDF in a frame is read, or in a headless shell is saved', async () => {
    const { text, page, call } = await open(
      { '/': '<h1>Preview</h1><iframe src=/a.pdf></iframe>', '/a.pdf': asPdf(pdf([['Framed']])) },
      browser,
    );
    // A frame gets one step's time in each reading, and the viewer can take longer to start.
    const read = async () => (await call('read_page', { full: true })).text;
    if (await page.evaluate('navigator.pdfViewerEnabled')) {
      await expect.poll(read, { timeout: 40_000 }).toMatch(/iframe\n.*PDF, 1 page\n.*\n +Framed/);
    } else expect(text).toMatch(/download saved: .*a\.pdf/);
    expect(text).toContain('# Preview');
  });

  test('a PDF that a browser printed keeps its words, and a screenshot shows it', async () => {
    const printer = await (await sharedBrowser()).newPage();
    await printer.setContent('<h1>Счёт № 12</h1><table><tr><td>Café lamp<td>40 €</table>');
    const { snapshot, call } = await open({ '/': asPdf(await printer.pdf()) }, browser);
    expect(snapshot).toContain('Счёт № 12\nCafé lamp 40 €');
    expect((await call('screenshot_page')).image?.width).toBe(1280);
  });
});

test('reading stops at the limit on text, and keeps the pages before it', async () => {
  const page = Array.from({ length: 50 }, () => 'i'.repeat(200));
  const { snapshot } = await open({ '/': asPdf(pdf(Array(210).fill(page))) });
  expect(snapshot).toMatch(/^# PDF, 210 pages\nReading stopped after 200 of its pages: the limit is 2000000 char/);
});
