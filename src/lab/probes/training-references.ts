import type { Probe, Reflection } from './probe.ts';
import type { ProtocolId } from './problem.ts';
import { METRIC_IDS, type Metric } from './summary.ts';
import {
  OLMO_FIGURES,
  OLMO_MODELS,
  QWEN_ACCURACY,
  QWEN_MODELS,
  type PublishedModel,
  type PublishedSet,
} from './training-published.ts';
import { logComputeOf } from './training.ts';

export interface ReferencePoint {
  /** Such as Qwen2.5-7B. */
  model: string;
  /** How far through its training, for a checkpoint. */
  percent?: number;
  /** Shared by the points that a chart joins. */
  family: string;
  logCompute: number;
  /** Those that were published, from 0 to 1. */
  shares: Partial<Record<Metric, number>>;
}

/** The paper's figures on one of its data sets. */
export interface References {
  set: PublishedSet;
  reflection: Reflection;
  /** Says where they are from, and whether they are of the probe's items. */
  caption: string;
  points: ReferencePoint[];
}

type Subject = Pick<Probe, 'protocol' | 'reflection' | 'source'>;

/** The first of each is the nearest to our own items. */
const SETS: Record<ProtocolId, PublishedSet[]> = {
  maths: ['gsm8k_adv', 'gsm8k-platinum_adv'],
  'code-output': ['cruxeval_o_adv'],
  'code-input': ['cruxeval_i_adv'],
  logic: ['bbh_adv'],
  trivia: ['triviaqa_adv'],
};

export function referencesFor({ protocol, reflection, source }: Subject): References {
  const plain = (name: string): string => name.toLowerCase().replaceAll('-', '_');
  const named = SETS[protocol].find(
    (set) => source.kind === 'file' && plain(source.name).includes(plain(set)),
  );
  const set = named ?? SETS[protocol][0];
  const items =
    reflection === 'self'
      ? `for self-reflection on each model's own wrong answers to the questions of ${set}: other items than this probe's`
      : named
        ? `on all of ${set}, the set that this probe's file is named after`
        : source.kind === 'task'
          ? `on ${set}: other items than this probe's`
          : `on all of ${set}, not on this probe's file`;
  const caption = `Published in arXiv 2504.04022, ${items}.`;
  return { set, reflection, caption, points: pointsOn(set, reflection) };
}

function pointsOn(set: PublishedSet, reflection: Reflection): ReferencePoint[] {
  const figures = OLMO_FIGURES[reflection][set];
  const olmo = OLMO_MODELS.map((model, at) =>
    pointOf(model, Object.fromEntries(METRIC_IDS.map((id) => [id, figures[id][at] / 100]))),
  );
  if (reflection === 'self') return olmo;
  const qwen = QWEN_MODELS.map((model, at) =>
    pointOf(model, { accuracy: QWEN_ACCURACY[set][at] / 100 }),
  );
  return [...qwen, ...olmo];
}

function pointOf(
  { name, billions, trainingTokens, percent }: PublishedModel,
  shares: ReferencePoint['shares'],
): ReferencePoint {
  const model = `${name}-${billions}B`;
  const logCompute = logComputeOf(billions * 1e9, (trainingTokens * (percent ?? 100)) / 100);
  return { model, percent, family: percent ? model : name, logCompute, shares };
}
