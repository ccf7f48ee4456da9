import { badInput } from '../../../engine/fault.ts';
import { decodeText } from '../../text/decode.ts';
import { opensFence } from '../../text/markup.ts';
import {
  checkFileSize,
  checkLength,
  splitIntoPassages,
  type Block,
  type Contents,
  type ReadOptions,
  type SourceDocument,
} from './document.ts';

const PEEK_BYTES = 1024;
const SAVE_AS = 'Save it as .docx, .xlsx, PDF or plain text, and attach that.';
const OTHER_KIND = `is an archive, or an office file of a kind that is not read. ${SAVE_AS}`;
const OTHER_NAME = /\.(?:odt|pages|rtf|pptx?|odp|key|ods|numbers|epub|mht(?:ml)?)$/i;
const WEB_PAGE = /^\s*(?:<\?xml[^>]*>\s*|<!--[^>]*>\s*){0,3}<(?:!doctype html|html)\b/i;

/** Formats that cannot be read, recognised by their first bytes because a name can mislead. */
const REFUSALS: [RegExp, string][] = [
  [/^ÐÏ.à/s, `is an older office file, or has a password, which must be taken off. ${SAVE_AS}`],
  [/^\{\\rtf/, OTHER_KIND],
  [
    /^(?:.PNG\r\n|ÿØÿ|GIF8[79]a|RIFF....WEBP|....ftyp(?:hei|avif))/s,
    'is a picture, so it has no text to read. Run it through text recognition (OCR), and attach the result.',
  ],
];

const HEADING = /^ {0,3}#{1,6} +(\S.*?)(?: #{1,6})?$/;
const UNDERLINE = /^(?:={3,}|-{3,})\s*$/;
/** An ANSI colour code, as in a log saved from a terminal. */
const COLOUR_CODE = /\p{Cc}\[[\d;]{0,20}m/gu;
const MAX_HEADING_LENGTH = 120;

/** Reads a text, PDF, Word, Excel or HTML file, or throws a fault that names the cause and the next step. */
export async function readDocument(
  name: string,
  bytes: Uint8Array,
  options: ReadOptions,
): Promise<SourceDocument> {
  checkFileSize(name, bytes.length);
  if (bytes.length === 0) throw badInput(`${name} is empty. Attach a file with text in it.`);
  const { blocks, ...rest } = await contentsOf(name, bytes, options);
  const passages = splitIntoPassages(blocks);
  if (passages.length === 0) throw badInput(`${name} has no text. Attach a file with text in it.`);
  return { name, ...rest, passages };
}

async function contentsOf(
  name: string,
  bytes: Uint8Array,
  options: ReadOptions,
): Promise<Contents> {
  const start = String.fromCharCode(...bytes.subarray(0, PEEK_BYTES));
  const refusal = REFUSALS.find(([opening]) => opening.test(start))?.[1];
  if (refusal) throw badInput(`${name} ${refusal}`);
  if (OTHER_NAME.test(name)) throw badInput(`${name} ${OTHER_KIND}`);

  const isPdf = start.startsWith('%PDF-');
  if (start.startsWith('PK\x03\x04') || (!isPdf && /\.(?:docx|xlsx)$/i.test(name))) {
    const office = await (await import('./office.ts')).openPackage(name, bytes);
    if (!office) throw badInput(`${name} ${OTHER_KIND}`);
    if (office.kind === 'word') return (await import('./word.ts')).readWord(name, office);
    return (await import('./workbook.ts')).readWorkbook(name, office);
  }
  if (isPdf || /\.pdf$/i.test(name))
    return (await import('./pdf.ts')).readPdf(name, bytes, options);

  const text = await decodeText(name, bytes);
  // A text file's markup is kept, because the user may want to ask about it.
  const opensAsPage = !/\.(?:txt|md)$/i.test(name) && WEB_PAGE.test(text.slice(0, PEEK_BYTES));
  if (opensAsPage || /\.x?html?$/i.test(name)) {
    return { blocks: (await import('./html.ts')).blocksOfHtml(name, text) };
  }
  checkLength(name, text.length);
  return { blocks: blocksOfText(text) };
}

/** The paragraphs of Markdown or plain text, each under its heading, and every line as written. */
export function blocksOfText(text: string): Block[] {
  const lines = text.replace(COLOUR_CODE, '').split('\n');
  const blocks: Block[] = [];
  let section: Pick<Block, 'heading'> = {};
  let open: Block | null = null;
  let inCode = false;
  lines.forEach((line, at) => {
    if (opensFence(line)) inCode = !inCode;
    if (!line.trim()) return void (open = null);
    const heading = inCode ? undefined : headingIn(line, open ? '' : (lines[at + 1] ?? ''));
    if (heading) section = { heading };
    if (open && !heading) open.text += `\n${line}`;
    else blocks.push((open = { ...section, text: line, line: at + 1 }));
  });
  return blocks;
}

function headingIn(line: string, below: string): string | undefined {
  if (line.length > MAX_HEADING_LENGTH || UNDERLINE.test(line)) return undefined;
  return HEADING.exec(line.trimEnd())?.[1] ?? (UNDERLINE.test(below) ? line.trim() : undefined);
}
