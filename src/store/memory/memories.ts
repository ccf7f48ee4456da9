import { sha256Hex } from '../../engine/checksum.ts';
import {
  normaliseQuestion,
  type MemoryEntry,
  type Recallable,
} from '../../reflection/retrieval/memory.ts';
import type { Passage } from '../../reflection/retrieval/passage.ts';
import type { Trace } from '../../reflection/trace.ts';
import { blindedAmong } from '../chat/ratings.ts';
import { db, type Memory, type Rating, type Source } from '../database.ts';
import { fingerprintOf, listSources } from '../sources/sources.ts';

type Rated = Pick<Rating, 'traceId' | 'stageId'>;

/** Newest first, without those that would give away the arm of a blind turn. */
export async function listMemories(): Promise<Memory[]> {
  const memories = await db.memories.orderBy('createdAt').reverse().toArray();
  const blinded = await blindedAmong(memories.flatMap(({ traceId }) => traceId ?? []));
  return memories.filter(({ traceId }) => !traceId || !blinded.has(traceId));
}

/** Loads the memories that are switched on, oldest first. For a chat, those about other files are left out. */
export async function loadRecallable(conversationId?: string): Promise<Recallable[]> {
  let memories = (await db.memories.orderBy('createdAt').toArray()).filter(({ isOn }) => isOn);
  for (const memory of memories) memory.files ??= await saveFilesOf(memory);
  if (conversationId !== undefined && memories.some(({ files }) => files?.length)) {
    const attached = (await listSources(conversationId)).map(fingerprintOf);
    memories = memories.filter(
      ({ files }) =>
        !files?.length || files.some(({ fingerprint }) => attached.includes(fingerprint)),
    );
  }
  return memories.map(({ embedding, ...memory }) => ({
    ...memory,
    vector: embedding && new Float32Array(embedding.slice().buffer),
  }));
}

/** Finds the attached files that the corrected reply cited, or else those that it read. */
async function saveFilesOf({ id, cause, traceId }: Memory): Promise<Memory['files']> {
  if (cause !== 'note' || !traceId) return undefined;
  const [trace, message] = await Promise.all([db.traces.get(traceId), db.messages.get(traceId)]);
  const { passages = [], citations = [], given = passages.length } = trace?.sources ?? {};
  const attached = message && given > 0 ? await listSources(message.conversationId) : [];
  const among = (some: Passage[]): Source[] =>
    attached.filter(({ name }) => some.some(({ file }) => file === name));
  const sources = [
    among(citations.map(({ passage }) => passages[passage])),
    among(passages),
    attached,
  ].find(({ length }) => length > 0);
  const files =
    sources?.map((source) => ({ name: source.name, fingerprint: fingerprintOf(source) })) ?? [];
  // A file that has been removed since matches none, and its note must not pass for a general one.
  if (given > 0 && files.length === 0) files.push({ name: passages[0].file, fingerprint: '' });
  await db.memories.update(id, { files });
  return files;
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
export async function rememberNote(rated: Rated, question: string, note: string): Promise<void> {
  const [id, { traceId }] = [noteId(rated), rated];
  await db.transaction('rw', db.memories, async () => {
    const fresh = { id, traceId, question, cause: 'note', isOn: true } as const;
    await db.memories.put({
      ...fresh,
      ...(await db.memories.get(id)),
      text: note,
      createdAt: Date.now(),
    });
  });
  const memory = await db.memories.get(id);
  if (memory && !memory.files) await saveFilesOf(memory);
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
