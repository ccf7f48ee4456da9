import type { ReflectionSettings } from '../../reflection/settings.ts';
import { DEFAULT_SETTINGS } from '../../reflection/settings.ts';
import { findStrategy } from '../../reflection/strategies/index.ts';

/** One strategy with one choice of the settings that it uses. */
export interface Arm {
  /** Also its name in tables, such as `rounds (3 rounds, judge feedback)`. */
  id: string;
  strategy: string;
  settings: Partial<ReflectionSettings>;
}

/** The values to try for each setting. One that is left out keeps its default. */
export type Grid = { [Name in keyof ReflectionSettings]?: ReflectionSettings[Name][] };

export const BASELINE = 'none';

const PHRASES: Record<keyof ReflectionSettings, (value: unknown) => string> = {
  rounds: (count) => `${count} ${count === 1 ? 'round' : 'rounds'}`,
  threshold: (bits) => `above ${bits} bits`,
  feedback: (kind) => `${kind === 'none' ? 'no' : kind} feedback`,
  maxTokens: (count) => `${count} tokens`,
};

/** The plain draft first, then each strategy with every mix of the settings that it uses. */
export function expandArms(strategies: string[], grid: Grid = {}): Arm[] {
  return [...new Set([BASELINE, ...strategies])].flatMap((strategy) => {
    const { uses } = findStrategy(strategy);
    const valuesOf = (name: keyof Grid): unknown[] =>
      grid[name]?.length ? [...new Set<unknown>(grid[name])] : [DEFAULT_SETTINGS[name]];
    const mixes = uses.reduce<Arm['settings'][]>(
      (sofar, name) =>
        sofar.flatMap((mix) => valuesOf(name).map((value) => ({ ...mix, [name]: value }))),
      [{}],
    );
    return mixes.map((settings) => {
      const phrases = uses
        .filter((name) => valuesOf(name).length > 1 || settings[name] !== DEFAULT_SETTINGS[name])
        .map((name) => PHRASES[name](settings[name]));
      const id = phrases.length > 0 ? `${strategy} (${phrases.join(', ')})` : strategy;
      return { id, strategy, settings };
    });
  });
}
