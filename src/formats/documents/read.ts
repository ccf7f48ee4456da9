import { badInput } from '../../engine/fault.ts';
import { splitIntoPassages } from '../../reflection/sources/split.ts';
import { checkFileSize, checkLength, type SourceDocument } from './document.ts';
import { blocksOfText } from './markdown.ts';
import type { LoadCMap } from './pdf.ts';

export interface ReadOptions {
  /** Gives one of PDF.js's character maps, which Chinese, Japanese and Korean fonts refer to. */
  loadCMap: LoadCMap;
  onPage?: (done: number, total: number) => void;
}

const PEEK_BYTES = 1024;
const OFFICE_FILE = /\.(?:docx?|odt|pages|rtf|pptx?|odp|key|xlsx?|ods|numbers|epub)$/i;
const OFFICE = 'is a Word or other office file. Save it as PDF or plain text, and attach that.';
const PICTURE =
  'is a picture, so it has no text to read. Run it through text recognition (OCR), and attach the result.';
const BINARY = 'holds binary data, not text. Attach a text, Markdown or PDF file.';

/** By a file's first bytes, as names can mislead. */
const REFUSALS: [RegExp, string][] = [
  [/^(?:ÐÏ.à|\{\\rtf)|^PK.*\[Content_Types\]\.xml/s, OFFICE],
  [/^(?:.PNG|ÿØÿ|GIF8[79]a|RIFF....WEBP|....ftyp(?:hei|avif))/s, PICTURE],
  [
    /^(?:ï»¿)?\s*<(?:!doctype html|html)/i,
    'is a web page. Print it to PDF or save it as plain text, and attach that.',
  ],
];

/** Reads a text, Markdown or PDF file, or throws a fault that names the cause and the next step. */
export async function readDocument(
  name: string,
  bytes: Uint8Array,
  options: ReadOptions,
): Promise<SourceDocument> {
  checkFileSize(name, bytes.length);
  if (bytes.length === 0) throw badInput(`${name} is empty. Attach a file with text in it.`);
  const start = String.fromCharCode(...bytes.subarray(0, PEEK_BYTES));
  const refusal = REFUSALS.find(([opening]) => opening.test(start))?.[1];
  if (refusal) throw badInput(`${name} ${refusal}`);
  if (OFFICE_FILE.test(name)) throw badInput(`${name} ${OFFICE}`);

  if (start.startsWith('%PDF-') || /\.pdf$/i.test(name)) {
    const { blocks, ...rest } = await (await import('./pdf.ts')).readPdf(name, bytes, options);
    return { name, ...rest, passages: splitIntoPassages(blocks) };
  }
  const text = decode(name, bytes, start);
  checkLength(name, text.length);
  const passages = splitIntoPassages(blocksOfText(text));
  if (passages.length === 0) throw badInput(`${name} has no text. Attach a file with text in it.`);
  return { name, passages };
}

function decode(name: string, bytes: Uint8Array, start: string): string {
  // Windows calls UTF-16 "Unicode", and always marks it.
  const encoding = { ÿþ: 'utf-16le', þÿ: 'utf-16be' }[start.slice(0, 2)] ?? 'utf-8';
  if (encoding === 'utf-8' && bytes.includes(0)) throw badInput(`${name} ${BINARY}`);
  try {
    return new TextDecoder(encoding, { fatal: true }).decode(bytes);
  } catch (error) {
    throw badInput(`${name} is not UTF-8 text. Save it as UTF-8, and attach it again.`, error);
  }
}
