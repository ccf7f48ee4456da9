// What a chat's later turns read: the open branch, with the chosen version of each reply.
import type { Message } from '../../engine/model.ts';
import { checkName, proposedRevisionOf } from '../../reflection/stages.ts';
import { fullText, type Stage, type Trace } from '../../reflection/trace.ts';
import { db, type ChatMessage } from '../database.ts';
import { loadTrace } from '../traces.ts';
import { loadConversation } from './conversations.ts';
import { branchThrough, turnsUpTo } from './message-tree.ts';

/** A message of the open branch, with the text that later turns read. */
export type PastTurn = Message & Pick<ChatMessage, 'leftOut'>;

/** The version that later turns build on: the user's choice, or else the strategy's. */
export function chosenText(trace: Trace, chosenId: string | null): string {
  const version = trace.stages.find(({ id }) => id === (chosenId ?? trace.answerId));
  return version ? fullText(version) : '';
}

/**
 * Why a reply that must pass its checks is not shown, in words that quote none of it. The result is
 * null once the reply has passed, and if it has no text to hold back.
 */
export function reasonToHold(trace: Trace): string | null {
  const { outcome, stages, findings } = trace;
  if (!outcome) return 'The reply is shown once it has been checked.';
  if (outcome.kind === 'stopped' || outcome.kind === 'failed' || stages.some(endedReflection)) {
    const hasText = stages.some(({ text }) => text.trim());
    return hasText ? 'This reply ended before its checks did, so it is held back.' : null;
  }
  const shown = stages.filter(
    (stage) => stage.id === trace.answerId || stage === proposedRevisionOf(trace),
  );
  const faults = shown.flatMap(({ id }) => findings.filter(({ stageId }) => stageId === id));
  const names = [...new Set(faults.map(checkName))];
  return names.length > 0 ? `A fault remains (${names.join(', ')}), so it is held back.` : null;
}

/** A full context window ends the reflection early, though the draft is kept. */
function endedReflection({ stage, endReason }: Stage): boolean {
  return endReason === 'failed' || (endReason === 'context-full' && stage !== 'draft');
}

/**
 * The messages that the model reads. Some chat templates refuse two turns in a row from one side,
 * so messages that never had a reply are joined. A message whose reply is empty is left out,
 * because it may be the one that overflowed the context window.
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

/** The branch that ends with this message. It is empty if the message has been deleted. */
async function branchTo(id: string): Promise<ChatMessage[]> {
  const message = await db.messages.get(id);
  const messages = (message && (await loadConversation(message.conversationId)))?.messages ?? [];
  return turnsUpTo(branchThrough(messages, id), id).map((turn) => turn.message);
}

/** The stored messages that lead to a reply, down to its question. */
export async function messagesBefore(replyId: string): Promise<ChatMessage[]> {
  return (await branchTo(replyId)).slice(0, -1);
}

/** The conversation that leads to a reply, as it is now. It is null for a trace that is no reply. */
export async function turnsBefore(replyId: string): Promise<Message[] | null> {
  const branch = await branchTo(replyId);
  if (branch.length === 0) return null;
  return branch.slice(0, -1).map(({ role, text }) => ({ role, content: text }));
}

/** The turns that a reply to `question` builds on. `unsaved` has traces that the database refused. */
export async function loadHistory(
  question: ChatMessage,
  unsaved: ReadonlyMap<string, Trace>,
): Promise<PastTurn[]> {
  async function contentOf({ id, role, text, chosenId, held }: ChatMessage): Promise<string> {
    // A reply's text is a copy of its chosen version, so a long chat need not unpack its traces.
    if (role === 'user' || (text !== '' && !held && !unsaved.has(id))) return text;
    const trace = unsaved.get(id) ?? (await loadTrace(id));
    if (!trace) return text;
    // Later turns do not build on what the user has not seen.
    return held && reasonToHold(trace) ? '' : chosenText(trace, chosenId);
  }

  const branch = await branchTo(question.id);
  const contents = await Promise.all(branch.map(contentOf));
  return branch.map(({ role, leftOut }, at) => ({ role, content: contents[at], leftOut }));
}
