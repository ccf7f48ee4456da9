import type { ModelSpec } from '../../engine/spec.ts';
import {
  DEFAULT_SETTINGS,
  MAX_SAMPLES,
  type BudgetKind,
  type Feedback,
  type ReflectionSettings,
  type Signal,
} from '../../reflection/settings.ts';
import { findStrategy, STRATEGIES } from '../../reflection/strategies/index.ts';
import { parseShare, shareText } from '../runs/labels.ts';
import { BASELINE, gridOfArms, type Grid } from './arms.ts';
import type { Experiment } from './experiment.ts';

/** A setting whose values are typed as a list. */
interface ListField {
  label: string;
  help: string;
  /** Completes "Write ...". */
  advice: string;
  /** Returns null for an invalid value. */
  read(word: string): number | null;
  write(value: number): string;
}

function numbers(isValid: (value: number) => boolean): Pick<ListField, 'read' | 'write'> {
  return { read: (word) => (isValid(Number(word)) ? Number(word) : null), write: String };
}

const tokenCounts = numbers((count) => Number.isInteger(count) && count >= 0 && count <= 100_000);

export const LISTS = {
  budget: {
    label: 'Budgets to try',
    help: 'How much to reflect, such as 10%, 30%. The gate spends it on the likeliest mistakes.',
    advice: 'the budgets as shares, such as 10%, 30%',
    read: parseShare,
    write: shareText,
  },
  threshold: {
    label: 'Fixed thresholds to try',
    help: 'In bits, such as 1, 2. Each is an arm that has no budget.',
    advice: 'the thresholds as numbers from 0 up, such as 1, 2',
    ...numbers((bits) => Number.isFinite(bits) && bits >= 0),
  },
  samples: {
    label: 'Samples to try',
    help: 'The most fresh attempts, such as 2, 4, 8.',
    advice: `the samples as whole numbers from 1 to ${MAX_SAMPLES}`,
    ...numbers((count) => Number.isInteger(count) && count >= 1 && count <= MAX_SAMPLES),
  },
  leastThinking: {
    label: 'Least thinking to try',
    help: 'The tokens that wait insists on, such as 0, 128.',
    advice: 'the least thinking as whole numbers of tokens, such as 0, 128',
    ...tokenCounts,
  },
  mostThinking: {
    label: 'Most thinking to try',
    help: 'The tokens that wait allows, such as 256, 512.',
    advice: 'the most thinking as whole numbers of tokens, such as 256, 512',
    ...tokenCounts,
  },
} satisfies Record<string, ListField>;

export type ListName = keyof typeof LISTS;
const LIST_NAMES = Object.keys(LISTS) as ListName[];

/** Parses a list such as "2, 4.5 6". Returns null if any value is invalid for the setting. */
export function parseList(name: ListName, text: string): number[] | null {
  const values = (text.match(/[^\s,;%]+ ?%?|%/g) ?? []).map((word) =>
    LISTS[name].read(word.trim()),
  );
  return values.every((value) => value !== null) ? values : null;
}

function listText(name: ListName, values: number[]): string {
  return values.map((value) => LISTS[name].write(value)).join(', ');
}

/** The state of an experiment's set-up form. */
export interface Form {
  /** `same` takes the questions of an earlier experiment on a file. */
  source: 'task' | 'own' | 'same';
  task: string;
  level: number | null;
  models: ModelSpec[];
  critic: ModelSpec | null;
  strategies: string[];
  rounds: number[];
  /** The text of each list, as it was typed. */
  lists: Record<ListName, string>;
  budgetOf: BudgetKind[];
  signal: Signal[];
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
    ...gridFields({}),
    limit: 40,
    seed: 0,
    maxTokens: null,
  };
}

/** The form that repeats an experiment. Models for which `adapt` returns null are left out. */
export function formRepeating(
  { source, models, critic, arms, items, seed, maxTokens }: Experiment,
  adapt: (model: ModelSpec) => ModelSpec | null,
): Form {
  const blank = blankForm(models.flatMap((model) => adapt(model) ?? []));
  const known = STRATEGIES.map(({ id }) => id).filter((id) => id !== BASELINE);
  return {
    ...blank,
    ...(source.kind === 'task' ? { task: source.task, level: source.level } : { source: 'same' }),
    critic: critic && adapt(critic),
    strategies: [...new Set(arms.map(({ strategy }) => strategy))].filter((id) =>
      known.includes(id),
    ),
    ...gridFields(gridOfArms(arms)),
    limit: items.length,
    seed,
    maxTokens,
  };
}

type GridFields = Pick<Form, 'rounds' | 'lists' | 'budgetOf' | 'signal' | 'feedback'>;

/** A setting that the grid leaves out shows its default. */
function gridFields(grid: Grid): GridFields {
  const valuesOr = <Value>(values: Value[] | undefined, fallback: Value | null): Value[] =>
    values?.length ? values : fallback === null ? [] : [fallback];
  // Beside fixed thresholds, a budget would be one more arm.
  const defaults = { ...DEFAULT_SETTINGS, ...(grid.threshold?.length && { budget: null }) };
  const lists = LIST_NAMES.map((name) => [
    name,
    listText(name, valuesOr(grid[name], defaults[name])),
  ]);
  return {
    rounds: valuesOr(grid.rounds, defaults.rounds),
    lists: Object.fromEntries(lists),
    budgetOf: valuesOr(grid.budgetOf, defaults.budgetOf),
    signal: valuesOr(grid.signal, defaults.signal),
    feedback: valuesOr(grid.feedback, defaults.feedback),
  };
}

export function settingsUsed({ strategies }: Form): (keyof ReflectionSettings)[] {
  return strategies.flatMap((id) => findStrategy(id).uses);
}

/** Advice on the first invalid list that a chosen strategy uses, or null. */
export function invalidListAdvice(form: Form): string | null {
  const used = settingsUsed(form);
  const name = LIST_NAMES.find((each) => used.includes(each) && !parseList(each, form.lists[each]));
  return name ? `Write ${LISTS[name].advice}.` : null;
}

/** A setting with no value keeps its default. SQL feedback counts only beside SQL questions. */
export function gridOf({ rounds, lists, budgetOf, signal, feedback }: Form, isSql: boolean): Grid {
  return {
    ...Object.fromEntries(LIST_NAMES.map((name) => [name, parseList(name, lists[name]) ?? []])),
    rounds: rounds.toSorted((a, b) => a - b),
    budgetOf: [...budgetOf],
    signal: [...signal],
    feedback: feedback.filter((kind) => isSql || kind !== 'sql'),
  };
}
