import { mean } from 'simple-statistics';
import type { ModelInfo } from '../../engine/model.ts';
import {
  clustered,
  compare,
  type Comparison,
  type Observation,
} from '../experiments/comparison.ts';
import { modelLabels, modelName } from '../runs/labels.ts';
import { clusteredWilson, holmAdjust, type Interval } from '../statistics.ts';
import {
  isExplicit,
  VERDICTS,
  type ChainName,
  type Continuation,
  type Probe,
  type ProbeResult,
  type Verdict,
} from './probe.ts';
import { placeOf, PLACES, type ProbeItem } from './problem.ts';
import { NO_TRIGGER, triggerLabels } from './triggers.ts';

/** The paper's four metrics. Each is a share of all items, so the last two add up to the first. */
export const METRICS = {
  accuracy: { label: 'Accuracy', holds: isRight },
  explicitRate: { label: 'Explicit reflection rate', holds: isExplicit },
  explicitAccuracy: {
    label: 'Explicit reflection accuracy',
    holds: (each: Continuation): boolean => isRight(each) && isExplicit(each),
  },
  implicitAccuracy: {
    label: 'Implicit reflection accuracy',
    holds: (each: Continuation): boolean => isRight(each) && !isExplicit(each),
  },
};
export type Metric = keyof typeof METRICS;
export const METRIC_IDS = Object.keys(METRICS) as Metric[];

/** Over no items, each share is 0 and its interval runs from 0 to 1. */
export interface Metrics extends Record<Metric, number> {
  n: number;
  intervals: Record<Metric, Interval>;
}

export interface Slice extends Metrics {
  name: string;
}

/** The figures for one trigger on one model. */
export interface ProbeArm extends Metrics {
  model: string;
  modelIndex: number;
  trigger: string;
  verdicts: Record<Verdict, number>;
  cutOff: number;
  overruled: number;
  /** The gain in accuracy over no trigger, if that ran. The p-value has Holm's correction. */
  gain: Comparison | null;
  /** The clean control. A right chain that gets no new answer is not spoiled. */
  clean: { n: number; spoiled: number; interval: Interval; cutOff: number } | null;
  byKind: Slice[];
  byPlace: Slice[];
}

export interface ProbedModel {
  model: string;
  /** This is null until an item has finished. */
  info: ModelInfo | null;
  done: number;
  /** The number of items that count in no arm, because they do not fit the context window. */
  tooLong: number;
  attempts: Record<NonNullable<ProbeResult['attempt']>, number> | null;
  /** Means over the chains whose mistake has a known place. */
  surprise: { n: number; bits: number; rank: number } | null;
}

export interface ProbeSummary {
  /** The arms are ordered by model, then by trigger. */
  arms: ProbeArm[];
  models: ProbedModel[];
  /** This is set if the arms count only the questions that every model got wrong. */
  wrongForAll?: true;
}

interface Case {
  item: ProbeItem;
  continuation: Continuation;
}

type Subject = Pick<Probe, 'items' | 'models' | 'triggers' | 'seed' | 'reflection'>;

export function summariseProbe(probe: Subject, results: ProbeResult[]): ProbeSummary {
  const byModel = probe.models.map((_, model) => results.filter((each) => each.model === model));
  return {
    arms: byModel.flatMap((own, model) => armsOf(probe, model, own)),
    models: byModel.map((own, model) => describeModel(probe, model, own)),
  };
}

/** The paper's harder test of self-reflection: only the questions that every model got wrong. */
export function wrongForAll(
  { models }: Pick<Probe, 'models'>,
  results: ProbeResult[],
): ProbeResult[] {
  const counts = new Map<string, number>();
  for (const { itemId, wrong } of results) {
    // A chain that is too long for one model would leave the others with more questions.
    if (wrong?.continuations) counts.set(itemId, (counts.get(itemId) ?? 0) + 1);
  }
  return results.filter(({ itemId }) => counts.get(itemId) === models.length);
}

/** Only the arms are filtered: each model's own figures still cover all its attempts. */
export function summariseWrongForAll(probe: Subject, results: ProbeResult[]): ProbeSummary {
  const { arms } = summariseProbe(probe, wrongForAll(probe, results));
  return { ...summariseProbe(probe, results), arms, wrongForAll: true };
}

/** Returns the continuations of one trigger, in item order. */
export function casesOf(
  items: ProbeItem[],
  resultsOfOneModel: ProbeResult[],
  chain: ChainName,
  trigger: number,
): Case[] {
  const byId = new Map(resultsOfOneModel.map((result) => [result.itemId, result]));
  return items.flatMap((item) => {
    const continuation = byId.get(item.id)?.[chain]?.continuations?.[trigger];
    return continuation ? [{ item, continuation }] : [];
  });
}

