import { BASELINE, type Grid } from '../../../lab/experiment/arms.ts';
import type { Experiment } from '../../../lab/experiment/experiment.ts';
import type { ModelSpec } from '../../../models/spec.ts';
import {
  DEFAULT_SETTINGS,
  type Feedback,
  type ReflectionSettings,
} from '../../../reflection/settings.ts';
import { STRATEGIES } from '../../../reflection/strategies/index.ts';

/** What the set-up form holds. */
export interface Form {
  /** `same` takes the questions of an earlier experiment on a file. */
  source: 'task' | 'own' | 'same';
  task: string;
  level: number | null;
  models: ModelSpec[];
  critic: ModelSpec | null;
  strategies: string[];
  rounds: number[];
  /** As typed. */
  thresholds: string;
  feedback: Feedback[];
  limit: number | null;
  seed: number | null;
  maxTokens: number | null;
}

export function blankForm(models: ModelSpec[]): Form {
  return {
    source: 'task',
    task: 'word-problems',
    level: 1,
    models,
    critic: null,
    strategies: ['auto', 'critique'],
    rounds: [DEFAULT_SETTINGS.rounds],
    thresholds: String(DEFAULT_SETTINGS.threshold),
    feedback: [DEFAULT_SETTINGS.feedback],
    limit: 40,
    seed: 0,
    maxTokens: null,
  };
}

/** The form that repeats an experiment, with those of its models that `adapt` can place. */
export function formRepeating(
  { source, models, critic, arms, items, seed, maxTokens }: Experiment,
  adapt: (model: ModelSpec) => ModelSpec | null,
): Form {
  const blank = blankForm(models.flatMap((model) => adapt(model) ?? []));
  const tried = <Name extends keyof ReflectionSettings>(name: Name): ReflectionSettings[Name][] => {
    const values = arms
      .map(({ settings }) => settings[name])
      .filter((value) => value !== undefined);
    return values.length > 0
      ? [...new Set(values as ReflectionSettings[Name][])]
      : [DEFAULT_SETTINGS[name]];
  };
  const known = STRATEGIES.map(({ id }) => id).filter((id) => id !== BASELINE);
  return {
    ...blank,
    ...(source.kind === 'task' ? { task: source.task, level: source.level } : { source: 'same' }),
    critic: critic && adapt(critic),
    strategies: [...new Set(arms.map(({ strategy }) => strategy))].filter((id) =>
      known.includes(id),
    ),
    rounds: tried('rounds'),
    thresholds: tried('threshold').join(', '),
    feedback: tried('feedback'),
    limit: items.length,
    seed,
    maxTokens,
  };
}

/** The numbers in "2, 4.5 6", or null if any part is no number of bits. */
export function parseThresholds(text: string): number[] | null {
  const values = text
    .split(/[\s,;]+/)
    .filter(Boolean)
    .map(Number);
  return values.every((bits) => Number.isFinite(bits) && bits >= 0) ? values : null;
}

/** A setting with no value keeps its default. SQL feedback counts only beside SQL questions. */
export function gridOf({ rounds, thresholds, feedback }: Form, isSql: boolean): Grid {
  return {
    rounds: rounds.toSorted((a, b) => a - b),
    threshold: parseThresholds(thresholds) ?? [],
    feedback: feedback.filter((kind) => isSql || kind !== 'sql'),
  };
}

export function toggled<T>(values: T[], value: T): T[] {
  return values.includes(value) ? values.filter((other) => other !== value) : [...values, value];
}
