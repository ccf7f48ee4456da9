import type { LanguageModel } from '../../../engine/model.ts';
import type { Match } from './interleave.ts';

export interface TimedModel extends LanguageModel {
  forget(): Promise<void>;
}

/** One prompt in both forms, since some runtimes take only one. */
export interface Passage {
  text: string;
  ids: number[];
}

export interface Written {
  /** From the first token to the last, which leaves out the prompt. */
  msPerToken: number;
  output: string;
}

/** Another runtime with the same model. */
export interface Rival {
  name: string;
  /** Greedy. */
  write(prompt: Passage, tokens: number): Promise<Written>;
}

/** How many tokens decoding starts from, and how many it writes. */
export interface Size {
  context: number;
  tokens: number;
}

export interface Contest {
  matches: Match[];
  /** In place of one untimed go at the first match. */
  warmUp?(): Promise<unknown>;
  mustAgree: boolean;
  /** What was timed. Asked after the rounds. */
  describe(): string;
}

export interface Row {
  name: string;
  unit: 'ms' | 'ms a token';
  /** Readies the work. Nothing here is timed. */
  prepare(model: TimedModel, size: Size): Promise<Contest>;
}