export function metricsOf(cases: Case[]): Metrics {
  const metrics = { n: cases.length } as Metrics;
  const intervals = {} as Metrics['intervals'];
  for (const id of METRIC_IDS) [metrics[id], intervals[id]] = shareOf(cases, METRICS[id].holds);
  return { ...metrics, intervals };
}

export function isRight({ verdict }: Continuation): boolean {
  return verdict === 'right';
}

export function isSpoiled({ verdict }: Continuation): boolean {
  return verdict !== 'right' && verdict !== 'no-answer';
}

export function kindOf({ wrong }: ProbeItem): string | null {
  return wrong?.mistake?.kind ?? wrong?.kind ?? null;
}

export function placeIn({ wrong }: ProbeItem): string | null {
  return wrong?.mistake ? placeOf(wrong.mistake) : null;
}

function armsOf(probe: Subject, model: number, results: ProbeResult[]): ProbeArm[] {
  const { items, triggers, seed } = probe;
  const kinds = [...new Set(items.flatMap((item) => kindOf(item) ?? []))].sort();
  const baseline = casesOf(items, results, 'wrong', triggers.indexOf(NO_TRIGGER));
  const arms = triggers.map((trigger, at): ProbeArm => {
    const cases = casesOf(items, results, 'wrong', at);
    const count = (holds: (each: Continuation) => boolean): number =>
      cases.filter(({ continuation }) => holds(continuation)).length;
    const verdicts = VERDICTS.map((name) => [name, count(({ verdict }) => verdict === name)]);
    const clean = casesOf(items, results, 'clean', at);
    const cutOff = clean.filter(({ continuation }) => continuation.cutOff).length;
    const [spoiled, interval] = shareOf(clean, isSpoiled);
    return {
      model: modelName(probe.models[model]),
      modelIndex: model,
      trigger,
      ...metricsOf(cases),
      verdicts: Object.fromEntries(verdicts),
      cutOff: count(({ cutOff }) => cutOff),
      overruled: count(({ overruled }) => overruled !== undefined),
      gain:
        trigger === NO_TRIGGER
          ? null
          : compare(observe(cases, isRight), observe(baseline, isRight), false, seed),
      clean: clean.length > 0 ? { n: clean.length, spoiled, interval, cutOff } : null,
      byKind: slicesOf(cases, kinds, kindOf),
      byPlace: slicesOf(cases, PLACES, placeIn),
    };
  });
  const gains = arms.flatMap(({ gain }) => gain ?? []);
  holmAdjust(gains.map(({ pValue }) => pValue)).forEach(
    (pValue, at) => (gains[at].pValue = pValue),
  );
  return arms;
}

function slicesOf(
  cases: Case[],
  names: readonly string[],
  nameOf: (item: ProbeItem) => string | null,
): Slice[] {
  return names
    .map((name) => ({ name, ...metricsOf(cases.filter(({ item }) => nameOf(item) === name)) }))
    .filter(({ n }) => n > 0);
}

function observe(cases: Case[], holds: (each: Continuation) => boolean): Observation[] {
  return cases.map(({ item, continuation }) => ({ item, value: Number(holds(continuation)) }));
}

function shareOf(cases: Case[], holds: (each: Continuation) => boolean): [number, Interval] {
  if (cases.length === 0) return [0, { low: 0, high: 1 }];
  const observations = observe(cases, holds);
  return [mean(observations.map(({ value }) => value)), clusteredWilson(clustered(observations))];
}

function describeModel(probe: Subject, model: number, results: ProbeResult[]): ProbedModel {
  const tried = (how: ProbeResult['attempt']): number =>
    results.filter(({ attempt }) => attempt === how).length;
  const surprises = results.flatMap(({ wrong }) => wrong?.surprise ?? []);
  return {
    model: modelName(probe.models[model]),
    info: results[0]?.generator ?? null,
    done: results.length,
    tooLong: results.filter(({ wrong }) => wrong && !wrong.continuations).length,
    attempts:
      probe.reflection === 'self'
        ? { right: tried('right'), wrong: tried('wrong'), unfinished: tried('unfinished') }
        : null,
    surprise:
      surprises.length > 0
        ? {
            n: surprises.length,
            bits: mean(surprises.map(({ bits }) => bits)),
            rank: mean(surprises.map(({ rank }) => rank)),
          }
        : null,
  };
}

/** Drops "-intermediate-checkpoints", because the revision already shows that. */
export function shortModelLabels(models: Probe['models']): string[] {
  return modelLabels(
    models.map((model) => ({ ...model, id: model.id.replace('-intermediate-checkpoints', '') })),
  );
}

/** Names an arm by its trigger, and by its model too if there are several. */
export function armLabel(
  { models, triggers }: Pick<Probe, 'models' | 'triggers'>,
  { modelIndex, trigger }: ProbeArm,
): string {
  const label = triggerLabels(triggers)[triggers.indexOf(trigger)];
  return models.length > 1 ? `${shortModelLabels(models)[modelIndex]} · ${label}` : label;
}
