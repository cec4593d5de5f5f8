/*! This bundles pdf.js (Copyright Mozilla Foundation, https://www.apache.org/licenses/LICENSE-2.0), as built by unpdf (Copyright Johann Schopplich, MIT). */
import { getDocument } from 'unpdf/pdfjs';

export type FromPdfWorker =
  | { type: 'opened'; pageCount: number }
  | { type: 'page'; lines: string[] }
  | { type: 'missingCharacterMap' }
  | { type: 'failed'; isEncrypted: boolean }
  | { type: 'done' };

type PdfPage = Awaited<ReturnType<Awaited<ReturnType<typeof getDocument>['promise']>['getPage']>>;

interface Annotation {
  subtype?: string;
  fieldName?: string;
  alternativeText?: string;
  fieldValue?: string | string[] | null;
  contentsObj?: { str: string };
  password?: boolean;
  hidden?: boolean;
}

/** The entry of the worker thread. It posts page by page, so that the pages before a limit are not lost. */
export async function serve(load: NodeJS.Require): Promise<void> {
  const threads: typeof import('node:worker_threads') = load('node:worker_threads');
  const post = (message: FromPdfWorker): void => threads.parentPort?.postMessage(message);

  /** pdf.js asks this for the fonts and character maps that a file leaves out. Only the maps matter for text. */
  class BinaryDataFactory {
    async fetch({ kind }: { kind: string }): Promise<never> {
      if (kind === 'cMapUrl') post({ type: 'missingCharacterMap' });
      throw new Error('Not available.');
    }
  }

  try {
    const options = { data: threads.workerData, BinaryDataFactory, useWorkerFetch: false, verbosity: 0 };
    const pdf = await getDocument(options).promise;
    post({ type: 'opened', pageCount: pdf.numPages });
    for (let number = 1; number <= pdf.numPages; number++) {
      const page = await pdf.getPage(number);
      post({ type: 'page', lines: await linesOf(page) });
      page.cleanup();
    }
    post({ type: 'done' });
  } catch (error) {
    post({ type: 'failed', isEncrypted: error instanceof Error && error.name === 'PasswordException' });
  }
}

async function linesOf(page: PdfPage): Promise<string[]> {
  const { items } = await page.getTextContent();
  const text = items.map((item) => ('str' in item ? item.str + (item.hasEOL ? '\n' : '') : '')).join('');
  const annotations: Annotation[] = await page.getAnnotations();
  return [...text.split('\n'), ...annotations.map(textOf)].filter((line) => line.trim() !== '');
}

/** What was typed into a form or on to a page is not part of the page's own text. */
function textOf({
  subtype,
  fieldName,
  alternativeText,
  fieldValue,
  contentsObj,
  password,
  hidden,
}: Annotation): string {
  if (password || hidden) return '';
  if (subtype === 'FreeText') return contentsObj?.str ?? '';
  return fieldValue?.length ? `${alternativeText || fieldName}: ${fieldValue}` : '';
}
