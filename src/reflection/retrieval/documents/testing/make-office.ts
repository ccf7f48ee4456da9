import { utils, write } from '@e965/xlsx';
import { strToU8, zipSync } from 'fflate';

const NAMESPACES = [
  'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"',
  'xmlns:m="http://schemas.openxmlformats.org/officeDocument/2006/math"',
  'xmlns:r="http://schemas.openxmlformats.org/officeDocument/2006/relationships"',
].join(' ');

export const run = (text: string, properties = '') =>
  `<w:r><w:rPr>${properties}</w:rPr><w:t xml:space="preserve">${text}</w:t></w:r>`;

export const paragraph = (text: string, properties = '') =>
  `<w:p><w:pPr>${properties}</w:pPr>${text.startsWith('<') ? text : run(text)}</w:p>`;

/** `others` are the insides of further parts, such as `numbering` or `footer1`. */
export function makeDocx(body: string, others: Record<string, string> = {}) {
  const parts = Object.entries({ document: `<w:body>${body}</w:body>`, ...others });
  return zipSync(
    Object.fromEntries(
      parts.map(([name, xml]) => [
        `word/${name}.xml`,
        strToU8(`<w:${name} ${NAMESPACES}>${xml}</w:${name}>`),
      ]),
    ),
  );
}

/** A cell is a value, or an object such as `{ t: 'n', v: 0.25, z: '0%' }`. */
export function makeXlsx(sheets: Record<string, unknown[][]>, change = (book) => void book) {
  const book = utils.book_new();
  for (const [name, rows] of Object.entries(sheets)) {
    utils.book_append_sheet(book, utils.aoa_to_sheet(rows), name);
  }
  change(book);
  return new Uint8Array(write(book, { type: 'array', bookType: 'xlsx', bookSST: true }));
}
