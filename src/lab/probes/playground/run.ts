import { badInput, toFaultRecord } from '../../../engine/fault.ts';
import type { Trace } from '../../../reflection/trace.ts';
import { withFixedDates } from '../../runs/model-wrappers.ts';
import type { ChainResult, Continuation, Reflection } from '../probe.ts';
import type { WrongChain } from '../problem.ts';
import { PROTOCOLS } from '../protocols.ts';
import { ChainProbe, type ProbeContext } from '../runner.ts';
import { checkTriggers } from '../triggers.ts';
import { cleanChain, isClean, type Setup } from './setup.ts';

/** The run of one set-up on one model. */
export interface PlaygroundRun extends Omit<ChainResult, 'traceId'> {
  setup: Setup;
  /** The set-up's chain, or the one that the model wrote itself. */
  chain: WrongChain;
  trace: Trace;
  /** Whether it came with the app, and did not run here. */
  isRecorded?: boolean;
}

/** This is far beyond the context window of any model that fits in a browser. */
const MAX_CHARACTERS = 500_000;
export const MAX_NEW_TOKENS = 8192;

const ID = 'by-hand';

/** Rejects a set-up that could not run, before a model is loaded. */
export function checkSetup(setup: Setup, reflection: Reflection): void {
  const { question, chain, triggers, maxTokens } = setup;
  if (!question.input.trim())
    throw badInput('The question is empty. Write one, or pick a problem.');
  if (!question.target.some((answer) => answer.trim())) {
    throw badInput('The right answer is empty. Give it, so that the model can be marked.');
  }
  if (reflection === 'situational' && !chain.text.trim()) {
    throw badInput('The chain of thought is empty. Write one, or let the model try it itself.');
  }
  if (question.input.length + chain.text.length > MAX_CHARACTERS) {
    throw badInput(
      `The question and its chain are longer than ${MAX_CHARACTERS.toLocaleString('en')} characters. Shorten them.`,
    );
  }
  checkTriggers(triggers);
  if (maxTokens === null) return;
  if (!Number.isInteger(maxTokens) || maxTokens < 1 || maxTokens > MAX_NEW_TOKENS) {
    throw badInput(
      `Set the new tokens to a whole number from 1 to ${MAX_NEW_TOKENS.toLocaleString('en')}.`,
    );
  }
}

/**
 * Records an abort or a fault in the trace's outcome. `onChange` receives the run as it streams.
 */
export async function runSetup(
  setup: Setup,
  reflection: Reflection,
  context: Pick<ProbeContext, 'generator' | 'python' | 'signal'>,
  onChange?: (run: PlaygroundRun) => void,
): Promise<PlaygroundRun> {
  const { protocol, mode, marking = 'value', triggers, question } = setup;
  const maxTokens = setup.maxTokens ?? PROTOCOLS[protocol].maxTokens;
  const target = question.target.map((answer) => answer.trim()).filter(Boolean);
  const probe = new ChainProbe(
    { protocol, mode, marking, triggers, maxTokens, seed: 0 },
    { ...question, id: ID, target, wrong: null },
    { ...withFixedDates(context), critic: null, onEvent: () => onChange?.(run) },
    ID,
  );
  const { trace } = probe;
  const chain = reflection === 'self' ? cleanChain('') : normaliseChain(setup.chain);
  const run: PlaygroundRun = { setup, chain, trace, surprise: null, continuations: null };
  try {
    const attempt = reflection === 'self' ? await probe.attempt() : undefined;
    if (attempt === null && trace.stages[0].endReason === 'failed') {
      throw badInput(
        `The question does not fit this model's window of ${context.generator.info.contextLength} tokens. Shorten it, or choose a model with a longer window.`,
      );
    }
    if (attempt === null) return run;
    if (attempt) {
      const answer = attempt.verdict === 'right' ? '' : attempt.extracted;
      run.chain = { text: attempt.chain, answer, mistake: null };
    }
    const wrong = isClean(run.chain) ? null : run.chain;
    const { surprise, continuations } = await probe.plant(run.chain, wrong, attempt?.stage);
    return { ...run, surprise, continuations };
  } catch (error) {
    const fault = toFaultRecord(error);
    if (fault.code === 'cancelled') {
      trace.outcome = { kind: 'stopped', reason: 'You stopped this run, so it is not marked.' };
    } else {
      trace.outcome = { kind: 'failed', reason: fault.message };
      trace.fault = fault;
    }
    return run;
  }
}

/** While the user types, the marked range may be empty and the answer may have spaces around it. */
function normaliseChain({ text, answer, mistake }: WrongChain): WrongChain {
  const isMarked = mistake !== null && mistake.start < mistake.end;
  return { text, answer: answer.trim(), mistake: isMarked ? mistake : null };
}

/** Returns what the model wrote after one trigger of a finished run. */
export function continuationAfter(
  { setup, continuations }: PlaygroundRun,
  trigger: string,
): Continuation {
  return continuations![setup.triggers.indexOf(trigger)];
}

/** Sets the user's label on one continuation, or clears it if `explicit` is undefined. */
export function withUserLabel(
  run: PlaygroundRun,
  index: number,
  explicit: boolean | undefined,
): PlaygroundRun {
  const { continuations } = run;
  return {
    ...run,
    continuations: continuations!.with(index, { ...continuations![index], overruled: explicit }),
  };
}
