import type { ModelSpec } from '../../engine/spec.ts';
import {
  DEFAULT_SETTINGS,
  type Feedback,
  type ReflectionSettings,
} from '../../reflection/settings.ts';
import { findStrategy, STRATEGIES } from '../../reflection/strategies/index.ts';
import { nounFor } from '../../reflection/text/words.ts';
import { shareText } from '../runs/labels.ts';
import type { ModelChoice, RunPlan } from '../runs/run.ts';

type SettingName = keyof ReflectionSettings;
type ArmSettings = Partial<ReflectionSettings>;

/** One strategy with one choice of the settings that it uses. */
export interface Arm {
  /** The id is also the arm's name in tables, such as `rounds (3 rounds, judge feedback)`. */
  id: string;
  strategy: string;
  settings: ArmSettings;
}

/** The values to try for each setting. One that is left out keeps its default. */
export type Grid = { [Setting in SettingName]?: NonNullable<ReflectionSettings[Setting]>[] };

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
] as const satisfies SettingName[];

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

const PHRASES: Record<SettingName, (settings: ReflectionSettings) => string> = {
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

/** The plain draft, then each strategy with every combination of the settings that it uses. */
export function expandArms(strategies: string[], grid: Grid = {}): Arm[] {
  return [...new Set([BASELINE, ...strategies])].flatMap((strategy) => {
    const { uses, hearsOracle } = findStrategy(strategy);
    const combinations = combinationsOf(uses, grid);
    const named = uses.filter((name) =>
      combinations.some(
        (settings) => name in settings && settings[name] !== DEFAULT_SETTINGS[name],
      ),
    );
    return combinations.map((settings) => {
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

/** The inverse of `expandArms`: the grid that gives these arms. */
export function gridOfArms(arms: Arm[]): Required<Pick<Grid, (typeof GRID_SETTINGS)[number]>> {
  const tried = GRID_SETTINGS.map((name) => [
    name,
    [...new Set(arms.flatMap(({ settings }) => settings[name] ?? []))],
  ]);
  return Object.fromEntries(tried);
}

/** A budget sets the threshold, so an arm has one or the other. */
function combinationsOf(uses: SettingName[], grid: Grid): ArmSettings[] {
  const isFixed = uses.includes('threshold') && Boolean(grid.threshold?.length);
  const unbudgeted = uses.filter((name) => name !== 'budget' && name !== 'budgetOf');
  const isBudgeted = !isFixed || (uses.includes('budget') && Boolean(grid.budget?.length));
  return [
    ...(isBudgeted ? cartesianProduct(uses, { ...grid, threshold: [] }) : []),
    ...(isFixed ? cartesianProduct(unbudgeted, grid) : []),
  ].filter(({ leastThinking = 0, mostThinking = Infinity }) => leastThinking <= mostThinking);
}

function cartesianProduct(names: SettingName[], grid: Grid): ArmSettings[] {
  const valuesOf = (name: SettingName): unknown[] =>
    grid[name]?.length ? [...new Set<unknown>(grid[name])] : [DEFAULT_SETTINGS[name]];
  return names.reduce<ArmSettings[]>(
    (partial, name) =>
      partial.flatMap((settings) =>
        valuesOf(name).map((value) => ({ ...settings, [name]: value })),
      ),
    [{}],
  );
}

export interface ChatSetting {
  preferences: Omit<ArmSettings, 'signal' | 'feedback'> & {
    strategy: string;
    feedback?: Exclude<Feedback, 'sql'>;
  };
  generator: ModelSpec;
  critic: ModelSpec | null;
}

/** The chat settings that reproduce an arm, or the reason why chat cannot. */
export function chatSettingOf(
  { models, critic }: Pick<RunPlan, 'models' | 'critic'>,
  { strategy, settings, modelIndex }: Omit<Arm, 'id'> & { modelIndex: number },
  adapt: (model: ModelChoice) => ModelSpec | null,
): ChatSetting | { obstacle: string } {
  const { feedback, signal = 'doubt', ...others } = settings;
  if (signal !== 'doubt') {
    return {
      obstacle: `Chat cannot use this arm: its ${signal} gate is only a control for experiments.`,
    };
  }
  if (feedback === 'sql') {
    return {
      obstacle:
        'Chat cannot use this arm: its feedback comes from running SQL, and chat has no database.',
    };
  }
  if (!STRATEGIES.some(({ id }) => id === strategy)) {
    return { obstacle: `Chat cannot use this arm: this version has no strategy "${strategy}".` };
  }
  if (STRATEGIES.some(({ id, hearsOracle }) => id === strategy && hearsOracle)) {
    return {
      obstacle:
        'Chat cannot use this arm: it was told which answers were wrong, and chat has no known answers.',
    };
  }
  // The plain draft has no use for a critic.
  const wanted = [models[modelIndex], ...(critic && strategy !== 'none' ? [critic] : [])];
  const specs = wanted.map(adapt);
  const folder = wanted.find((_, index) => !specs[index]);
  if (folder) {
    return {
      obstacle: `Chat cannot use this arm: ${folder.id} is a folder, which this browser cannot load.`,
    };
  }
  return {
    preferences: { strategy, ...others, ...(feedback && { feedback }) },
    generator: specs[0]!,
    critic: specs.at(1) ?? null,
  };
}
