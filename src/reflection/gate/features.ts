import { textOf, type Token } from '../model.ts';
import { finalNumber } from '../numbers/final-number.ts';
import { mentionsIn, plainText } from '../numbers/written.ts';
import { rolesOf, type TokenRole } from './roles.ts';

/** By name, each of about unit size. `bias` is always 1. */
export type Features = Record<string, number>;

interface Cast extends Token {
  role: TokenRole;
}

export function workingFeatures(tokens: readonly Token[], question: string): Features {
  const cast = castOf(tokens, question);
  const text = textOf(tokens);
  const given = valuesIn(question);
  const final = finalNumber(text, question)?.value ?? NaN;
  const inSums = valuesIn(
    text
      .split('\n')
      .filter((l) => l.includes('='))
      .join('\n'),
  );
  const used = valuesIn(text);
  const ops = bitsOn(cast, 'operator');
  return {
    bias: 1,
    numberBits: summed(bitsOn(cast, 'number')),
    operatorBits: summed(ops),
    wordingBits: mean(bitsOn(cast, 'wording')),
    wordingSum: summed(bitsOn(cast, 'wording')),
    peakNumber: peak(bitsOn(cast, 'number')),
    peakOperator: peak(ops),
    meanNumber: mean(bitsOn(cast, 'number')),
    meanOperator: mean(ops),
    length: Math.log1p(tokens.length / 100),
    sums: Math.log1p(text.split('=').length - 1),
    noSum: Number(!text.includes('=')),
    given: Math.log1p(given.size),
    unused: Number([...given].some((v) => !used.has(v))),
    unsummed: Number([...given].some((v) => !inSums.has(v))),
    oddResult: Number(
      !(final > 0) || (!Number.isInteger(final) && [...given].every(Number.isInteger)),
    ),
    echoedResult: Number(given.has(final)),
    spare: Math.min(
      3,
      Math.max(
        0,
        cast.filter((t) => t.role === 'operator' && !t.text.includes('=')).length -
          (given.size - 1),
      ),
    ),
    opWords: summed(
      cast
        .filter((t) =>
          /^ ?(add|subtract|multipl|divid|sum|differ|total|more|less|fewer|left)/i.test(t.text),
        )
        .map((t) => t.entropyBits),
    ),
  };
}

export function factFeatures(tokens: readonly Token[], question: string): Features {
  const cast = castOf(tokens, question);
  const all = cast.map((t) => t.entropyBits);
  const carrying = cast.filter((t) => t.role !== 'wording').map((t) => t.entropyBits);
  const given = new Set(question.toLowerCase().match(/[\p{L}\p{M}\d]+/gu));
  const fresh = cast
    .filter((t) => {
      const w = t.text.trim().toLowerCase();
      return (
        /[\p{L}\d]/u.test(w) &&
        !given.has(w) &&
        !/^(the|a|an|is|was|in|of|by|on|and|to|are|were)$/.test(w)
      );
    })
    .map((t) => t.entropyBits);
  return {
    bias: 1,
    numberBits: summed(bitsOn(cast, 'number')),
    nameBits: summed(bitsOn(cast, 'name')),
    carryBits: summed(carrying),
    peakCarry: peak(carrying) / 3,
    firstCarry: (carrying[0] ?? 0) / 3,
    meanCarry: mean(carrying),
    noCarry: Number(carrying.length === 0),
    hasNumber: Number(cast.some((t) => t.role === 'number')),
    wordingBits: mean(bitsOn(cast, 'wording')),
    allBits: summed(all),
    meanBits: mean(all),
    peakBits: peak(all) / 3,
    freshBits: summed(fresh),
    freshMean: mean(fresh),
    freshPeak: peak(fresh) / 3,
    freshFirst: (fresh[0] ?? 0) / 3,
    noFresh: Number(fresh.length === 0),
    length: Math.log1p(tokens.length / 20),
  };
}

function castOf(tokens: readonly Token[], question: string): Cast[] {
  const roles = rolesOf(tokens, question);
  return tokens.map((token, index) => ({ ...token, role: roles[index] }));
}

function bitsOn(cast: Cast[], wanted: TokenRole): number[] {
  return cast.filter(({ role }) => role === wanted).map(({ entropyBits }) => entropyBits);
}

function valuesIn(text: string): Set<number> {
  return new Set(mentionsIn(plainText(text)).map(({ value }) => value));
}

const total = (bits: number[]): number => bits.reduce((sum, more) => sum + more, 0);
const summed = (bits: number[]): number => Math.log1p(total(bits));
const mean = (bits: number[]): number => total(bits) / (bits.length || 1);
const peak = (bits: number[]): number => bits.reduce((most, other) => Math.max(most, other), 0);
