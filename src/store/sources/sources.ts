import { sha256Hex } from '../../engine/checksum.ts';
import { badInput } from '../../engine/fault.ts';
import { checkRoom, type SourceDocument } from '../../reflection/retrieval/documents/document.ts';
import type { Indexed } from '../../reflection/retrieval/rank.ts';
import { db, type Source } from '../database.ts';

/** The conversation id of files that were attached before the first message. */
export const NEW_CHAT = '';

const ownedBy = (conversationId: string): ReturnType<typeof db.sources.toCollection> =>
  db.sources.where('conversationId').equals(conversationId);

export function listSources(conversationId: string): Promise<Source[]> {
  return ownedBy(conversationId).sortBy('addedAt');
}

export function countSources(conversationId: string): Promise<number> {
  return ownedBy(conversationId).count();
}

export function moveSources(from: string, to: string): Promise<number> {
  return ownedBy(from).modify({ conversationId: to });
}

/** Refuses a file that is attached already, and numbers another file of the same name. */
export function addSource(conversationId: string, document: SourceDocument): Promise<void> {
  return db.transaction('rw', db.conversations, db.sources, async () => {
    if (conversationId !== NEW_CHAT && !(await db.conversations.get(conversationId))) {
      throw badInput(`This chat is not on this device. Attach ${document.name} to a new one.`);
    }
    const others = await listSources(conversationId);
    const duplicate = others.find((other) => isSame(other, document));
    if (duplicate) throw badInput(`${document.name} is attached already, as ${duplicate.name}.`);
    checkRoom(document, others);
    let { name } = document;
    for (let copy = 2; others.some((other) => other.name === name); copy++) {
      name = `${document.name} (${copy})`;
    }
    const addedAt = Math.max(Date.now(), (others.at(-1)?.addedAt ?? 0) + 1);
    await db.sources.add({ ...document, name, id: crypto.randomUUID(), conversationId, addedAt });
  });
}

export function removeSource(id: string): Promise<void> {
  return db.sources.delete(id);
}

export function loadSource(id: string): Promise<Source | undefined> {
  return db.sources.get(id);
}

export async function hasSource(id: string): Promise<boolean> {
  return (await db.sources.where('id').equals(id).count()) > 0;
}

/** Quantises each vector to int8, which takes a quarter of the space and ranks the same. */
export async function saveVectors(
  id: string,
  vectors: Float32Array[],
  addedAt?: number,
): Promise<void> {
  const width = vectors[0].length;
  const packed = new Int8Array(vectors.length * width);
  vectors.forEach((vector, at) => {
    const scale = 127 / Math.max(...vector.map(Math.abs));
    packed.set(
      vector.map((value) => Math.round(value * scale)),
      at * width,
    );
  });
  await db.sources
    .where({ id })
    .filter((source) => source.addedAt === (addedAt ?? source.addedAt))
    .modify({ vectors: new Uint8Array(packed.buffer) });
}

/** Returns one unit vector for each passage, or none if the source has not been embedded. */
export function vectorsOf({ vectors, passages }: Source): Float32Array[] {
  const width = (vectors?.length ?? 0) / passages.length;
  if (!vectors || !width || !Number.isInteger(width)) return [];
  return passages.map((_, at) => {
    const bytes = new Int8Array(vectors.buffer, vectors.byteOffset + at * width, width);
    const length = Math.hypot(...bytes) || 1;
    return new Float32Array(bytes).map((value) => value / length);
  });
}

export function indexOfSources(sources: Source[]): Indexed[] {
  return sources.flatMap((source) => {
    const vectors = vectorsOf(source);
    return source.passages.map((block, at) => ({
      passage: { ...block, file: source.name },
      vector: vectors.at(at),
    }));
  });
}

/** Equal for two files with the same text, whatever they are called and whichever chat has them. */
export function fingerprintOf({ passages }: SourceDocument): string {
  return sha256Hex(passages.map(({ text }) => text).join('\n'));
}

export function isSame({ passages }: SourceDocument, other: SourceDocument): boolean {
  return (
    passages.length === other.passages.length &&
    passages.every(({ text }, at) => text === other.passages[at].text)
  );
}
