import { textOf, type Token } from '../../engine/model.ts';
import { finalNumber } from '../text/numbers/final-number.ts';
import { mentionsIn, plainText } from '../text/numbers/written.ts';
import { openingOf } from './opening.ts';
import { rolesOf, type TokenRole } from './roles.ts';

/** By name, each of about unit size. Runs store them, so a new meaning needs a new name. */
export type Features = Record<string, number>;

const TYPICAL_PEAK_BITS = 3;

export function workingFeatures(tokens: readonly Token[], question: string): Features {
  const bits = bitsByRole(tokens, question);
  const given = mentionsIn(plainText(question)).map(({ value }) => value);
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

export function factFeatures(tokens: readonly Token[], question: string): Features {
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
