import type { Route } from '../support/server.js';

const HELVETICA = '<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>';

/** A well-formed PDF with these lines on each page. The options are PDF source. */
export function pdf(pages: string[][], { trailer = '', annotations = '', font = HELVETICA, padding = 0 } = {}) {
  const kids = pages.map((_, index) => `${4 + index * 2} 0 R`).join(' ');
  const objects = [
    '<</Type/Catalog/Pages 2 0 R>>',
    `<</Type/Pages/Kids[${kids}]/Count ${pages.length}>>`,
    font,
    ...pages.flatMap((lines, index) => {
      const text = `BT /F 12 Tf 14 TL 40 750 Td ${lines.map((line) => `(${line}) Tj T*`).join(' ')} ET`;
      const links = `/Parent 2 0 R/Resources<</Font<</F 3 0 R>>>>/Contents ${5 + index * 2} 0 R/Annots[${annotations}]`;
      return [`<</Type/Page/MediaBox[0 0 600 800]${links}>>`, `<</Length ${text.length}>>stream\n${text}\nendstream`];
    }),
    `<</Length ${padding}>>stream\n${'0'.repeat(padding)}\nendstream`,
  ];
  let file = '%PDF-1.4\n';
  let table = `xref\n0 ${objects.length + 1}\n0000000000 65535 f \n`;
  for (const [index, object] of objects.entries()) {
    table += `${String(file.length).padStart(10, '0')} 00000 n \n`;
    file += `${index + 1} 0 obj\n${object}\nendobj\n`;
  }
  return `${file}${table}trailer<</Size ${objects.length + 1}/Root 1 0 R${trailer}>>\nstartxref\n${file.length}\n%%EOF`;
}

/** The empty password does not open it. */
export const ENCRYPTED = pdf([['Hidden']], {
  trailer: `/ID[<01><01>]/Encrypt<</Filter/Standard/V 1/R 2/P -4/O<${'ab'.repeat(32)}>/U<${'cd'.repeat(32)}>>>`,
});

export function asPdf(body: string | Buffer, headers = {}): Route {
  return (_request, response) =>
    response.writeHead(200, { 'content-type': 'application/pdf', 'cache-control': 'no-store', ...headers }).end(body);
}
