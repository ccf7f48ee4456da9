import { mean, sum } from 'simple-statistics';
import type { ReflectionSettings } from '../../reflection/settings.ts';
import { modelLabels } from '../runs/labels.ts';
import { auroc, bootstrapInterval, wilsonInterval, type Interval } from '../statistics.ts';
import { findScorer } from '../tasks/scorers/index.ts';
import { clustered, compare, type Comparison, type Observation } from './comparison.ts';
import {
  attemptsOf,
  creditOf,
  gainOf,
  type ArmResult,
  type Attempt,
  type Experiment,
  type ItemResult,
} from './experiment.ts';
import { verdictOf, type Verdict } from './verdict.ts';

export interface Summary {
  verdict: Verdict;
  graded: boolean;
  /** The first is the first model's plain draft. A model with no finished item has no rows. */
  arms: ArmSummary[];
  /** How well the gate's score separates wrong drafts from right ones: first model, and all. */
  gate: { auroc: number | null; byModel: (number | null)[] };
}

/** The figures of one arm on one model. Shares run from 0 to 1, and means are per item. */
export interface ArmSummary {
  label: string;
  /** Indices into the experiment's models and arms. */
  modelIndex: number;
  armIndex: number;
  model: string;
  strategy: string;
  settings: Partial<ReflectionSettings>;
  n: number;
  /** The share that is right; on a graded task, the mean score. */
  accuracy: number;
  interval: Interval;
  /** The mean score with partial credit. */
  meanScore: number;
  metrics: Record<string, number>;
  /** These three compare the arm with the plain draft of the same model. */
  fixes: number | null;
  breaks: number | null;
  comparison: Comparison | null;
  /** The gain from failed checks, apart from that from doubt. Null for an arm with no gate. */
  byCause: GainByCause | null;
  /** The share of items with any thinking, review or new version beside the draft. */
  activation: number;
  /** The share of items on which a separate critic ran. */
  consulted: number;
  /** Compute relative to the same model's plain draft. */
  cost: number;
  compute: number;
  latencyMs: number;
  /** The share of all tokens read or written that came from the cache. */
  cacheSaved: number;
  cutOff: number;
  faults: number;
  flows: RoundFlow[];
}

/** The effect of reflection on the items where the gate fired for one cause. */
export interface CauseGain {
  fired: number;
  /** Averaged over all the arm's items, so that the two causes add up to the arm's gain. */
  gain: number;
  /** The items that became better, and worse, than the plain draft. */
  fixes: number;
  breaks: number;
}

type GainByCause = Record<'check' | 'doubt', CauseGain>;

export type Transition = 'stayedRight' | 'fixed' | 'broken' | 'stayedWrong';

/** How many items made each transition in one round. */
export type RoundFlow = Record<Transition, number>;

export function summarise(experiment: Experiment, results: ItemResult[]): Summary {
  const { graded } = findScorer(experiment.scorer);
  const attempts = (modelIndex: number, armIndex: number): Attempt[] =>
    attemptsOf(experiment, results, { modelIndex, armIndex });
  const drafts = experiment.models.map((_, modelIndex) => attempts(modelIndex, 0));
  const names = modelLabels(experiment.models);

  const arms = drafts.flatMap((plain, modelIndex) =>
    (plain.length > 0 ? experiment.arms : []).map(({ id, strategy, settings }, armIndex) => ({
      label: names.length > 1 ? `${names[modelIndex]}: ${id}` : id,
      modelIndex,
      armIndex,
      model: experiment.models[modelIndex].id,
      strategy,
      settings,
      ...measureArm(attempts(modelIndex, armIndex), plain, armIndex > 0, graded, experiment.seed),
    })),
  );

  const [reference, ...others] = arms;
  const candidates = others.flatMap((arm) => {
    const comparison =
      arm.modelIndex === reference.modelIndex
        ? arm.comparison
        : compare(
            credits(attempts(arm.modelIndex, arm.armIndex)),
            credits(drafts[reference.modelIndex]),
            graded,
            experiment.seed,
          );
    return comparison ? [{ arm, comparison }] : [];
  });
  const byModel = drafts.map((plain) => (graded ? null : gateAuroc(plain)));
  return {
    verdict: verdictOf(arms.at(0), candidates),
    graded,
    arms,
    gate: { auroc: byModel[0], byModel },
  };
}

type Measures = Omit<
  ArmSummary,
  'label' | 'modelIndex' | 'armIndex' | 'model' | 'strategy' | 'settings'
>;

