import { toFaultRecord, type FaultRecord } from '../engine/fault.ts';
import type { Sampling, Token } from '../engine/model.ts';
import { underGuideline } from './remedies/under-guideline.ts';
import { citeSources, underSources } from './remedies/under-sources.ts';
import { openSession, type SessionInput } from './session.ts';
import type { ReflectionSettings } from './settings.ts';
import { findStrategy } from './strategies/index.ts';
import { none } from './strategies/none.ts';
import { newTrace, offeredIn, versionsOf, type Outcome, type Trace } from './trace.ts';

export interface ReplyRequest extends SessionInput {
  strategy: string;
  settings?: Partial<ReflectionSettings>;
  seed?: number;
  /** How the draft is sampled; greedy unless given. */
  sampling?: Sampling;
  /** Tokens that the draft starts with. They must come from the generator's own vocabulary. */
  lead?: Token[];

  blind?: Trace['blind'];
  traceId?: string;
  promptId?: string;
}

/** Runs a strategy. A stop or a fault ends the trace with all that it had; neither rejects. */
export async function reply(request: ReplyRequest): Promise<Trace> {
  const strategy = findStrategy(request.strategy);
  const trace = newTrace({
    id: request.traceId ?? crypto.randomUUID(),
    promptId: request.promptId ?? crypto.randomUUID(),
    strategy: strategy.id,
    settings: request.settings,
    seed: request.seed ?? 0,
    ...(request.blind && { blind: request.blind }),
  });
  const session = openSession(trace, request);
  try {
    const draft = await (strategy.draft && !request.lead
      ? strategy.draft(session, request.sampling)
      : session.writeDraft(request.sampling, request.lead));
    await session.weigh(draft);
    const outcome = await strategy.reflect(session, draft);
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
