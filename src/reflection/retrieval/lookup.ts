import { badInput } from '../../engine/fault.ts';
import { blobFile, type LocalFile } from '../../engine/files/folder.ts';
import type { Embedder, Message } from '../../engine/model.ts';
import {
  checkLength,
  checkRoom,
  SHELF_ROOM,
  splitIntoPassages,
  type Room,
  type SourceDocument,
} from './documents/document.ts';
import { blocksOfText } from './documents/read.ts';
import { recall, topicOf, type Recall, type Recallable } from './memory.ts';
import type { Retrieved } from './passage.ts';
import { searchText, type Indexed } from './rank.ts';
import { retrieve, type Retrieval } from './search.ts';
import { shelfOf, type Shelf } from './shelf.ts';
import type { Archive } from './zim/archive.ts';

/** A plain text or Markdown to answer from. Citations give its name. */
export interface Source {
  name: string;
  text: string;
}

/** What the model should know when `question`, or a rewording of it, is asked. */
export interface Correction {
  question: string;
  text: string;
}

/** Finds the passages for one reply. Undefined means that the question is not about the sources. */
export type SourceSearch = (
  request: Omit<Retrieval, 'index' | 'embedder'>,
) => Retrieved | undefined | Promise<Retrieved | undefined>;

/** Finds the memories for one reply. */
export type MemorySearch = (
  messages: Message[],
  signal?: AbortSignal,
) => Recall | undefined | Promise<Recall | undefined>;

/** Resolves with null where the search must go by words alone. */
export type GetEmbedder = () => Promise<Embedder | null>;

/** Past this many passages, each question embeds only those that match it best by words. */
const MAX_EMBEDDED_AHEAD = 500;

export function documentsOf(sources: readonly Source[], room?: Room): SourceDocument[] {
  const documents: SourceDocument[] = [];
  for (const { name, text } of sources) {
    checkLength(name, text.length);
    const document = { name, passages: splitIntoPassages(blocksOfText(text)) };
    if (document.passages.length === 0)
      throw badInput(`The source ${name} has no text. Leave it out.`);
    checkRoom(document, documents, room);
    documents.push(document);
  }
  return documents;
}

function indexOf(documents: SourceDocument[]): Indexed[] {
  return documents.flatMap(({ name, passages }) =>
    passages.map((block) => ({ passage: { ...block, file: name } })),
  );
}

/** A ZIM archive, which is read in place. */
export interface ArchiveSource {
  name: string;
  archive: Blob | LocalFile;
}

/** Checks each archive, and resolves with a shelf that any number of assistants may share. */
export async function openShelf(
  references: readonly (Source | ArchiveSource)[],
  { embedder }: { embedder?: Embedder | null } = {},
): Promise<Shelf> {
  const { describeArchive } = await import('./zim/archive.ts');
  const [texts, archives] = [[] as Source[], [] as Archive[]];
  for (const reference of references) {
    if (typeof reference?.name !== 'string' || !('text' in reference || 'archive' in reference)) {
      throw badInput('Each reference must be { name, text } or { name, archive }.');
    }
    if ('text' in reference) texts.push(reference);
    else {
      const { name, archive } = reference;
      const file = archive instanceof Blob ? blobFile(archive) : archive;
      archives.push({ ...(await describeArchive(name, file)), open: async () => file });
    }
  }
  return shelfInMemory(documentsOf(texts, SHELF_ROOM), archives, embedderOrDefault(embedder));
}

export function shelfInMemory(
  documents: SourceDocument[],
  archives: Archive[],
  getEmbedder: GetEmbedder,
): Shelf {
  const index = indexOf(documents);
  return shelfOf({ documents: index, archives }, () => embedAhead(index, getEmbedder));
}

async function embedAhead(
  index: Indexed[],
  getEmbedder: GetEmbedder,
  signal?: AbortSignal,
): Promise<Embedder | null> {
  const embedder = await getEmbedder();
  if (embedder && index.length <= MAX_EMBEDDED_AHEAD) {
    await embedMissing(index, ({ passage }) => searchText(passage), embedder, signal);
  }
  return embedder;
}

/** With no network the embedder may be out of reach. The trace then says that the search went by words. */
export function embedderOrDefault(given?: Embedder | null): GetEmbedder {
  if (given !== undefined) return async () => given;
  return () => import('#embedder').then(({ loadEmbedder }) => loadEmbedder()).catch(() => null);
}

/** A search of documents that are held in memory. They are embedded once, at the first question. */
export function searchOf(documents: SourceDocument[], getEmbedder: GetEmbedder): SourceSearch {
  const index = indexOf(documents);
  return async (request) => {
    if (index.length === 0) return undefined;
    const embedder = await embedAhead(index, getEmbedder, request.signal);
    return retrieve({ ...request, index, embedder });
  };
}

/** A search of corrections that are held in memory. */
export function recallOf(
  corrections: readonly Correction[],
  getEmbedder: GetEmbedder,
): MemorySearch {
  const memories = corrections.map(({ question, text }, at): Recallable => ({
    id: String(at),
    question,
    text,
    cause: 'person',
  }));
  return async (messages, signal) => {
    if (memories.length === 0) return undefined;
    const embedder = await getEmbedder();
    if (embedder) await embedMissing(memories, ({ question }) => question, embedder, signal);
    const recalled = await recall(memories, topicOf(messages), { embedder, signal });
    if (!embedder) return { recalled, obstacle: 'There was no search model.' };
    return recalled.length > 0 ? { recalled } : undefined;
  };
}

async function embedMissing<Item extends { vector?: Float32Array }>(
  items: Item[],
  textOf: (item: Item) => string,
  embedder: Embedder,
  signal?: AbortSignal,
): Promise<void> {
  // One at a time, so that replies which start together share the work, and an abort loses none.
  for (const item of items) item.vector ??= (await embedder.embed([textOf(item)], signal))[0];
}
