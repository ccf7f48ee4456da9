import { supports } from '../engine/external/openai/reference.ts';
import { badInput, toFaultRecord, type FaultRecord } from '../engine/fault.ts';
import { assessConfidence } from './confidence.ts';
import { openSession, type Session, type SessionInput } from './session.ts';
import { isThinkingOn, type ReflectionSettings, type Think } from './settings.ts';
import { auto } from './strategies/auto.ts';
import { findStrategy, none } from './strategies/index.ts';
import { citeSources, enforceSources } from './strategies/remedies/grounding.ts';
import { enforceGuideline } from './strategies/remedies/guideline.ts';
import type { CustomStrategy } from './strategy.ts';
import { readInParts } from './summary.ts';
import { THINK_CLOSE, thinkMarkup } from './text/tags.ts';
import { checkThinkingMode, cleanDraft, thinkFirst, type DraftOptions } from './thinking.ts';
import {
  newTrace,
  offeredIn,
  OUTCOME_KINDS,
  versionsOf,
  type Outcome,
  type Stage,
  type Trace,
} from './trace.ts';
import { prepareTriage } from './triage.ts';
import { watchForFaults } from './watch.ts';

interface ReplyRequest extends SessionInput, DraftOptions {
  strategy: string | CustomStrategy;
  settings?: Partial<ReflectionSettings>;
  seed?: number;
  /** Thinking is off by default. A strategy with its own `draft` ignores this. */
  think?: Think;
  blind?: Trace['blind'];
  traceId?: string;
  promptId?: string;
  /** Whether the trace keeps the conversation, for a replay. */
  keepsMessages?: boolean;
}

/** Runs a strategy. It does not reject on an abort or a fault, but returns the trace so far. */
export async function writeReply(request: ReplyRequest): Promise<Trace> {
  const strategy =
    typeof request.strategy === 'string' ? findStrategy(request.strategy) : request.strategy;
  const { think, lead, thought } = request;
  const hasOwnDraft = strategy.draft !== undefined && !lead && !thought;
  const mayThink = think?.mode === 'auto' && strategy === auto && request.generator.info.thinking;
  const trace = newTrace({
    id: request.traceId ?? crypto.randomUUID(),
    promptId: request.promptId ?? crypto.randomUUID(),
    strategy: strategy.id,
    settings: request.settings,
    seed: request.seed ?? 0,
    ...(((isThinkingOn(think) && !hasOwnDraft) || mayThink) && { think }),
    ...(request.blind && { blind: request.blind }),
  });
  if (request.keepsMessages) trace.messages = request.messages;
  const session = openSession(trace, request);
  try {
    if (isThinkingOn(think)) checkThinkingMode(request.generator.info);
    if (strategy === auto) prepareTriage(session);
    if (session.grounds.whole) await readInParts(session, session.grounds.whole);
    const draft = await (hasOwnDraft
      ? strategy.draft!(session, request.sampling)
      : writeDraft(session, request, strategy === auto));
    await session.scoreDraft(draft);
    const outcome = await strategy.reflect(session, draft);
    if (!OUTCOME_KINDS.includes(outcome?.kind)) {
      throw badInput(
        `The strategy ${strategy.id} must return an outcome, such as { kind: 'kept', reason }.`,
      );
    }
    trace.outcome =
      strategy === none
        ? outcome
        : await enforceGuideline(session, await enforceSources(session, outcome));
  } catch (error) {
    const fault = toFaultRecord(error);
    trace.outcome = outcomeOfFault(fault, trace);
    if (trace.outcome.kind === 'failed') trace.fault = fault;
  }
  // Not every strategy checks its revisions, but every version that the user sees must be marked.
  for (const version of versionsOf(trace).slice(1)) {
    if (version.id === trace.answerId || version === offeredIn(trace))
      await session.findingsIn(version);
  }
  citeSources(session);
  if (trace.gate) trace.confidence = await assessConfidence(session);
  return trace;
}

async function writeDraft(
  session: Session,
  start: DraftOptions,
  isRepaired: boolean,
): Promise<Stage> {
  const { trace, generator, question, system } = session;
  if (isThinkingOn(trace.think)) return thinkFirst(session, trace.think, start);
  // The arms of an experiment share one whole draft, and a repair has to continue a stopped one.
  const isWatched =
    isRepaired && !start.lead && !session.isLimitFixed && supports(generator.info, 'prefill');
  const watch = isWatched ? watchForFaults({ question, system }) : undefined;
  const draft = await session.writeDraft(start.sampling, start.lead, watch);
  // A model may think although its template has closed the thinking, and then close it again.
  const hasThought = draft.text.includes(THINK_CLOSE);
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
