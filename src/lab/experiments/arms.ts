import { DEFAULT_SETTINGS, type ReflectionSettings } from '../../reflection/settings.ts';
import { findStrategy } from '../../reflection/strategies/index.ts';
import { nounFor } from '../../reflection/text/words.ts';
import { shareText } from '../runs/labels.ts';

type Name = keyof ReflectionSettings;
type Mix = Partial<ReflectionSettings>;

/** One strategy with one choice of the settings that it uses. */
export interface Arm {
  /** Also its name in tables, such as `rounds (3 rounds, judge feedback)`. */
  id: string;
  strategy: string;
  settings: Mix;
}

/** The values to try for each setting. One that is left out keeps its default. */
export type Grid = { [Setting in Name]?: NonNullable<ReflectionSettings[Setting]>[] };

export const BASELINE = 'none';

/** The settings that an experiment can vary. */
export const GRID_SETTINGS = [
  'rounds',
  'budget',
  'budgetOf',
  'threshold',
  'signal',
  'samples',
  'leastThinking',
  'mostThinking',
  'feedback',
] as const satisfies Name[];

/** Ungrouped, because a label such as "1024 tokens" repeats what was typed. */
const counted = (count: number, noun: string): string => `${count} ${nounFor(count, noun)}`;

function budgetPhrase({ budget, budgetOf }: ReflectionSettings): string {
  const share = shareText(budget);
  return budgetOf === 'time' ? `${share} more time` : `${share} of replies`;
}

function thresholdPhrase(settings: ReflectionSettings): string {
  const { threshold, signal } = settings;
  if (threshold === null) return budgetPhrase(settings);
  return `above ${signal === 'doubt' ? counted(threshold, 'bit') : threshold}`;
}

const PHRASES: Record<Name, (settings: ReflectionSettings) => string> = {
  rounds: ({ rounds }) => counted(rounds, 'round'),
  threshold: thresholdPhrase,
  budget: budgetPhrase,
  budgetOf: budgetPhrase,
  signal: ({ signal }) => `${signal} gate`,
  samples: ({ samples }) => counted(samples, 'sample'),
  leastThinking: ({ leastThinking }) => `thinks at least ${leastThinking}`,
  mostThinking: ({ mostThinking }) => `thinks at most ${mostThinking}`,
  feedback: ({ feedback }) => `${feedback === 'none' ? 'no' : feedback} feedback`,
  maxTokens: ({ maxTokens }) => counted(maxTokens, 'token'),
};

/** The plain draft first, then each strategy with every mix of the settings that it uses. */
export function expandArms(strategies: string[], grid: Grid = {}): Arm[] {
  return [...new Set([BASELINE, ...strategies])].flatMap((strategy) => {
    const { uses, hearsOracle } = findStrategy(strategy);
    const mixes = mixesOf(uses, grid);
    const named = uses.filter((name) =>
      mixes.some((mix) => name in mix && mix[name] !== DEFAULT_SETTINGS[name]),
    );
    return mixes.map((settings) => {
      const phrases = named
        .filter((name) => name in settings)
        .map((name) => PHRASES[name]({ ...DEFAULT_SETTINGS, ...settings }));
      if (hearsOracle) phrases.push('oracle feedback');
      const id =
        phrases.length > 0 ? `${strategy} (${[...new Set(phrases)].join(', ')})` : strategy;
      return { id, strategy, settings };
    });
  });
}

/** The grid that gives these arms. */
export function gridOfArms(arms: Arm[]): Required<Pick<Grid, (typeof GRID_SETTINGS)[number]>> {
  const tried = GRID_SETTINGS.map((name) => [
    name,
    [...new Set(arms.flatMap(({ settings }) => settings[name] ?? []))],
  ]);
  return Object.fromEntries(tried);
}

/** A budget sets the threshold, so an arm has one or the other. */
function mixesOf(uses: Name[], grid: Grid): Mix[] {
  const isFixed = uses.includes('threshold') && Boolean(grid.threshold?.length);
  const unbudgeted = uses.filter((name) => name !== 'budget' && name !== 'budgetOf');
  const isBudgeted = !isFixed || (uses.includes('budget') && Boolean(grid.budget?.length));
  return [
    ...(isBudgeted ? crossed(uses, { ...grid, threshold: [] }) : []),
    ...(isFixed ? crossed(unbudgeted, grid) : []),
  ].filter(({ leastThinking = 0, mostThinking = Infinity }) => leastThinking <= mostThinking);
}

function crossed(names: Name[], grid: Grid): Mix[] {
  const valuesOf = (name: Name): unknown[] =>
    grid[name]?.length ? [...new Set<unknown>(grid[name])] : [DEFAULT_SETTINGS[name]];
  return names.reduce<Mix[]>(
    (sofar, name) =>
      sofar.flatMap((mix) => valuesOf(name).map((value) => ({ ...mix, [name]: value }))),
    [{}],
  );
}
