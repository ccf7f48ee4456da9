import type { Token } from '../../../engine/model.ts';
import {
  isExplicit,
  type Continuation,
  type Surprise,
  type Verdict,
} from '../../../lab/probes/probe.ts';
import type { Chain } from '../../../lab/probes/problem.ts';
import { detectionOf, peakToken, type Detection } from '../../../lab/probes/surprise.ts';
import { formatChance, showWhitespace } from '../../components/trace/doubt.ts';

interface Notice {
  kind: Detection;
  headline: string;
  /** The figures behind the headline, as whole sentences. */
  evidence: string;
}

const HEADLINES: Record<Detection, string> = {
  noticed: 'It seems to have noticed.',
  unclear: 'It is hard to tell whether it noticed.',
  missed: 'It did not notice.',
};

/** Describes what the model's surprise says about the mistake. */
export function noticeOf(tokens: Token[], chain: Chain, surprise: Surprise): Notice {
  const { bits, rank } = surprise;
  const kind = detectionOf(tokens, chain, surprise);
  const peak = peakToken(tokens, chain);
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

/** Reflection is implicit only if the model corrects a wrong chain without saying so. */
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