function measureArm(
  attempts: Attempt[],
  drafts: Attempt[],
  isCompared: boolean,
  graded: boolean,
  seed: number,
): Measures {
  const outcomes = attempts.map(({ outcome }) => outcome);
  const average = (read: (outcome: ArmResult) => number | boolean): number =>
    mean(outcomes.map((outcome) => Number(read(outcome))));
  const observed = credits(attempts);
  const right = sum(observed.map(({ value }) => value));
  const comparison = isCompared ? compare(observed, credits(drafts), graded, seed) : null;
  const compute = average((outcome) => outcome.compute);
  const draftCompute = mean(drafts.map(({ outcome }) => outcome.compute));
  const cached = average((outcome) => outcome.cachedTokens);
  const metricNames = new Set(outcomes.flatMap(({ score }) => Object.keys(score.metrics ?? {})));
  return {
    n: outcomes.length,
    accuracy: right / outcomes.length,
    interval: graded
      ? bootstrapInterval(clustered(observed), seed)
      : wilsonInterval(right, outcomes.length),
    meanScore: average(({ score }) => score.value),
    metrics: Object.fromEntries(
      [...metricNames].map((name) => [name, average(({ score }) => score.metrics?.[name] ?? 0)]),
    ),
    fixes: graded ? null : (comparison?.fixes ?? 0),
    breaks: graded ? null : (comparison?.breaks ?? 0),
    comparison,
    byCause: gainByCause(attempts),
    activation: average((outcome) => outcome.reflected),
    consulted: average((outcome) => outcome.consulted ?? false),
    cost: draftCompute > 0 ? compute / draftCompute : 1,
    compute,
    latencyMs: average((outcome) => outcome.latencyMs),
    cacheSaved: cached > 0 ? cached / (cached + average((outcome) => outcome.computedTokens)) : 0,
    cutOff: outcomes.filter((outcome) => outcome.cutOff).length,
    faults: outcomes.filter((outcome) => outcome.fault !== null).length,
    flows: graded ? [] : roundFlows(outcomes),
  };
}

function credits(attempts: Attempt[]): Observation[] {
  return attempts.map(({ item, outcome }) => ({ item, value: creditOf(outcome.score) }));
}

function gateAuroc(drafts: Attempt[]): number | null {
  return auroc(
    drafts.flatMap(({ result: { gateScore }, outcome }) =>
      gateScore === null ? [] : [{ score: gateScore, positive: !outcome.score.correct }],
    ),
  );
}

/** Returns null for an arm that has no gate. */
function gainByCause(attempts: Attempt[]): GainByCause | null {
  if (!attempts.some(({ outcome }) => outcome.gate)) return null;
  const from = (cause: keyof GainByCause): CauseGain => {
    const gains = attempts.filter(({ outcome }) => outcome.gate?.cause === cause).map(gainOf);
    return {
      fired: gains.length,
      gain: sum(gains) / attempts.length,
      fixes: gains.filter((gain) => gain > 0).length,
      breaks: gains.filter((gain) => gain < 0).length,
    };
  };
  return { check: from('check'), doubt: from('doubt') };
}

/** Round 0 is the draft. An item that stopped earlier keeps its last grade. */
export function isRightAfter(round: number, { creditByRound }: ArmResult): boolean {
  return creditByRound[Math.min(round, creditByRound.length - 1)] === 1;
}

export function transitionIn(round: number, outcome: ArmResult): Transition {
  const isRight = isRightAfter(round, outcome);
  if (isRightAfter(round - 1, outcome)) return isRight ? 'stayedRight' : 'broken';
  return isRight ? 'fixed' : 'stayedWrong';
}

function roundFlows(outcomes: ArmResult[]): RoundFlow[] {
  const versions = outcomes.reduce((most, each) => Math.max(most, each.creditByRound.length), 1);
  return Array.from({ length: versions - 1 }, (_, index) => {
    const flow = { stayedRight: 0, fixed: 0, broken: 0, stayedWrong: 0 };
    for (const outcome of outcomes) flow[transitionIn(index + 1, outcome)]++;
    return flow;
  });
}

export type Expense = 'compute' | 'latencyMs';

/** The arms that no cheaper arm matches in accuracy, cheapest first. */
export function paretoFrontier(arms: ArmSummary[], expense: Expense): ArmSummary[] {
  let best = -Infinity;
  return arms
    .toSorted((a, b) => a[expense] - b[expense] || b.accuracy - a.accuracy)
    .filter(({ accuracy }) => {
      const improves = accuracy > best;
      best = Math.max(best, accuracy);
      return improves;
    });
}

/** An absent limit does not apply. */
interface CostLimits {
  /** A multiple of the compute of the first model's plain draft. */
  cost?: number;
  latencyMs?: number;
}

/** The most accurate arm within the budget; a tie goes to the cheaper. */
export function bestUnderBudget(arms: ArmSummary[], budget: CostLimits): ArmSummary | null {
  const { cost = Infinity, latencyMs = Infinity } = budget;
  const affordable = arms.filter(
    (arm) => !(arm.compute / arms[0].compute > cost) && arm.latencyMs <= latencyMs,
  );
  return paretoFrontier(affordable, 'compute').at(-1) ?? null;
}
