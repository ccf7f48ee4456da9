// With its worker's code loaded first, PDF.js parses in this thread: the page gives it one of its own.
import 'pdfjs-dist/legacy/build/pdf.worker.mjs';
import {
  getDocument,
  Util,
  VerbosityLevel,
  type PDFDocumentProxy,
  type PDFPageProxy,
} from 'pdfjs-dist/legacy/build/pdf.mjs';
import { badInput, Fault } from '../../../engine/fault.ts';
import { nounFor } from '../../text/words.ts';
import {
  checkLength,
  SOURCE_LIMITS,
  type Block,
  type Contents,
  type ReadOptions,
} from './document.ts';
import { linesOf, paragraphsOf, type Line, type TextRun } from './pdf-layout.ts';

const OCR = 'Run it through text recognition (OCR), and attach the result.';
const SCAN = 'it is a scan, or holds only pictures.';
const PICTURE = /\/Subtype\s*\/Image\b/;
const MAX_STAMP_LENGTH = 60;
const MAX_PAGES_NAMED = 8;

export async function readPdf(
  name: string,
  data: Uint8Array,
  options: ReadOptions,
): Promise<Contents> {
  const task = getDocument({
    // A copy, as PDF.js takes the buffer over and refuses Node's own kind.
    data: new Uint8Array(data),
    verbosity: VerbosityLevel.ERRORS,
    isEvalSupported: false,
    disableFontFace: true,
    useWorkerFetch: false,
    BinaryDataFactory: class {
      fetch({ kind, filename }: { kind: string; filename: string }): Promise<Uint8Array> {
        if (kind === 'cMapUrl') return options.loadCMap(filename);
        return Promise.reject(new Error('Text is read without fonts and images.'));
      }
    },
  });
  try {
    return await textOf(name, await task.promise, options);
  } catch (error) {
    if (error instanceof Fault) throw error;
    const cause =
      (error as Error).name === 'PasswordException'
        ? 'is encrypted, and needs a password. Open it, save or print a copy without one, and attach that.'
        : 'is damaged, or is not a PDF. Download or export it again.';
    throw badInput(`${name} ${cause}`, error);
  } finally {
    await task.destroy();
  }
}

async function textOf(
  name: string,
  pdf: PDFDocumentProxy,
  { onPage }: ReadOptions,
): Promise<Contents> {
  const { numPages } = pdf;
  if (numPages > SOURCE_LIMITS.pages) {
    throw badInput(
      `${name} has ${numPages} pages, and the limit is ${SOURCE_LIMITS.pages}. Attach a part of it.`,
    );
  }
  const pages: Line[][] = [];
  let [characters, damaged] = [0, 0];
  for (let number = 1; number <= numPages; number++) {
    const runs = await pdf
      .getPage(number)
      .then(runsOf)
      .catch(() => null);
    if (!runs) damaged++;
    pages.push(linesOf(runs ?? []));
    characters += (runs ?? []).reduce((sum, { text }) => sum + text.length, 0);
    checkLength(name, characters);
    onPage?.(number, numPages);
  }
  if (damaged === numPages) throw new Error('No page could be read.');

  const labels = await pdf.getPageLabels().catch(() => null);
  const paragraphs = paragraphsOf(pages);
  const readable = paragraphs.map((texts) => (isReadable(texts.join('')) ? texts : []));
  const blocks = readable.flatMap((texts, at) => {
    const [page, pageLabel] = [at + 1, labels?.[at]];
    return texts.map((text) => ({
      text,
      page,
      ...(pageLabel && pageLabel !== `${page}` && { pageLabel }),
    }));
  });
  if (blocks.length === 0) {
    const cause = paragraphs.some((texts) => texts.length > 0)
      ? 'has fonts that do not say which letters they draw, so its text cannot be read.'
      : `has no text: ${SCAN}`;
    throw badInput(`${name} ${cause} ${OCR}`);
  }
  await refuseStampedScan(name, pdf, blocks);
  const unread = readable.flatMap((texts, at) => (texts.length === 0 ? at + 1 : []));
  return { pages: numPages, blocks, ...(unread.length > 0 && { warning: describeUnread(unread) }) };
}

/** A scanning app may write its name or the date on each picture, which is no text to answer from. */
async function refuseStampedScan(
  name: string,
  pdf: PDFDocumentProxy,
  blocks: Block[],
): Promise<void> {
  const stamp = [...new Set(blocks.map(({ text }) => text))].join(' ');
  if (stamp.length > MAX_STAMP_LENGTH) return;
  // A picture's dictionary is never compressed, so no image has to be decoded to find it.
  if (!PICTURE.test(new TextDecoder('latin1').decode(await pdf.getData()))) return;
  throw badInput(`${name} has no text but “${stamp}”: ${SCAN} ${OCR}`);
}

async function runsOf(page: PDFPageProxy): Promise<TextRun[]> {
  const { transform } = page.getViewport({ scale: 1 });
  // As a stream, which Safari cannot iterate as `getTextContent` would.
  const reader = page.streamTextContent().getReader();
  const runs: TextRun[] = [];
  for (let chunk; !(chunk = await reader.read()).done;) {
    for (const item of chunk.value.items) {
      const [, , c, d, x, y] = Util.transform(transform, item.transform) as number[];
      runs.push({ text: item.str, x, y, width: item.width, size: Math.hypot(c, d) });
    }
  }
  page.cleanup();
  return runs;
}

/** A font without a map to Unicode gives control codes and private characters. */
function isReadable(text: string): boolean {
  const odd = text.match(/[^\P{Cc}\n]|[\p{Co}\uFFFD]/gu)?.length ?? 0;
  return /[\p{L}\p{N}]/u.test(text) && odd < text.length / 5;
}

function describeUnread(pages: number[]): string {
  const more = pages.length - MAX_PAGES_NAMED;
  const list = pages.slice(0, MAX_PAGES_NAMED).join(', ') + (more > 0 ? ` and ${more} more` : '');
  return `No text could be read on ${nounFor(pages.length, 'page')} ${list} (blank, scanned or damaged). A scan needs text recognition (OCR).`;
}
