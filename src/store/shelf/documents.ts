// The shelf's documents are sources that belong to no chat. Each has its path as its id.
import {
  checkRoom,
  SHELF_ROOM,
  type SourceDocument,
} from '../../reflection/retrieval/documents/document.ts';
import { db } from '../database.ts';
import { isSame, listSources } from '../sources/sources.ts';

/** It stands in place of a conversation's id. */
export const SHELF = 'shelf';

export const idOfDocument = (name: string): string => `${SHELF}:${name}`;

/** Reads no document's text, so that a long list stays quick. */
export async function listDocumentNames(): Promise<string[]> {
  const ids = await db.sources.where('conversationId').equals(SHELF).primaryKeys();
  return ids.map((id) => id.slice(SHELF.length + 1));
}

/** Returns a function that adds one document, in place of an earlier one of the same path. */
export async function openDocuments(): Promise<(document: SourceDocument) => Promise<void>> {
  const held = new Map<string, SourceDocument>(
    (await listSources(SHELF)).map((one) => [one.name, one]),
  );
  return async (document) => {
    const { name } = document;
    if (held.has(name) && isSame(held.get(name)!, document)) return;
    checkRoom(
      document,
      [...held.values()].filter((other) => other.name !== name),
      SHELF_ROOM,
    );
    await db.sources.put({
      ...document,
      id: idOfDocument(name),
      conversationId: SHELF,
      addedAt: Date.now(),
    });
    held.set(name, document);
  };
}

export function removeDocuments(names: string[]): Promise<void> {
  return db.sources.bulkDelete(names.map(idOfDocument));
}
