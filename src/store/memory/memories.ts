import { sha256Hex } from '../../engine/checksum.ts';
import {
  normaliseQuestion,
  type MemoryEntry,
  type Recallable,
} from '../../reflection/retrieval/memory.ts';
import type { Trace } from '../../reflection/trace.ts';
import { blindedAmong } from '../chat/ratings.ts';
import { db, type Memory, type Rating } from '../database.ts';

type Rated = Pick<Rating, 'traceId' | 'stageId'>;

/** Newest first, without those that would give away the arm of a blind turn. */
export async function listMemories(): Promise<Memory[]> {
  const memories = await db.memories.orderBy('createdAt').reverse().toArray();
  const blinded = await blindedAmong(memories.flatMap(({ traceId }) => traceId ?? []));
  return memories.filter(({ traceId }) => !traceId || !blinded.has(traceId));
}

/** Loads the memories that are switched on, oldest first. */
export async function loadRecallable(): Promise<Recallable[]> {
  const memories = await db.memories.orderBy('createdAt').toArray();
  return memories
    .filter(({ isOn }) => isOn)
    .map(({ embedding, ...memory }) => ({
      ...memory,
      vector: embedding && new Float32Array(embedding.slice().buffer),
    }));
}

export async function addMemory(entry: Omit<MemoryEntry, 'cause'>): Promise<void> {
  const id = crypto.randomUUID();
  await db.memories.add({ ...entry, id, cause: 'person', createdAt: Date.now(), isOn: true });
}

/** If another tab has deleted the memory meanwhile, the edit saves it again. */
export function editMemory(
  memory: Memory,
  { question, text }: Omit<MemoryEntry, 'cause'>,
): Promise<void> {
  return db.transaction('rw', db.memories, async () => {
    const { embedding, ...now } = (await db.memories.get(memory.id)) ?? memory;
    const kept = embedding && now.question === question && { embedding };
    await db.memories.put({ ...now, ...kept, question, text });
  });
}

export async function switchMemory(id: string, isOn: boolean): Promise<void> {
  await db.memories.update(id, { isOn });
}

export function deleteMemories(ids: string[]): Promise<void> {
  return db.memories.bulkDelete(ids);
}

/** Does nothing if the question has been changed since it was embedded. */
export async function saveEmbedding(
  { id, question }: Pick<Memory, 'id' | 'question'>,
  vector: Float32Array,
): Promise<void> {
  await db.memories
    .where({ id })
    .filter((memory) => memory.question === question)
    .modify({ embedding: new Uint8Array(vector.slice().buffer) });
}

export function loadNoteMemory(rated: Rated): Promise<Memory | undefined> {
  return db.memories.get(noteId(rated));
}

/** Saves the note under a thumb down as a memory, in place of any earlier wording. */
export function rememberNote(rated: Rated, question: string, note: string): Promise<void> {
  const [id, { traceId }] = [noteId(rated), rated];
  return db.transaction('rw', db.memories, async () => {
    const fresh = { id, traceId, question, cause: 'note', isOn: true } as const;
    await db.memories.put({
      ...fresh,
      ...(await db.memories.get(id)),
      text: note,
      createdAt: Date.now(),
    });
  });
}

export function forgetNote(rated: Rated): Promise<void> {
  return db.memories.delete(noteId(rated));
}

/**
 * Saves the last correction that a reply learned, unless a check has already left a memory for that
 * question, which the user may have edited or switched off. A reply from attached files saves none,
 * since its correction holds for those files only.
 */
export async function saveLearnedMemory({ id: traceId, memory, sources }: Trace): Promise<void> {
  const learned = memory?.learned?.at(-1);
  if (!learned?.text || sources) return;
  const id = `check:${sha256Hex(normaliseQuestion(learned.question))}`;
  await db.transaction('rw', db.memories, async () => {
    if (await db.memories.get(id)) return;
    await db.memories.add({ ...learned, id, traceId, createdAt: Date.now(), isOn: true });
  });
}

function noteId({ traceId, stageId }: Rated): string {
  return `note:${traceId}:${stageId}`;
}
