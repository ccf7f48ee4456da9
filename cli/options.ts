import { InvalidArgumentError, Option } from 'commander';
import { MAX_BUDGET, parseShare } from '../src/lab/runs/labels.ts';
import { PRECISION_CHOICES } from '../src/engine/model.ts';
import { MAX_ROUNDS, MAX_SAMPLES } from '../src/reflection/settings.ts';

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

export function oneOf<T extends string>(choices: readonly T[]): Parser<T> {
  return (text) => {
    const choice = choices.find((each) => each === text);
    if (choice) return choice;
    throw new InvalidArgumentError(`Choose among ${choices.join(', ')}.`);
  };
}

export function parseBudget(text: string): number {
  const share = parseShare(text);
  if (share !== null) return share;
  throw new InvalidArgumentError(`Give a share such as 0.1 or 10%, from 0 to ${MAX_BUDGET}.`);
}

export const parseRounds = integerIn(0, MAX_ROUNDS);
export const parseSamples = integerIn(1, MAX_SAMPLES);
export const parseThinking = integerIn(0, 100_000);
export const parseMaxTokens = integerIn(1, 100_000);
export const parseThreshold = numberIn(0, 1e9);

export function seedOption(): Option {
  return new Option('--seed <n>', 'the same seed gives the same result')
    .argParser(integerIn(0, Number.MAX_SAFE_INTEGER))
    .default(0);
}

export function precisionOption(): Option {
  const help =
    'f32 is exact; q8 and q4 round a checkpoint; without this, a checkpoint of 300M parameters or more runs at q8';
  return new Option('--precision <precision>', help).choices(PRECISION_CHOICES);
}

export function gpuOption(): Option {
  return new Option('--gpu', 'run on the GPU, through WebGPU');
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
