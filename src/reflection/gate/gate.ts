import type { Token } from '../../engine/model.ts';
import { createRandom, deriveSeed } from '../../engine/random.ts';
import type { Signal } from '../settings.ts';
import type { GateDecision } from '../trace.ts';
import type { ScoredDraft } from './budget.ts';
import { weightsFor, type Calibration } from './calibration.ts';
import { rolesOf } from './roles.ts';
import { doubtOf, extractFeatures, percentWrong } from './score.ts';

/** The entropy of each token that carries the answer, and 0 for mere wording. */
export function doubtByToken(tokens: readonly Token[], question: string): number[] {
  const roles = rolesOf(tokens, question);
  return tokens.map((token, index) => (roles[index] === 'wording' ? 0 : token.entropyBits));
}

export function scoreTokens(
  tokens: readonly Token[],
  question: string,
  calibration: Calibration | null,
): Omit<ScoredDraft, 'faulty'> {
  const reading = extractFeatures(tokens, question);
  return { kind: reading.kind, score: doubtOf(reading, weightsFor(reading.kind, calibration)) };
}

/** The score of a control gate, which ignores entropy. */
export function controlScore(
  signal: Exclude<Signal, 'doubt'>,
  tokens: readonly Token[],
  seed: number,
): number {
  return signal === 'length' ? tokens.length : createRandom(deriveSeed(seed, signal)).float();
}

export function decideGate(
  { score, kind, faulty }: ScoredDraft,
  threshold: number,
  calibration: Calibration | null,
): GateDecision {
  // A threshold of 0 means "always", even for open prose.
  const doubtful = score > threshold || threshold === 0;
  const cause = faulty ? 'check' : doubtful ? 'doubt' : null;
  const known = calibration?.kinds[kind];
  const basis = known?.drafts ? (known.labelled ? 'labels' : 'rate') : 'learning';
  return { score, threshold, fired: cause !== null, cause, kind, basis };
}

export function explainGate(decision: GateDecision, signal: Signal, isLowerBound = false): string {
  const { score, threshold, cause, kind, basis } = decision;
  if (cause === 'check') return 'A check by code found a fault in the draft.';
  const side = `${cause ? 'above' : 'within'} the threshold of ${Number(threshold.toFixed(1))}`;
  if (signal !== 'doubt') return `The ${signal} gate scored ${score.toFixed(1)}, ${side}.`;
  if (kind === 'open') {
    return cause
      ? 'With a threshold of 0, every draft gets a second thought.'
      : 'This is open prose, where doubt is only a choice of words.';
  }
  const source = isLowerBound ? ' It rests on a lower bound of the server’s entropy.' : '';
  const doubt = `Doubt came to ${score.toFixed(1)} bits, ${side}.${source}`;
  if (basis === 'learning')
    return `${doubt} This model is not calibrated, so the gate learns as it goes.`;
  // Few calibration drafts are this sure, so a low figure would be a guess.
  if (basis === 'rate' || !cause) return doubt;
  return `${doubt} In calibration, about ${percentWrong(score)}% of such drafts were wrong.`;
}
