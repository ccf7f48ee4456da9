import { badInput, toFaultRecord, type FaultRecord } from '../engine/fault.ts';
import { openSession, type Session, type SessionInput } from './session.ts';
import type { ReflectionSettings, Think } from './settings.ts';
import { findStrategy } from './strategies/index.ts';
import { none } from './strategies/none.ts';
import { citeSources, underSources } from './strategies/remedies/grounding.ts';
import { underGuideline } from './strategies/remedies/guideline.ts';
import type { CustomStrategy } from './strategy.ts';
import { CLOSE, thinkMarkup } from './text/tags.ts';
import { checkThinkingMode, cleanDraft, isThinkingOn, thinkFirst, type Start } from './thinking.ts';
import {
  newTrace,
  offeredIn,
  OUTCOME_KINDS,
  versionsOf,
  type Outcome,
  type Stage,
  type Trace,
} from './trace.ts';

export interface ReplyRequest extends SessionInput, Start {
  strategy: string | CustomStrategy;
  settings?: Partial<ReflectionSettings>;
  seed?: number;
  /** Off unless given. A strategy that thinks in a way of its own keeps to that. */
  think?: Think;
  blind?: Trace['blind'];
  traceId?: string;
  promptId?: string;
  /** Whether the trace keeps the conversation, for a replay. */
  keepsMessages?: boolean;
}

/** Runs a strategy. A stop or a fault ends the trace with all that it had; neither rejects. */
export async function writeReply(request: ReplyRequest): Promise<Trace> {
  const strategy =
    typeof request.strategy === 'string' ? findStrategy(request.strategy) : request.strategy;
  const { think, lead, thought } = request;
  const hasOwnDraft = strategy.draft !== undefined && !lead && !thought;
  const trace = newTrace({
    id: request.traceId ?? crypto.randomUUID(),
    promptId: request.promptId ?? crypto.randomUUID(),
    strategy: strategy.id,
    settings: request.settings,
    seed: request.seed ?? 0,
    ...(isThinkingOn(think) && !hasOwnDraft && { think }),
    ...(request.blind && { blind: request.blind }),
  });
  if (request.keepsMessages) trace.messages = request.messages;
  const session = openSession(trace, request);
  try {
    if (isThinkingOn(think)) checkThinkingMode(request.generator.info);
    const draft = await (hasOwnDraft
      ? strategy.draft!(session, request.sampling)
      : writeDraft(session, request));
    await session.weigh(draft);
    const outcome = await strategy.reflect(session, draft);
    if (!OUTCOME_KINDS.includes(outcome?.kind)) {
      throw badInput(
        `The strategy ${strategy.id} must return an outcome, such as { kind: 'kept', reason }.`,
      );
    }
    trace.outcome =
      strategy === none
        ? outcome
        : await underGuideline(session, await underSources(session, outcome));
  } catch (error) {
    const fault = toFaultRecord(error);
    trace.outcome = outcomeOfFault(fault, trace);
    if (trace.outcome.kind === 'failed') trace.fault = fault;
  }
  // Not every strategy checks what it revises, but a fault is marked in all that the person sees.
  for (const version of versionsOf(trace).slice(1)) {
    if (version.id === trace.answerId || version === offeredIn(trace))
      await session.faultsIn(version);
  }
  citeSources(session);
  return trace;
}

async function writeDraft(session: Session, start: Start): Promise<Stage> {
  if (session.trace.think) return thinkFirst(session, session.trace.think, start);
  const draft = await session.writeDraft(start.sampling, start.lead);
  // A model may think although its template has closed the thinking, and then close it again.
  const hasThought = draft.text.includes(CLOSE);
  return hasThought ? cleanDraft(session, draft, thinkMarkup(session.question)) : draft;
}

function outcomeOfFault(fault: FaultRecord, trace: Trace): Outcome {
  const hasDraft = trace.gate !== null;
  const revised = trace.answerId !== versionsOf(trace)[0]?.id;
  const standing = revised ? 'the last finished revision stands' : 'the draft stands';
  if (fault.code === 'cancelled') {
    const reason = hasDraft ? `You stopped the reflection, so ${standing}.` : fault.message;
    return { kind: 'stopped', reason };
  }
  if (fault.code === 'context-overflow' && hasDraft) {
    return {
      kind: revised ? 'revised' : 'kept',
      reason: `There was no room left in the model's context window to reflect, so ${standing}.`,
    };
  }
  return { kind: 'failed', reason: fault.message };
}
