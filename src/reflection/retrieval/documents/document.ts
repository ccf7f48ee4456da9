import { badInput } from '../../../engine/fault.ts';
import type { Block } from '../split.ts';

/** The text of an attached file, cut into passages. */
export interface SourceDocument {
  name: string;
  /** Of a PDF. */
  pages?: number;
  /** What could not be read, where the rest could. */
  warning?: string;
  passages: Block[];
}

/** What a reader finds in a file. */
export type Contents = Pick<SourceDocument, 'pages' | 'warning'> & { blocks: Block[] };

export const SOURCE_LIMITS = {
  megabytes: 100,
  pages: 3000,
  /** These two hold for all the files of a conversation together. */
  characters: 5_000_000,
  files: 50,
};

export function lengthOf({ passages }: Pick<SourceDocument, 'passages'>): number {
  return passages.reduce((sum, { text }) => sum + text.length, 0);
}

/** Call it before the file is read. */
export function checkFileSize(name: string, bytes: number): void {
  const { megabytes } = SOURCE_LIMITS;
  if (bytes <= megabytes * 1e6) return;
  throw badInput(
    `${name} holds ${Math.ceil(bytes / 1e6)} MB, and the limit is ${megabytes} MB. Attach a part of it.`,
  );
}

export function checkLength(name: string, characters: number): void {
  if (characters <= SOURCE_LIMITS.characters) return;
  throw badInput(
    `${name} would take the sources past their limit of ${SOURCE_LIMITS.characters / 1e6} million characters. Attach a part of it, or remove another file.`,
  );
}

/** Refuses a document that has no room beside the others. */
export function checkRoom(document: SourceDocument, others: SourceDocument[]): void {
  if (others.length >= SOURCE_LIMITS.files) {
    throw badInput(
      `${document.name} would pass the limit of ${SOURCE_LIMITS.files} files in a conversation. Remove another first.`,
    );
  }
  checkLength(
    document.name,
    [document, ...others].reduce((sum, one) => sum + lengthOf(one), 0),
  );
}
