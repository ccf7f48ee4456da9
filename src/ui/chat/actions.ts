// What the user can do in a chat. Each action shows a notice if it fails.
import type { Alternative } from '../../engine/model.ts';
import { isThinkingOn } from '../../reflection/settings.ts';
import { fullTokens, type Stage, type Trace } from '../../reflection/trace.ts';
import { addMessage, updateMessage } from '../../store/chat/conversations.ts';
import { chosenText, loadHistory, messagesBefore } from '../../store/chat/history.ts';
import type { ChatReplyOptions } from '../../store/chat/reply.ts';
import type { ChatMessage, Rating } from '../../store/database.ts';
import { copyChoiceToRows } from '../../store/tuning/sets.ts';
import { attempt, reportFailure } from '../notices.svelte.ts';
import { preferences } from '../preferences.svelte.ts';
import { PendingReply } from './pending-reply.svelte.ts';
import { pendingReplies, unsavedTraces } from './state.svelte.ts';

type Place = Pick<ChatMessage, 'conversationId' | 'parentId'>;

/** Saves the user's message and starts its reply. It resolves with whether the message was saved. */
export function send({ conversationId, parentId }: Place, text: string): Promise<boolean> {
  const id = crypto.randomUUID();
  const added = addMessage({ id, conversationId, parentId, role: 'user', text });
  return attempt(
    'save your message',
    added.then((question) => void answer(question)),
  );
}

/** Adds a reply to a message, beside any that it has. A conversation writes one at a time. */
export async function answer(question: ChatMessage, options: ChatReplyOptions = {}): Promise<void> {
  if (pendingReplies.has(question.conversationId)) return;
  const reply = new PendingReply(question);
  pendingReplies.set(question.conversationId, reply);
  try {
    const saved = await reply.write(await loadHistory(question, unsavedTraces), options);
    if (!saved && reply.trace) unsavedTraces.set(reply.replyId, reply.trace);
  } catch (error) {
    reportFailure('start the reply', error);
  } finally {
    pendingReplies.delete(question.conversationId);
  }
}

/** Starts a new reply from one token of a version or of the thinking, with `alternative` in its place. */
export function branch(
  question: ChatMessage,
  { think, stages: [first] }: Trace,
  version: Stage,
  index: number,
  alternative: Alternative,
): Promise<void> {
  const written = fullTokens(version);
  const tokens = [...written.slice(0, index), { ...written[index], ...alternative }];
  const model = version.model!;
  if (version.stage === 'think') return answer(question, { prefix: { thought: tokens, model } });
  const hasThought = isThinkingOn(think) && first.stage === 'think' && first.model!.id === model.id;
  const thought = hasThought ? fullTokens(first) : undefined;
  return answer(question, { prefix: { lead: tokens, thought, model } });
}

/** Starts a new reply from the same answer, which gets a second opinion whatever the budget says. */
export function check(question: ChatMessage, { stages, answerId }: Trace): Promise<void> {
  const version = stages.find(({ id }) => id === answerId)!;
  const prefix = { lead: fullTokens(version), model: version.model! };
  return answer(question, { prefix, isThorough: true });
}

/** Makes one version the answer that later turns build on. */
export async function choose(trace: Trace, chosenId: string): Promise<void> {
  const text = chosenText(trace, chosenId);
  const saved = updateMessage(trace.id, { chosenId, text });
  await attempt(
    'save your choice',
    saved.then(() => copyChoiceToRows(trace.id, chosenId)),
  );
}

/** Shows a reply that its checks held back. */
export async function release(trace: Trace): Promise<void> {
  const text = chosenText(trace, null);
  await attempt('save your choice', updateMessage(trace.id, { held: false, text }));
}

/** Keeps Memory in step with a rating's note. Under Reflexion, a new note also starts a retry. */
export async function syncMemory(rating: Omit<Rating, 'ratedAt'>): Promise<void> {
  const synced = import('../../store/memory/recall.ts').then(async (memory) => {
    const { useMemory, strategy } = preferences.current;
    if (!(await memory.syncNote(rating, useMemory))) return;
    void (strategy === 'reflexion' ? retryWithMemory(rating.traceId) : memory.prepareRecall());
  });
  await attempt('update Memory with your note', synced);
}

/** Answers a reply's question again. The memory has the same words, so it needs no embedder. */
export async function retryWithMemory(replyId: string): Promise<void> {
  const question = (await messagesBefore(replyId)).at(-1);
  if (question) await answer(question, { isCorrected: true });
}
