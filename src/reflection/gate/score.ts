import { textOf, type Token } from '../../engine/model.ts';
import { finalNumber } from '../text/final-number.ts';
import { valuesIn } from '../text/numbers.ts';
import { kindOf, type AnswerKind } from './kind.ts';
import { openingOf, rolesOf, type TokenRole } from './roles.ts';

/**
 * Features by name, each of about unit size. Runs store them, so a new meaning needs a new name.
 */
export type Features = Record<string, number>;

export type Weights = Record<string, number>;

/** The input of the gate's logistic regression. */
export interface DraftFeatures {
  kind: AnswerKind;
  features: Features;
}

/** The doubt, in bits, of an answer that is as likely to be wrong as right. */
export const EVEN_ODDS = 1;
const TYPICAL_PEAK_BITS = 3;

export const FEATURES: Record<
  AnswerKind,
  (tokens: readonly Token[], question: string) => Features
> = {
  working: workingFeatures,
  reasoning: reasoningFeatures,
  fact: factFeatures,
  open: () => ({}),
};

export function extractFeatures(tokens: readonly Token[], question: string): DraftFeatures {
  const kind = kindOf(question, textOf(tokens));
  return { kind, features: FEATURES[kind](tokens, question) };
}

/**
 * Doubt is −log₂ of the probability that the draft is right: 1 is even odds, and 2 is one in four.
 * The weights give the log-odds that it is wrong. Open prose cannot be wrong, and scores 0.
 */
export function doubtOf(reading: DraftFeatures, weights: Weights): number {
  if (reading.kind === 'open') return 0;
  const logOdds = logOddsOf(reading, weights);
  return (Math.max(0, logOdds) + Math.log1p(Math.exp(-Math.abs(logOdds)))) / Math.LN2;
}

export function logOddsOf({ features }: DraftFeatures, weights: Weights): number {
  return total(Object.entries(features).map(([name, value]) => value * (weights[name] ?? 0)));
}

/** A percentage to show the user, which never promises 0 or 100. */
export function percentWrong(doubtBits: number): number {
  return Math.min(99, Math.max(1, Math.round(chanceWrong(doubtBits) * 100)));
}

export function chanceWrong(doubtBits: number): number {
  return 1 - 2 ** -doubtBits;
}

function workingFeatures(tokens: readonly Token[], question: string): Features {
  const bits = bitsByRole(tokens, question);
  const given = valuesIn(question);
  const result = finalNumber(textOf(tokens), question)?.value ?? NaN;
  const isFraction = !Number.isInteger(result) && given.every(Number.isInteger);
  return {
    bias: 1,
    numberBits: dampedSum(bits.number),
    operatorBits: dampedSum(bits.operator),
    wordingBits: mean(bits.wording),
    oddResult: Number(!(result > 0) || isFraction),
    echoedResult: Number(given.includes(result)),
  };
}

function reasoningFeatures(tokens: readonly Token[]): Features {
  const bits = tokens.map(({ entropyBits }) => entropyBits);
  return { bias: 1, meanBits: mean(bits), allBits: dampedSum(bits) };
}

function factFeatures(tokens: readonly Token[], question: string): Features {
  const opening = openingOf(tokens, question);
  const bits = bitsByRole(opening, question);
  const all = opening.map(({ entropyBits }) => entropyBits);
  return {
    bias: 1,
    numberBits: dampedSum(bits.number),
    nameBits: dampedSum(bits.name),
    wordingBits: mean(bits.wording),
    meanBits: mean(all),
    peakBits: all.reduce((most, other) => Math.max(most, other), 0) / TYPICAL_PEAK_BITS,
  };
}

function bitsByRole(tokens: readonly Token[], question: string): Record<TokenRole, number[]> {
  const bits: Record<TokenRole, number[]> = { number: [], operator: [], name: [], wording: [] };
  rolesOf(tokens, question).forEach((role, at) => bits[role].push(tokens[at].entropyBits));
  return bits;
}

const total = (bits: number[]): number => bits.reduce((sum, more) => sum + more, 0);
const dampedSum = (bits: number[]): number => Math.log1p(total(bits));
const mean = (bits: number[]): number => total(bits) / (bits.length || 1);
