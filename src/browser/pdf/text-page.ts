import { open } from 'node:fs/promises';
import type { Download, Page, Route } from 'playwright-core';
import { withoutHash } from '../../common/url.js';
import { ignore } from '../../common/waiting.js';
import { outcomeOf } from '../tab/downloads.js';
import type { Limits } from '../tab/environment.js';
import { isPdf, MAX_PDF_BYTES, type PdfContent, unreadable } from './content.js';
import { extractText } from './extract.js';
import { asHtml } from './format.js';

/**
 * A browser with no PDF viewer downloads the file instead. This shows its text in `page`, at the PDF's URL, so that
 * history and the domain rules treat it as the viewer's page. Returns whether the download was a PDF and is shown.
 */
export async function showDownloadedPdf(download: Download, page: Page, limits: Limits): Promise<boolean> {
  const before = page.url();
  const path = (await outcomeOf(download))?.path;
  const content = path && (await readPdf(path, limits).catch(ignore));
  // The tab may have gone on to another page during a long download.
  if (!content || page.url() !== before) return false;
  const html = asHtml(content, download.suggestedFilename());
  const show = /^https?:/.test(download.url()) ? showAtUrl : showAsBlob;
  return show(download, page, html).then(
    () => true,
    () => false,
  );
}

async function readPdf(path: string, limits: Limits): Promise<PdfContent | undefined> {
  const file = await open(path);
  try {
    const { buffer } = await file.read({ buffer: Buffer.alloc(1024), position: 0 });
    if (!isPdf(buffer)) return path.toLowerCase().endsWith('.pdf') ? unreadable('damaged') : undefined;
    if ((await file.stat()).size > MAX_PDF_BYTES) return unreadable('tooLarge');
    return await extractText(await file.readFile(), limits);
  } finally {
    await file.close();
  }
}

async function showAtUrl(download: Download, page: Page, body: string): Promise<void> {
  const matches = (url: URL): boolean => withoutHash(url.href) === withoutHash(download.url());
  const fulfill = (route: Route): Promise<void> => route.fulfill({ contentType: 'text/html', body });
  await page.route(matches, fulfill);
  try {
    await page.goto(download.url(), { waitUntil: 'domcontentloaded' });
  } finally {
    await page.unroute(matches, fulfill);
  }
}

/** A blob's request cannot be answered, so the page that made the PDF makes a second blob for its text. */
async function showAsBlob(download: Download, page: Page, html: string): Promise<void> {
  const url = await download
    .page()
    .evaluate((text) => URL.createObjectURL(new Blob([text], { type: 'text/html' })), html);
  // The page's scripts can replace that function.
  if (!url.startsWith('blob:')) throw new Error('Not a blob.');
  await page.goto(url, { waitUntil: 'domcontentloaded' });
}
