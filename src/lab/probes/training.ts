import { modelLabels } from '../runs/labels.ts';
import type { Probe, ProbeModel } from './probe.ts';
import type { Metrics, ProbeSummary } from './summary.ts';

export interface Series {
  id: string;
  label: string;
  description: string;
  /** The models are ordered by training compute. */
  models: { id: string; revision: string; trainingTokens: number }[];
}

/** The metrics of one trigger on one model, with that model's training compute. */
export interface TrainingPoint extends Metrics {
  modelIndex: number;
  label: string;
  /**
   * The revisions of one model, or else its sizes, share a family. A chart joins a family's points.
   */
  family: string;
  parameters: number;
  trainingTokens: number;
  logCompute: number;
}

export interface TrainingPoints {
  /** One series for each trigger, with its points ordered by compute. */
  triggers: { trigger: string; points: TrainingPoint[] }[];
  /** The models that have no point, with the reason. */
  unplotted: { modelIndex: number; label: string; reason: string }[];
}

// Checkpoints are branches named step-N. `take` lists the multiples of `every` that a series uses:
// they are about evenly spaced on a log axis, from the first public checkpoint to the last.
const SMOLLM2 = [
  { size: '135M', tokens: 2e12, batch: 1_048_576, every: 240_000, take: [1, 2, 3, 4, 6, 8] },
  { size: '360M', tokens: 4e12, batch: 1_572_864, every: 160_000, take: [1, 2, 4, 6, 10, 16] },
  { size: '1.7B', tokens: 11e12, batch: 2_097_152, every: 125_000, take: [1, 2, 4, 9, 19, 41] },
];
const CHECKPOINTS = '-intermediate-checkpoints';

const OLMO2_TOKENS = new Map([
  ['1B', 4e12],
  ['7B', 4e12],
  ['13B', 5e12],
  ['32B', 6e12],
]);
const QWEN_TOKENS = new Map([
  ['2.5', 18e12],
  ['3', 36e12],
]);

export const SERIES: Series[] = [
  sizeSeries('base', '', 'The three base models, which only complete text, as in the paper.'),
  sizeSeries('instruct', '-Instruct', 'The same three after instruction tuning.'),
  ...SMOLLM2.map(({ size, batch, every, take }) => ({
    id: `smollm2-${size.toLowerCase()}-checkpoints`,
    label: `SmolLM2 ${size} through training`,
    description: `${take.length} of its ${take.at(-1)} public checkpoints, from the first to the last. Each is a download of its own.`,
    models: take.map((multiple) => ({
      id: `HuggingFaceTB/SmolLM2-${size}${CHECKPOINTS}`,
      revision: `step-${multiple * every}`,
      trainingTokens: multiple * every * batch,
    })),
  })),
];

/** Returns the user's figure, or else infers it from the name, which an export or a copy keeps. */
export function trainingTokensOf({
  id,
  revision,
  trainingTokens,
}: Pick<ProbeModel, 'id' | 'revision' | 'trainingTokens'>): number | null {
  const name = id.split(/[\\/]/).at(-1)!;
  const tokens =
    trainingTokens ??
    smolLm2Tokens(name, revision) ??
    olmo2Tokens(name, revision) ??
    QWEN_TOKENS.get(/^Qwen([\d.]+)-[\d.]+B\b/.exec(name)?.[1] ?? '');
  return tokens && tokens > 0 && Number.isFinite(tokens) ? tokens : null;
}

/** Returns log10 of the pre-training FLOPs, at six for each parameter and token. */
export function logComputeOf(parameters: number, trainingTokens: number): number {
  return Math.log10(6 * parameters) + Math.log10(trainingTokens);
}

export function trainingPoints(
  { models, triggers }: Pick<Probe, 'models' | 'triggers'>,
  summary: ProbeSummary,
): TrainingPoints {
  const result: TrainingPoints = {
    triggers: triggers.map((trigger) => ({ trigger, points: [] })),
    unplotted: [],
  };
  for (const [modelIndex, label] of modelLabels(models).entries()) {
    const trainingTokens = trainingTokensOf(models[modelIndex]);
    const { info } = summary.models[modelIndex];
    const arms = summary.arms.filter((arm) => arm.modelIndex === modelIndex);
    const leaveOut = (reason: string): void =>
      void result.unplotted.push({ modelIndex, label, reason });
    if (trainingTokens === null) leaveOut('its training tokens are not known');
    else if (!info || arms.every(({ n }) => n === 0)) leaveOut('it has no continuation to count');
    else if (!(info.parameters > 0)) leaveOut('its number of parameters is not known');
    else {
      const { parameters } = info;
      const logCompute = logComputeOf(parameters, trainingTokens);
      const family = familyOf(models[modelIndex], models);
      const model = { modelIndex, label, family, parameters, trainingTokens, logCompute };
      arms.forEach((arm, at) => result.triggers[at].points.push({ ...arm, ...model }));
    }
  }
  for (const { points } of result.triggers) points.sort((a, b) => a.logCompute - b.logCompute);
  return result;
}

function sizeSeries(kind: string, suffix: string, description: string): Series {
  return {
    id: `smollm2-${kind}`,
    label: `SmolLM2 ${kind} sizes`,
    description,
    models: SMOLLM2.map(({ size, tokens }) => ({
      id: `HuggingFaceTB/SmolLM2-${size}${suffix}`,
      revision: 'main',
      trainingTokens: tokens,
    })),
  };
}

function smolLm2Tokens(name: string, revision: string): number | undefined {
  const model = SMOLLM2.find(({ size }) => name.startsWith(`SmolLM2-${size}`));
  if (!model || !name.includes(CHECKPOINTS)) return model?.tokens;
  const step = /^step-(\d+)$/.exec(revision);
  return step ? Number(step[1]) * model.batch : undefined;
}

function olmo2Tokens(name: string, revision: string): number | undefined {
  const whole = OLMO2_TOKENS.get(/^OLMo-2-\d{4}-(\d+B)\b/.exec(name)?.[1] ?? '');
  // The short second stage counts its tokens from 0 again.
  if (!whole || revision === 'main' || revision.startsWith('stage2-')) return whole;
  const billions = /-tokens(\d+)B$/.exec(revision);
  return billions ? Number(billions[1]) * 1e9 : undefined;
}

function familyOf({ id, revision }: ProbeModel, models: ProbeModel[]): string {
  const hasRevisions = models.some((other) => other.id === id && other.revision !== revision);
  return hasRevisions ? id : id.replace(/-\d+(?:\.\d+)?[MB]\b/i, '');
}
