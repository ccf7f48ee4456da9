import { topicOf } from '../../reflection/retrieval/memory.ts';
import { loadConversation } from '../../store/chat/conversations.ts';
import { branchThrough, turnsUpTo } from '../../store/chat/message-tree.ts';
import type { ChatMessage, Rating } from '../../store/database.ts';
import { forgetNote, loadReplyMessage, rememberNote } from '../../store/memory/memories.ts';
import { prepareRecall } from '../../store/memory/recall.ts';
import { answer } from '../chat/actions.ts';
import { preferences } from '../preferences.svelte.ts';

type Noted = Omit<Rating, 'ratedAt'>;

let last: Promise<unknown> = Promise.resolve();

/** The note under a thumb down is a lesson. It goes when the thumb or the note does. */
export function learnFrom(rating: Noted): Promise<void> {
  // One click can both save a note and take the thumb back, and the later change must win.
  const learned = last.then(() => follow(rating));
  last = learned.catch(() => {});
  return learned;
}

async function follow(rating: Noted): Promise<void> {
  if (rating.thumb !== 'down' || !rating.note) return forgetNote(rating);
  const { useMemory, strategy } = preferences.current;
  const before = await messagesBefore(rating.traceId);
  if (!useMemory || before.length === 0) return;
  const topic = topicOf(before.map(({ role, text }) => ({ role, content: text })));
  await rememberNote(rating, topic, rating.note);
  void (strategy === 'reflexion' ? tryAgain(rating.traceId) : prepareRecall());
}

/** A new reply beside this one. Its question is word for word the lesson's, so it needs no embedder. */
export async function tryAgain(replyId: string): Promise<void> {
  const question = (await messagesBefore(replyId)).at(-1);
  if (question) await answer(question, { isCorrected: true });
}

async function messagesBefore(replyId: string): Promise<ChatMessage[]> {
  const reply = await loadReplyMessage(replyId);
  const content = reply && (await loadConversation(reply.conversationId));
  if (!content) return [];
  const turns = turnsUpTo(branchThrough(content.messages, replyId), replyId);
  return turns.slice(0, -1).map(({ message }) => message);
}
