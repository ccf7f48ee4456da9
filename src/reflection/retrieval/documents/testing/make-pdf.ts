/** Text at a place, in points from the top left. */
export type Drawn = [text: string, x: number, y: number, size?: number];

const HELVETICA = '/Type /Font /Subtype /Type1 /BaseFont /Helvetica';
// It has no map of its own, so its text can be read only through PDF.js's.
const JAPANESE =
  '/Type /Font /Subtype /Type0 /BaseFont /HeiseiMin-W3 /Encoding /90ms-RKSJ-H /DescendantFonts [<< /Type /Font /Subtype /CIDFontType0 /BaseFont /HeiseiMin-W3 ' +
  '/CIDSystemInfo << /Registry (Adobe) /Ordering (Japan1) /Supplement 2 >> /FontDescriptor << /Type /FontDescriptor /FontName /HeiseiMin-W3 /Flags 6 >> >>]';
const PICTURE = 'q 500 0 0 700 50 50 cm BI /W 1 /H 1 /CS /G /BPC 8 ID x EI Q';
const KEY = `<${'ab'.repeat(32)}>`;
const LOCK = `/Encrypt << /Filter /Standard /V 1 /R 2 /P -4 /O ${KEY} /U ${KEY} >> /ID [<01> <01>]`;

/** Lines one under another. */
export function column(lines: string[], x = 72, y = 100): Drawn[] {
  return lines.map((text, at) => [text, x, y + 12 * at]);
}

/** A page without text holds a picture. Text in angle brackets is Shift JIS, in hexadecimal. */
export function makePdf(pages: Drawn[][], { encrypted = false, catalogue = '' } = {}) {
  const draw = ([text, x, y, size = 10]: Drawn) =>
    `BT ${x} ${792 - y} Td ${text.startsWith('<') ? `/J 10 Tf ${text}` : `/H ${size} Tf (${text})`} Tj ET`;
  const kids = pages.map((_, at) => `${5 + 2 * at} 0 R`).join(' ');
  const objects = [
    `<< /Type /Catalog /Pages 2 0 R ${catalogue} >>`,
    `<< /Type /Pages /Count ${pages.length} /Kids [${kids}] /MediaBox [0 0 612 792] /Resources << /Font << /H 3 0 R /J 4 0 R >> >> >>`,
    `<< ${HELVETICA} >>`,
    `<< ${JAPANESE} >>`,
    ...pages.flatMap((page, at) => {
      const content = page.map(draw).join('\n') || PICTURE;
      return [
        `<< /Type /Page /Parent 2 0 R /Contents ${6 + 2 * at} 0 R >>`,
        `<< /Length ${content.length} >>\nstream\n${content}\nendstream`,
      ];
    }),
  ];
  let file = '%PDF-1.4\n';
  let table = `xref\n0 ${objects.length + 1}\n0000000000 65535 f \n`;
  objects.forEach((object, at) => {
    table += `${String(file.length).padStart(10, '0')} 00000 n \n`;
    file += `${at + 1} 0 obj\n${object}\nendobj\n`;
  });
  const trailer = `<< /Size ${objects.length + 1} /Root 1 0 R ${encrypted ? LOCK : ''} >>`;
  return new TextEncoder().encode(
    `${file}${table}trailer\n${trailer}\nstartxref\n${file.length}\n%%EOF\n`,
  );
}
