import type { Message } from '../../engine/model.ts';
import { fullText, type Trace } from '../../reflection/trace.ts';
import type { ChatMessage } from '../database.ts';
import { loadReplyMessage } from '../memory/memories.ts';
import { loadConversation } from './conversations.ts';
import { branchThrough, turnsUpTo } from './message-tree.ts';

/** A message of the open branch, with the text that later turns read. */
export type PastTurn = Message & Pick<ChatMessage, 'leftOut'>;

/** The version that later turns build on: the user's choice, or else the strategy's. */
export function standingText(trace: Trace, chosenId: string | null): string {
  const version = trace.stages.find(({ id }) => id === (chosenId ?? trace.answerId));
  return version ? fullText(version) : '';
}

/**
 * The messages that the model reads. Some chat templates refuse two turns in a row from one side, so messages
 * that never had a reply are joined. A message whose reply is empty is left out, because it may be
 * the one that overflowed the context window.
 */
export function historyOf(systemPrompt: string, turns: readonly Message[]): Message[] {
  const history: Message[] = systemPrompt.trim() ? [{ role: 'system', content: systemPrompt }] : [];
  for (const { role, content } of turns) {
    const last = history.at(-1);
    if (role === 'assistant' && !content.trim()) history.pop();
    else if (last?.role === role) last.content += `\n\n${content}`;
    else history.push({ role, content });
  }
  return history;
}

/** How many turns the last answer left out. It is 0 if the context length has changed since. */
export function leftOutBefore(turns: readonly PastTurn[], contextLength: number): number {
  const { leftOut } =
    turns.findLast(({ role, content }) => role === 'assistant' && content.trim()) ?? {};
  return leftOut?.contextLength === contextLength ? leftOut.messages : 0;
}

/** The branch that leads to a reply, down to its question. */
export async function messagesBefore(replyId: string): Promise<ChatMessage[]> {
  const reply = await loadReplyMessage(replyId);
  const content = reply && (await loadConversation(reply.conversationId));
  if (!content) return [];
  const turns = turnsUpTo(branchThrough(content.messages, replyId), replyId);
  return turns.slice(0, -1).map(({ message }) => message);
}
