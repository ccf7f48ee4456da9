import { textOf, type Token } from '../../engine/model.ts';
import { factFeatures, workingFeatures, type Features } from './features.ts';
import { kindOf, type AnswerKind } from './kind.ts';

export { ANSWER_KINDS, type AnswerKind } from './kind.ts';
export type { Features };
export type Weights = Record<string, number>;

/** All that the gate needs of a draft, whatever its weights. */
export interface Reading {
  kind: AnswerKind;
  features: Features;
}

export function readDraft(tokens: readonly Token[], question: string): Reading {
  const kind = kindOf(question, textOf(tokens));
  if (kind === 'open') return { kind, features: {} };
  return {
    kind,
    features: (kind === 'working' ? workingFeatures : factFeatures)(tokens, question),
  };
}

/**
 * The surprise, in bits, if the draft turned out right: 1 is even odds, and 2 is one in four.
 * The weights give the log-odds that it is wrong. Open prose cannot be wrong, and scores 0.
 */
export function doubtOf({ kind, features }: Reading, weights: Weights): number {
  if (kind === 'open') return 0;
  const logOdds = Object.entries(features).reduce(
    (sum, [name, value]) => sum + value * (weights[name] ?? 0),
    0,
  );
  return (Math.max(0, logOdds) + Math.log1p(Math.exp(-Math.abs(logOdds)))) / Math.LN2;
}

/** For a sentence, which should promise neither 0 nor 100. */
export function percentWrong(doubtBits: number): number {
  return Math.min(99, Math.max(1, Math.round(chanceWrong(doubtBits) * 100)));
}

export function chanceWrong(doubtBits: number): number {
  return 1 - 2 ** -doubtBits;
}
