import { badInput } from '../../../engine/fault.ts';
import { plural, type Span } from '../../text/words.ts';
import { citableSentences, type Passage } from '../passage.ts';

/** A paragraph, a list or a table, with its place in the file. */
export type Block = Omit<Passage, 'file'>;

/** The text of an attached file, cut into passages. */
export interface SourceDocument {
  name: string;
  /** The number of pages in a PDF. */
  pages?: number;
  /** Says what could not be read, if only a part of the file could. */
  warning?: string;
  passages: Block[];
}

/** What a reader finds in a file. */
export type Contents = Pick<SourceDocument, 'pages' | 'warning'> & { blocks: Block[] };

export interface ReadOptions {
  /** Gives one of PDF.js's character maps, which Chinese, Japanese and Korean fonts refer to. */
  loadCMap: (fileName: string) => Promise<Uint8Array>;
  onPage?: (done: number, total: number) => void;
}

export const SOURCE_LIMITS = {
  megabytes: 100,
  pages: 3000,
  /** `characters` and `files` apply to all the files of a conversation together. */
  characters: 5_000_000,
  files: 50,
};

/** The limits on all the documents that are searched together. */
export type Room = Pick<typeof SOURCE_LIMITS, 'characters' | 'files'> & { place: string };

const CHAT_ROOM: Room = { ...SOURCE_LIMITS, place: 'in a conversation' };
export const SHELF_ROOM: Room = { characters: 20_000_000, files: 2000, place: 'on the shelf' };

/** The names of the files that are read from a folder. Its pictures, programs and hidden files are not. */
export function isDocumentPath(path: string): boolean {
  const isHidden = /(?:^|[\\/])(?:\.|~\$|node_modules[\\/])/.test(path);
  return (
    !isHidden && /\.(?:txt|text|md|markdown|rst|org|[ct]sv|pdf|docx|xlsx|x?html?)$/i.test(path)
  );
}

export function isArchiveName(name: string): boolean {
  return /\.zim(?:[a-z]{2})?$/i.test(name);
}

/** About 130 tokens of English, which the embedder reads whole. */
export const MAX_PASSAGE_LENGTH = 600;
const SHORT_BLOCK = 200;
/** The space at which a text was cut. A line's indentation, or its empty first cell, is kept. */
const AFTER_CUT = /^[ \t]*\n|^ +/;
const LIKE_A_HEADING = /^.{0,80}[^.!:;,\n]$/;

/** Lets a caller refuse a large file before it reads it. */
export function checkFileSize(name: string, bytes: number): void {
  const { megabytes } = SOURCE_LIMITS;
  if (isArchiveName(name)) {
    throw badInput(`${name} is a Kiwix archive. Add it on the Shelf screen, or with --reference.`);
  }
  if (bytes <= megabytes * 1e6) return;
  throw badInput(
    `${name} holds ${Math.ceil(bytes / 1e6)} MB, and the limit is ${megabytes} MB. Attach a part of it.`,
  );
}

export function checkLength(name: string, characters: number, room = CHAT_ROOM): void {
  if (characters <= room.characters) return;
  throw badInput(
    `${name} would take the sources past their limit of ${room.characters / 1e6} million characters. Attach a part of it, or remove another file.`,
  );
}

/** Refuses a document that has no room beside the others. */
export function checkRoom(
  document: SourceDocument,
  others: SourceDocument[],
  room = CHAT_ROOM,
): void {
  if (others.length >= room.files) {
    throw badInput(
      `${document.name} would pass the limit of ${plural(room.files, 'file')} ${room.place}. Remove another first.`,
    );
  }
  const characters = [document, ...others].reduce((sum, one) => sum + lengthOf(one), 0);
  checkLength(document.name, characters, room);
}

/** Each document of a folder is measured against all that came before it. */
const lengths = new WeakMap<Block[], number>();

function lengthOf({ passages }: Pick<SourceDocument, 'passages'>): number {
  if (!lengths.has(passages))
    lengths.set(
      passages,
      passages.reduce((sum, { text }) => sum + text.length, 0),
    );
  return lengths.get(passages)!;
}

/** Cuts long blocks between sentences and joins short ones. No passage crosses a page or heading. */
export function splitIntoPassages(blocks: Block[]): Block[] {
  const passages: Block[] = [];
  for (const piece of blocks.flatMap(piecesOf)) {
    const last = passages.at(-1);
    if (last && belongTogether(last, piece)) last.text += `\n${piece.text}`;
    else passages.push(piece);
  }
  return passages;
}

function belongTogether(one: Block, next: Block): boolean {
  const lengths = [one.text.length, next.text.length];
  // A PDF does not mark its headings, but they belong to what follows them.
  if (lengths[0] >= SHORT_BLOCK && LIKE_A_HEADING.test(next.text)) return false;
  return (
    one.page === next.page &&
    one.heading === next.heading &&
    Math.min(...lengths) < SHORT_BLOCK &&
    lengths[0] + lengths[1] < MAX_PASSAGE_LENGTH
  );
}

function piecesOf(block: Block): Block[] {
  const { text } = block;
  if (text.length <= MAX_PASSAGE_LENGTH) return text.trim() ? [{ ...block }] : [];
  // The pieces are of about equal length, so that the last one still has some context.
  const fairLength = text.length / Math.ceil(text.length / MAX_PASSAGE_LENGTH);
  // Tabs after a row's last word are its empty cells.
  const pastTabs = ({ end }: Span): number =>
    end + /^\t*/.exec(text.slice(end, end + 99))![0].length;
  const ends = [...citableSentences(block).map(pastTabs), text.length];
  const spans: Span[] = [];
  for (let start = 0, next = 0; start < text.length;) {
    let end = start;
    while (ends[next] - start <= MAX_PASSAGE_LENGTH && end - start < fairLength) end = ends[next++];
    if (end === start) end = cutWithinSentence(text, start);
    spans.push({ start, end });
    start = end;
  }
  return spans
    .map(({ start, end }) => ({
      ...block,
      text: text.slice(start, end).replace(start ? AFTER_CUT : '', ''),
    }))
    .filter((piece) => piece.text.trim());
}

function cutWithinSentence(text: string, start: number): number {
  const most = text.slice(start, start + MAX_PASSAGE_LENGTH);
  const line = most.lastIndexOf('\n');
  const space = line > 0 ? line : most.lastIndexOf(' ');
  return start + (space > 0 ? space : most.replace(/[\ud800-\udbff]$/, '').length);
}
