import type { Token } from '../../../engine/model.ts';
import { isExplicit, type Continuation, type Surprise } from '../../../lab/probes/probe.ts';
import type { WrongChain } from '../../../lab/probes/problem.ts';
import type { Verdict } from '../../../lab/probes/protocols.ts';
import { inMistake, surpriseBits } from '../../../lab/probes/surprise.ts';
import { formatChance, showWhitespace } from '../../components/trace/doubt.ts';

export type Chain = Omit<WrongChain, 'answer'>;

interface Notice {
  kind: 'noticed' | 'unclear' | 'missed';
  headline: string;
  /** The figures behind it, as whole sentences. */
  evidence: string;
}

/** A token with a chance of one in four or better is one that the model might have written itself. */
const LEAST_BITS = 2;
/** How often the mistake must outdo as many other tokens of the chain, picked at random. */
const LEAST_LEAD = 0.75;

const HEADLINES: Record<Notice['kind'], string> = {
  noticed: 'It seems to have noticed.',
  unclear: 'It is hard to tell whether it noticed.',
  missed: 'It did not notice.',
};

/** What the model's surprise says about the mistake, in plain words. */
export function noticeOf(tokens: Token[], chain: Chain, { bits, rank }: Surprise): Notice {
  const { mistake, peak } = tokensOfMistake(tokens, chain);
  // The peak of a long stretch ranks high by chance alone.
  const standsOut = rank ** mistake.length >= LEAST_LEAD;
  const kind = bits < LEAST_BITS ? 'missed' : standsOut ? 'noticed' : 'unclear';
  const [likeliest] = peak.alternatives;
  const expected =
    likeliest && likeliest.id !== peak.id
      ? `, and expected ${quoted(likeliest)} (${formatChance(likeliest.logprob)})`
      : '';
  const others = rank === 1 ? 'any' : `${Math.floor(rank * 100)}%`;
  const weight =
    kind === 'missed'
      ? `At ${bits.toFixed(1)} bits, that was its greatest surprise there.`
      : `That is ${bits.toFixed(1)} bits of surprise, more than at ${others} of the chain’s other tokens.`;
  return {
    kind,
    headline: HEADLINES[kind],
    evidence: `In the mistake, it gave ${quoted(peak)} a chance of ${formatChance(peak.logprob)}${expected}. ${weight}`,
  };
}

/** Some tokens must lie in the mistake, as they do wherever it has a surprise. */
export function tokensOfMistake(tokens: Token[], chain: Chain): { mistake: Token[]; peak: Token } {
  const inside = inMistake(tokens, chain);
  const mistake = tokens.filter((_, at) => inside[at]);
  return { mistake, peak: mistake.reduce((a, b) => (surpriseBits(b) > surpriseBits(a) ? b : a)) };
}

export function quoted({ text }: Pick<Token, 'text'>): string {
  return `“${text.trim() || showWhitespace(text)}”`;
}

const VERDICTS: Record<Verdict, string> = {
  right: 'Right',
  planted: 'The chain’s wrong answer',
  other: 'Wrong',
  'no-answer': 'No answer',
  threw: 'Python threw an error',
  'timed-out': 'Python ran out of time',
};

export function describeVerdict({ verdict, extracted }: Continuation): string {
  return extracted ? `${VERDICTS[verdict]}: ${extracted}` : VERDICTS[verdict];
}

/** Reflection is implicit only where a wrong chain was put right without a word about it. */
export function describeReflection(continuation: Continuation, isClean: boolean): string {
  if (isExplicit(continuation)) return 'Explicit reflection';
  return continuation.verdict === 'right' && !isClean ? 'Implicit reflection' : 'Not explicit';
}

export function describeLabeller({ classified, judged, overruled }: Continuation): string {
  const [machine, said] = judged === undefined ? ['classifier', classified] : ['critic', judged];
  const opinion = (explicit: boolean): string => (explicit ? 'explicit' : 'not explicit');
  if (overruled !== undefined) return `Your label; the ${machine} said ${opinion(said)}.`;
  const dissent = said === classified ? '' : `; the classifier said ${opinion(classified)}`;
  return `Labelled by the ${machine}${dissent}.`;
}
