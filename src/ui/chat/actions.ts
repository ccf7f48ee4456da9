import type { Alternative, Message } from '../../engine/model.ts';
import { fullTokens, type Stage, type Trace } from '../../reflection/trace.ts';
import { addMessage, loadConversation, updateMessage } from '../../store/chat/conversations.ts';
import { messagesBefore, standingText, type PastTurn } from '../../store/chat/history.ts';
import { branchThrough, turnsUpTo } from '../../store/chat/message-tree.ts';
import type { ChatMessage, Rating } from '../../store/database.ts';
import { loadTrace } from '../../store/traces.ts';
import { copyChoiceToRows } from '../../store/tuning/feedback.ts';
import { attempt, reportFailure } from '../notices.svelte.ts';
import { preferences } from '../preferences.svelte.ts';
import { reasonToHold } from './hold.ts';
import type { RunOptions } from './prepare.ts';
import { Run } from './run.svelte.ts';
import { pendingReplies, unsavedTraces } from './state.svelte.ts';

type Place = Pick<ChatMessage, 'conversationId' | 'parentId'>;

/** Saves the person's message and sets about its reply. False means that it was not saved. */
export function send({ conversationId, parentId }: Place, text: string): Promise<boolean> {
  const id = crypto.randomUUID();
  const added = addMessage({ id, conversationId, parentId, role: 'user', text });
  return attempt(
    'save your message',
    added.then((question) => void answer(question)),
  );
}

/** Adds a reply to a message, beside any that it has. A conversation writes one at a time. */
export async function answer(question: ChatMessage, options: RunOptions = {}): Promise<void> {
  if (pendingReplies.has(question.conversationId)) return;
  const run = new Run(question);
  pendingReplies.set(question.conversationId, run);
  try {
    const saved = await run.perform(await pastTurns(question), options);
    if (!saved && run.trace) unsavedTraces.set(run.replyId, run.trace);
  } catch (error) {
    reportFailure('start the reply', error);
  } finally {
    pendingReplies.delete(question.conversationId);
  }
}

/** Answers again from one token of a version or of the thinking, with another in its place. */
export function branch(
  question: ChatMessage,
  { think, stages: [first] }: Trace,
  version: Stage,
  index: number,
  picked: Alternative,
): Promise<void> {
  const written = fullTokens(version);
  const tokens = [...written.slice(0, index), { ...written[index], ...picked }];
  const model = version.model!;
  if (version.stage === 'think') return answer(question, { picked: { thought: tokens, model } });
  const hasThought = think && first.stage === 'think' && first.model!.id === model.id;
  const thought = hasThought ? fullTokens(first) : undefined;
  return answer(question, { picked: { lead: tokens, thought, model } });
}

export async function choose(trace: Trace, chosenId: string): Promise<void> {
  const text = standingText(trace, chosenId);
  const saved = updateMessage(trace.id, { chosenId, text });
  await attempt(
    'save your choice',
    saved.then(() => copyChoiceToRows(trace.id, chosenId)),
  );
}

/** Shows a reply that its checks held back. */
export async function release(trace: Trace): Promise<void> {
  const text = standingText(trace, null);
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

async function pastTurns({ conversationId, id }: ChatMessage): Promise<PastTurn[]> {
  const messages = (await loadConversation(conversationId))?.messages ?? [];
  const turns = turnsUpTo(branchThrough(messages, id), id);
  return Promise.all(
    turns.map(async ({ message }) => ({ ...(await toTurn(message)), leftOut: message.leftOut })),
  );
}

async function toTurn({ id, role, text, chosenId, held }: ChatMessage): Promise<Message> {
  // A reply's text is a copy of the version that stands, so a long chat need not unpack its traces.
  const isCopied = text !== '' && !held && !unsavedTraces.has(id);
  if (role === 'user' || isCopied) return { role, content: text };
  const trace = unsavedTraces.get(id) ?? (await loadTrace(id));
  if (!trace) return { role, content: text };
  // Later turns do not build on what the person has not seen.
  return { role, content: held && reasonToHold(trace) ? '' : standingText(trace, chosenId) };
}
