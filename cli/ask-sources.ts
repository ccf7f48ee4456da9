import { readFile, stat } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { basename } from 'node:path';
import {
  checkFileSize,
  checkRoom,
  type SourceDocument,
} from '../src/reflection/retrieval/documents/document.ts';
import { readDocument } from '../src/reflection/retrieval/documents/read.ts';
import { badInput, Fault, messageOf } from '../src/engine/fault.ts';
import { placeOf, UNFOUNDED, type Retrieved } from '../src/reflection/retrieval/passage.ts';
import { searchText, type Indexed } from '../src/reflection/retrieval/search.ts';
import { retrieve, type Retrieval } from '../src/reflection/retrieval/retrieve.ts';
import type { Trace } from '../src/reflection/trace.ts';
import { loadNativeEmbedder } from '../src/engine/hosts/node/native-embedder.ts';
import { printLine } from './terminal.ts';

/** Nothing is kept between runs, so past this many passages only the best by words are embedded. */
const MOST_EMBEDDED = 500;

export function loadCMap(name: string): Promise<Uint8Array> {
  const path = createRequire(import.meta.url).resolve(`pdfjs-dist/cmaps/${basename(name)}`);
  return readFile(path).then((bytes) => new Uint8Array(bytes));
}

export async function readSources(paths: string[]): Promise<Indexed[]> {
  const documents: SourceDocument[] = [];
  const distinct = [...new Set(paths)];
  for (const path of distinct) {
    const isAmbiguous = distinct.filter((other) => basename(other) === basename(path)).length > 1;
    const name = isAmbiguous ? path : basename(path);
    const document = await readDocument(name, await bytesAt(path), { loadCMap });
    checkRoom(document, documents);
    if (document.warning) printLine(`${name}: ${document.warning}`);
    documents.push(document);
  }
  return documents.flatMap(({ name, passages }) =>
    passages.map((block) => ({ passage: { ...block, file: name } })),
  );
}

export async function searchSources(search: Retrieval): Promise<Retrieved | undefined> {
  const { index } = search;
  if (index.length === 0) return undefined;
  const embedder = await loadNativeEmbedder().catch((error: unknown) => {
    printLine(`Searching by words only, as the search model did not load. ${messageOf(error)}`);
    return null;
  });
  const texts = index.map(({ passage }) => searchText(passage));
  const vectors = texts.length <= MOST_EMBEDDED ? await embedder?.embed(texts) : undefined;
  const embedded = index.map(({ passage }, at) => ({ passage, vector: vectors?.[at] }));
  const found = await retrieve({ ...search, index: embedded, embedder });
  await embedder?.release();
  if (!found) printLine('The question does not seem to be about the sources, so none was used.');
  return found;
}

export function printCitations({ sources, answerId }: Trace): void {
  const own = sources?.citations?.filter(({ stageId }) => stageId === answerId) ?? [];
  const lines = own.map(({ passage: at, quote }) => {
    const passage = sources!.passages[at];
    return `${passage.file}, ${placeOf(passage)}: "${passage.text.slice(quote.start, quote.end)}"`;
  });
  for (const line of new Set(lines)) printLine(`Source: ${line}`);
  if (sources?.unfounded) printLine(UNFOUNDED);
}

async function bytesAt(path: string): Promise<Uint8Array> {
  try {
    const stats = await stat(path);
    if (stats.isDirectory())
      throw badInput(`${path} is a folder. Give each file its own --source.`);
    checkFileSize(path, stats.size);
    return await readFile(path);
  } catch (error) {
    if (error instanceof Fault) throw error;
    const missing = (error as NodeJS.ErrnoException).code === 'ENOENT';
    const cause = missing ? 'there is no such file' : messageOf(error);
    throw badInput(`${path} cannot be read: ${cause}. Check the path.`, error);
  }
}
