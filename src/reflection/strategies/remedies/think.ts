// Thinking as a remedy, with the early exit of DEER (arXiv 2504.15895).
import { supports } from '../../../engine/external/openai/reference.ts';
import { textOf, type Token } from '../../../engine/model.ts';
import { deriveSeed } from '../../../engine/random.ts';
import type { Session } from '../../session.ts';
import { thinkingSampling } from '../../settings.ts';
import type { Thought } from '../../step.ts';
import type { Candidate, Opinion } from '../../strategy.ts';
import { closingAfter } from '../../text/tags.ts';
import { plural } from '../../text/words.ts';
import { ownMode, roomToThink, type ThinkingMode } from '../../thinking.ts';
import { isComplete, type Stage } from '../../trace.ts';

interface Thinking {
  thought: Thought;
  last: Stage;
  /** `unsure` is an end that the model reached by itself, after trials that were not confident. */
  ending: 'finished' | 'confident' | 'unsure' | 'cut-off';
}

const SEGMENT_TOKENS = 128;
const TRIAL = { opening: '\n\n**Final Answer**\n\\boxed{', closing: '}', maxTokens: 16 };
const MIN_CONFIDENCE = 0.95;

/** The geometric mean of the probabilities of a trial's tokens. */
function confidenceOf({ tokens, endReason }: Stage): number {
  if (endReason !== 'stop-string' || tokens.length === 0) return 0;
  return Math.exp(tokens.reduce((sum, { logprob }) => sum + logprob, 0) / tokens.length);
}

export function canThink({ trace, generator }: Session): boolean {
  return trace.think?.mode === 'auto' && supports(generator.info, 'prefill');
}

/** Has the model think about the request afresh, without the draft in view, and then answer. */
export async function thinkAgain(
  session: Session,
  { version, parent }: Candidate,
  minConfidence = MIN_CONFIDENCE,
): Promise<Opinion> {
  const mode = await ownMode(session);
  const room = mode ? await roomToThink(session, mode.answering([])) : 0;
  if (!mode || room < SEGMENT_TOKENS) {
    return { version, parent, verdict: 'undecided', reason: 'The model had no room to think.' };
  }
  const limit = Math.min(room, session.trace.think!.maxTokens);
  const { thought, last, ending } = await think(session, mode, parent, limit, minConfidence);
  const answer = await session.generate({
    stage: 'revise',
    parent: last,
    thinking: true,
    thought,
    stopOnLoop: 'sustained',
  });
  const account = `The model thought for ${plural(thought.tokens.length, 'token')}`;
  if (!isComplete(answer) || !answer.text.trim()) {
    const reason = `${account}, but did not finish an answer.`;
    return { version, parent: answer, verdict: 'undecided', reason };
  }
  const endings = {
    finished: ', and answered again.',
    confident: ', until it was sure, and answered again.',
    unsure: ' without becoming sure, so that answer is only offered.',
    'cut-off': ' without reaching an end, so that answer is only offered.',
  };
  return {
    version: answer,
    parent: answer,
    // A thought that was never sure spoiled as many drafts as it corrected.
    verdict: ending === 'cut-off' || ending === 'unsure' ? 'undecided' : 'overruled',
    reason: account + endings[ending],
    // The worth of thinking was measured on puzzles. A calculation gets here only where a program failed.
    evidence: session.trace.topic === 'calculation' ? undefined : 'thought',
  };
}

/** Thinks in segments, and after each asks for a trial answer, which the next does not see. */
async function think(
  session: Session,
  mode: ThinkingMode,
  parent: Stage,
  limit: number,
  minConfidence: number,
): Promise<Thinking> {
  const { after: opening = '', ...prompting } = mode.thinking;
  const tokens: Token[] = [];
  for (let count = 0; ; count++) {
    const segment = await session.generate({
      ...prompting,
      stage: 'think',
      parent,
      thought: { opening, tokens: [...tokens], closing: '' },
      sampling: thinkingSampling(session.generator.info),
      // The thought must be the same whichever stages came before it.
      seed: deriveSeed(session.trace.seed, `think ${count}`),
      maxTokens: Math.min(SEGMENT_TOKENS, limit - tokens.length),
    });
    const whole = mode.answering([segment]).thought!.tokens;
    tokens.push(...whole);
    if (segment.endReason !== 'token-limit' || whole.length === 0 || tokens.length >= limit) {
      const thought = { opening, tokens, closing: closingAfter(textOf(tokens)) };
      const ending = !isComplete(segment) ? 'cut-off' : count === 0 ? 'finished' : 'unsure';
      return { thought, last: segment, ending };
    }

    const thought = { opening, tokens: wholeSentencesOf(tokens), closing: TRIAL.opening };
    const trial = await session.generate({
      stage: 'trial',
      parent: segment,
      thinking: true,
      thought,
      template: TRIAL.opening,
      stop: [TRIAL.closing],
      maxTokens: TRIAL.maxTokens,
    });
    if (confidenceOf(trial) >= minConfidence) {
      // The stop string is the first closing brace, so any that the answer opened are still open.
      const braces = TRIAL.closing.repeat(trial.text.split('{').length);
      const closing = TRIAL.opening + trial.text + braces + closingAfter('');
      return { thought: { ...thought, closing }, last: trial, ending: 'confident' };
    }
    parent = segment;
  }
}

function wholeSentencesOf(tokens: Token[]): Token[] {
  const endsSentence = ({ text }: Token, at: number): boolean =>
    text.endsWith('\n') || (/[.?!]$/.test(text) && /^\s/.test(tokens[at + 1]?.text ?? ''));
  return tokens.slice(0, tokens.findLastIndex(endsSentence) + 1 || undefined);
}
