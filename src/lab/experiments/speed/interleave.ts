import { median } from 'simple-statistics';
import type { LanguageModel } from '../../../engine/model.ts';

/** One timed piece of work, and what it wrote. */
export interface Trial {
  ms: number;
  output: string;
}

const SIDES = ['ours', 'baseline'] as const;
export type Side = (typeof SIDES)[number];

/** The same work, done our way and the baseline way. */
export type Match = Record<Side, () => Promise<Trial>>;

/** Each side's total time over all matches. */
export interface Round extends Record<Side, number> {
  agrees: boolean;
}

export interface Spread {
  median: number;
  least: number;
  most: number;
}

/**
 * Alternates which side goes first, so that a machine that warms up or slows down favours neither.
 */
export function inTurn<T>(sides: readonly T[], turn: number): readonly T[] {
  return turn % 2 === 0 ? sides : sides.toReversed();
}

/** Times both sides of every match, `count` times over. `rest` runs before each trial. */
export async function interleave(
  matches: Match[],
  count: number,
  rest: () => Promise<void>,
): Promise<Round[]> {
  const rounds: Round[] = [];
  while (rounds.length < count) {
    const round: Round = { ours: 0, baseline: 0, agrees: true };
    for (const [at, match] of matches.entries()) {
      const outputs = new Set<string>();
      for (const side of inTurn(SIDES, rounds.length + at)) {
        await rest();
        const { ms, output } = await match[side]();
        round[side] += ms;
        outputs.add(output);
      }
      round.agrees &&= outputs.size === 1;
    }
    rounds.push(round);
  }
  return rounds;
}

export function spreadOf(values: number[]): Spread {
  return { median: median(values), least: Math.min(...values), most: Math.max(...values) };
}

/**
 * Ratios are taken within a round, where both sides ran under the same load. Above 1, ours is
 * faster.
 */
export function summariseRounds(rounds: Round[]): Record<Side | 'ratio', Spread> {
  return {
    ratio: spreadOf(rounds.map(({ ours, baseline }) => baseline / ours)),
    ours: spreadOf(rounds.map(({ ours }) => ours)),
    baseline: spreadOf(rounds.map(({ baseline }) => baseline)),
  };
}

export interface TimedModel extends LanguageModel {
  forget(): Promise<void>;
}

/** One prompt in both forms, since some runtimes take only one. */
export interface Passage {
  text: string;
  ids: number[];
}

/** Another runtime's output and speed. */
interface Written {
  /** From the first token to the last, which leaves out the prompt. */
  msPerToken: number;
  output: string;
}

/** Another runtime with the same model. */
export interface Rival {
  name: string;
  /** Decodes greedily. */
  write(prompt: Passage, tokens: number): Promise<Written>;
}

/** The tokens of context that decoding starts from, and the tokens that it generates. */
export interface Size {
  context: number;
  tokens: number;
}

interface Contest {
  matches: Match[];
  /** Replaces the default warm-up, which is one untimed run of the first match. */
  warmUp?(): Promise<unknown>;
  mustAgree: boolean;
  /** Describes what was timed. It is called after the rounds. */
  describe(): string;
}

/** One row of the speed report. */
export interface Row {
  name: string;
  unit: 'ms' | 'ms a token';
  /** Prepares the work. Nothing here is timed. */
  prepare(model: TimedModel, size: Size): Promise<Contest>;
}
