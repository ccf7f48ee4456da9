import type { ModelSpec } from '../../engine/spec.ts';
import { titleOf } from '../runs/run.ts';
import type { RowOptions } from './files/rows.ts';
import type { ProbeRequest, ProblemSet } from './plan.ts';
import { markingOf, type Probe, type ProbeModel } from './probe.ts';
import { DEFAULT_TRIGGERS } from './triggers.ts';

/** The fields of the set-up form, apart from a chosen file. */
export interface Form extends Omit<ProbeRequest, 'problems' | 'seed'> {
  /** `same` takes the items of an earlier probe on a file. */
  source: 'task' | 'own' | 'same';
  task: string;
  level: number | null;
  /** The user's data set on the hub. */
  dataSet: { dataSet: string; config?: string; split?: string } | null;
  /** The user's overrides for how the rows are read. */
  reading: Omit<RowOptions, 'seed'>;
  seed: number | null;
}

/** The defaults are small enough to finish in minutes on a CPU. */
export function blankForm(models: ProbeModel[]): Form {
  return {
    source: 'task',
    task: 'word-problems',
    level: 1,
    dataSet: null,
    reading: {},
    reflection: 'situational',
    mode: 'raw',
    marking: 'value',
    triggers: [...DEFAULT_TRIGGERS],
    cleanControl: true,
    models,
    critic: null,
    limit: 20,
    maxTokens: 48,
    seed: 0,
  };
}

/** Fills the form from a probe, with those of its models that `adapt` can run here. */
export function formRepeating(probe: Probe, adapt: (model: ModelSpec) => ModelSpec | null): Form {
  const { source, reflection, mode, triggers, cleanControl, critic, maxTokens, seed } = probe;
  const models = probe.models.flatMap((model) => {
    const spec = adapt(model);
    return spec ? [{ ...model, ...spec }] : [];
  });
  return {
    ...blankForm(models),
    ...(source.kind === 'task' ? { task: source.task, level: source.level } : { source: 'same' }),
    ...{ reflection, mode, triggers, cleanControl, maxTokens, seed },
    marking: markingOf(probe),
    critic: critic && adapt(critic),
    limit: probe.items.length,
  };
}

export function requestOf(form: Form): Omit<ProbeRequest, 'problems'> {
  const { source, task, level, dataSet, reading, seed, ...request } = form;
  return { ...request, seed: seed ?? 0 };
}

/** Turns the items of an earlier probe into a problem set for this form to draw from. */
export function problemsOf(earlier: Probe, { seed, limit, reflection }: Form): ProblemSet {
  const { items, protocol, origin } = earlier;
  // The origin is kept only if the same options would draw the same items from the whole file.
  const isSameDraw =
    (seed ?? 0) === earlier.seed &&
    (limit ?? Infinity) >= items.length &&
    reflection === earlier.reflection;
  return {
    name: titleOf(earlier),
    ...(isSameDraw && { origin }),
    protocol,
    problems: items.map(({ wrong, ...item }) => ({ ...item, wrongChains: wrong ? [wrong] : [] })),
  };
}

export function obstacleIn({ triggers, models }: Form): string | null {
  if (triggers.length === 0) return 'Choose at least one trigger.';
  return models.length === 0 ? 'Choose at least one model.' : null;
}

/** Counts one model's continuations. In self-reflection an item has only one chain. */
export function maxContinuations(form: Form, items: number): number {
  const chains = form.cleanControl && form.reflection === 'situational' ? 2 : 1;
  return items * chains * form.triggers.length;
}
