import { count, escapeHtml } from '../../common/text.js';
import { escapeLineStart, inertLine } from '../../snapshot/escape.js';
import type { PdfContent } from './content.js';

interface Block {
  tag: 'h1' | 'h2' | 'p';
  text: string;
}

const HEADING_MARKS = { h1: '#', h2: '##' };

/** The PDF in the snapshot's format. */
export function asSnapshot(content: PdfContent): string {
  return blocksOf(content)
    .map(({ tag, text }) => (tag === 'p' ? escapeLineStart(inertLine(text)) : `${HEADING_MARKS[tag]} ${text}`))
    .join('\n');
}

/** The PDF as a page whose snapshot is the same. */
export function asHtml(content: PdfContent, title: string): string {
  const body = blocksOf(content).map(({ tag, text }) => `<${tag}>${escapeHtml(text)}</${tag}>`);
  return `<!doctype html><meta charset="utf-8"><title>${escapeHtml(title)}</title>${body.join('')}`;
}

function blocksOf({ pageCount, pages, problems }: PdfContent): Block[] {
  const paragraph = (text: string): Block => ({ tag: 'p', text });
  return [
    { tag: 'h1', text: pageCount > 0 ? `PDF, ${count(pageCount, 'page')}` : 'PDF' },
    ...problems.map(paragraph),
    ...pages.flatMap((lines, index): Block[] => [
      { tag: 'h2', text: `Page ${index + 1}${lines.length > 0 ? '' : ' (no text)'}` },
      ...lines.map(paragraph),
    ]),
  ];
}
