import type { Token } from '../model.ts';
import { rolesOf, type TokenRole } from './roles.ts';

/** `working` is a calculation, `fact` an answer that can be wrong, `open` a greeting or a poem. */
export const ANSWER_KINDS = ['working', 'fact', 'open'] as const;
export type AnswerKind = (typeof ANSWER_KINDS)[number];

/** By name. `bias` is always 1. */
export type Features = Record<string, number>;
export type Weights = Record<string, number>;

/** All that the gate needs of a draft, whatever its weights. */
export interface Reading {
  kind: AnswerKind;
  features: Features;
}

export function readDraft(tokens: readonly Token[], question: string): Reading {
  const roles = rolesOf(tokens, question);
  const bits = (role: TokenRole): number =>
    Math.log1p(tokens.reduce((sum, t, at) => sum + (roles[at] === role ? t.entropyBits : 0), 0));
  const features = {
    bias: 1,
    numberBits: bits('number'),
    operatorBits: bits('operator'),
    nameBits: bits('name'),
  };
  return { kind: /\d/.test(question) ? 'working' : 'fact', features };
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

export function chanceWrong(doubtBits: number): number {
  return 1 - 2 ** -doubtBits;
}
