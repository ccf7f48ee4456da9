import type { SourceDocument } from '../reflection/retrieval/documents/document.ts';
import { db } from './database.ts';

/** Holds the files that were attached before a conversation's first message. */
export const NEW_CHAT = '';

export interface Source extends SourceDocument {
  id: string;
  conversationId: string;
  addedAt: number;
  /** The embeddings of the passages, packed; absent until all are made. */
  vectors?: Uint8Array;
}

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
