import { badInput } from '../../engine/fault.ts';
import type { Embedder, Message } from '../../engine/model.ts';
import {
  checkLength,
  checkRoom,
  splitIntoPassages,
  type SourceDocument,
} from './documents/document.ts';
import { blocksOfText } from './documents/read.ts';
import { recall, topicOf, type Recall, type Recallable } from './memory.ts';
import type { Retrieved } from './passage.ts';
import { retrieve, searchText, type Indexed, type Retrieval } from './search.ts';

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

export function documentsOf(sources: readonly Source[]): SourceDocument[] {
  const documents: SourceDocument[] = [];
  for (const { name, text } of sources) {
    checkLength(name, text.length);
    const document = { name, passages: splitIntoPassages(blocksOfText(text)) };
    if (document.passages.length === 0)
      throw badInput(`The source ${name} has no text. Leave it out.`);
    checkRoom(document, documents);
    documents.push(document);
  }
  return documents;
}

/** A search of documents that are held in memory. They are embedded once, at the first question. */
export function searchOf(documents: SourceDocument[], getEmbedder: GetEmbedder): SourceSearch {
  const index: Indexed[] = documents.flatMap(({ name, passages }) =>
    passages.map((block) => ({ passage: { ...block, file: name } })),
  );
  return async (request) => {
    if (index.length === 0) return undefined;
    const embedder = await getEmbedder();
    if (embedder && index.length <= MAX_EMBEDDED_AHEAD) {
      await embedMissing(index, ({ passage }) => searchText(passage), embedder, request.signal);
    }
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
