/** What could be read of a PDF. */
export interface PdfContent {
  pageCount: number;
  /** The lines of each page that was read, from the first on. */
  pages: string[][];
  /** Why the text is missing or incomplete, as sentences for the model. */
  problems: string[];
}

export const MAX_PDF_BYTES = 50 * 2 ** 20;

export const PROBLEMS = {
  encrypted: 'This PDF is encrypted with a password, so its text cannot be read. Ask the user for an unlocked copy.',
  damaged: 'This file is damaged or is not a PDF, so its text cannot be read.',
  tooLarge: `This PDF is larger than the limit of ${MAX_PDF_BYTES / 2 ** 20} MiB, so its text was not read.`,
  unavailable: 'The browser did not hand this PDF over, so its text was not read. Read it again, or take a screenshot.',
  noText: 'This PDF has no text: its pages are images, as in a scan, or are blank.',
  missingCharacterMap:
    'Some text is missing: it uses a Chinese, Japanese or Korean encoding that the PDF does not embed.',
};

export function unreadable(problem: keyof typeof PROBLEMS): PdfContent {
  return { pageCount: 0, pages: [], problems: [PROBLEMS[problem]] };
}

/** Readers accept the header anywhere in the first kilobyte. */
export function isPdf(bytes: Buffer): boolean {
  return bytes.subarray(0, 1024).includes('%PDF-');
}
