/** Editors put these in an empty line or block, to give the caret somewhere to be. */
const CARET_HOLDERS = /[\ufeff\u200b]/g;
/** Stands for a space that is drawn only between words. */
const SOFT_SPACE = '\uffff';
const LEADING_SPACE = /^\uffff/;
const TRAILING_SPACE = /\uffff$/;

/** What an editable element holds, with one line for each line that is drawn. `innerText` doubles the empty ones. */
export function textOfEditable(host: HTMLElement): string {
  const lines: string[] = [];
  /** Nothing yet, where no line has been begun. */
  let line: string | undefined;
  const endLine = (): void => {
    if (line !== undefined) lines.push(line.replace(TRAILING_SPACE, ''));
    line = undefined;
  };
  const addText = (text: string, whiteSpace: string): void => {
    const keepsSpaces = whiteSpace !== 'collapse' && whiteSpace !== 'preserve-breaks';
    for (const [index, part] of (whiteSpace === 'collapse' ? [text] : text.split('\n')).entries()) {
      if (index > 0) {
        line ??= '';
        endLine();
      }
      const spaced = keepsSpaces ? part : part.replace(/[ \t\n\r]+/g, SOFT_SPACE);
      const added = !line || line.endsWith(SOFT_SPACE) ? spaced.replace(LEADING_SPACE, '') : spaced;
      if (added) line = (line ?? '') + added;
    }
  };
  const visit = (element: Element, style: CSSStyleDeclaration): void => {
    for (const node of element.childNodes) {
      if (node instanceof Text && style.visibility === 'visible') addText(node.data, style.whiteSpaceCollapse);
      if (!(node instanceof Element)) continue;
      const inner = getComputedStyle(node);
      const isPlaceholder = inner.pointerEvents === 'none' && node.matches('[contenteditable=false]');
      if (inner.display === 'none' || isPlaceholder) continue;
      const isCell = inner.display === 'table-cell';
      const isBlock = !isCell && !/^(?:inline|contents|ruby)/.test(inner.display);
      if (node.localName === 'br') line ??= '';
      if (isCell && node.previousElementSibling) line = `${line ?? ''}\t`;
      if (isBlock || node.localName === 'br') endLine();
      visit(node, inner);
      if (isBlock) endLine();
    }
  };
  visit(host, getComputedStyle(host));
  endLine();
  return lines.join('\n').replaceAll(SOFT_SPACE, ' ').replace(CARET_HOLDERS, '');
}
