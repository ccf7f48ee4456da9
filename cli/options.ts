import { InvalidArgumentError, Option } from 'commander';
import { PRECISIONS } from '../src/reflection/model.ts';

type Parser<T> = (text: string) => T;

export function numberIn(least: number, most: number): Parser<number> {
  return bounded(least, most, 'a number', Number.isFinite);
}

export function integerIn(least: number, most: number): Parser<number> {
  return bounded(least, most, 'a whole number', Number.isInteger);
}

export function listOf<T>(parse: Parser<T>): Parser<T[]> {
  return (text) => [...new Set(text.split(',').map((part) => parse(part.trim())))];
}

export const parseMaxTokens = integerIn(1, 100_000);
export const parseThreshold = numberIn(0, 1e9);

export function seedOption(): Option {
  return new Option('--seed <n>', 'the same seed gives the same result')
    .argParser(integerIn(0, Number.MAX_SAFE_INTEGER))
    .default(0);
}

export function precisionOption(): Option {
  const help = 'f32 is exact; without this, a checkpoint of 300M parameters or more runs at q8';
  return new Option('--precision <precision>', help).choices(PRECISIONS);
}

function bounded(
  least: number,
  most: number,
  noun: string,
  isKind: (value: number) => boolean,
): Parser<number> {
  return (text) => {
    const value = text.trim() === '' ? NaN : Number(text);
    if (isKind(value) && value >= least && value <= most) return value;
    throw new InvalidArgumentError(`Give ${noun} from ${least} to ${most}.`);
  };
}
