import { badInput } from '../../engine/fault.ts';
import { checkRoom, type SourceDocument } from '../../reflection/retrieval/documents/document.ts';
import { db, type Source } from '../database.ts';

/** Holds the files that were attached before a conversation's first message. */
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

/** The same file again changes nothing, and another of the same name is numbered. */
export function addSource(conversationId: string, document: SourceDocument): Promise<void> {
  return db.transaction('rw', db.conversations, db.sources, async () => {
    if (conversationId !== NEW_CHAT && !(await db.conversations.get(conversationId))) {
      throw badInput(`This chat is not on this device. Attach ${document.name} to a new one.`);
    }
    const others = await listSources(conversationId);
    const twin = others.find((other) => isSame(other, document));
    if (twin) throw badInput(`${document.name} is attached already, as ${twin.name}.`);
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

export async function hasSource(id: string): Promise<boolean> {
  return (await db.sources.where('id').equals(id).count()) > 0;
}

/** Scaled to a byte for each number, which is a quarter of the room and ranks the same. */
export async function saveVectors(id: string, vectors: Float32Array[]): Promise<void> {
  const width = vectors[0].length;
  const packed = new Int8Array(vectors.length * width);
  vectors.forEach((vector, at) => {
    const scale = 127 / Math.max(...vector.map(Math.abs));
    packed.set(
      vector.map((value) => Math.round(value * scale)),
      at * width,
    );
  });
  await db.sources.update(id, { vectors: new Uint8Array(packed.buffer) });
}

/** One for each passage, of length 1; or none. */
export function vectorsOf({ vectors, passages }: Source): Float32Array[] {
  const width = (vectors?.length ?? 0) / passages.length;
  if (!vectors || !width || !Number.isInteger(width)) return [];
  return passages.map((_, at) => {
    const bytes = new Int8Array(vectors.buffer, vectors.byteOffset + at * width, width);
    const length = Math.hypot(...bytes) || 1;
    return new Float32Array(bytes).map((value) => value / length);
  });
}

function isSame({ passages }: SourceDocument, other: SourceDocument): boolean {
  return (
    passages.length === other.passages.length &&
    passages.every(({ text }, at) => text === other.passages[at].text)
  );
}
