import { calibrationsUsed, titleOf, type Experiment, type ItemResult } from '../../experiment.ts';
import { itemCount, modelName } from '../../labels.ts';
import { findScorer } from '../../../tasks/scorers/index.ts';
import { RESAMPLES } from '../../../statistics.ts';
import { TASKS } from '../../../tasks/index.ts';
import type { ModelInfo } from '../../../../engine/model.ts';

/** Terms and their explanations: what ran, and how each figure was made. */
export function methodOf(experiment: Experiment, results: ItemResult[]): [string, string][] {
  const { source, items, seed, maxTokens } = experiment;
  const { graded, label } = findScorer(experiment.scorer);
  const task = TASKS.find(({ id }) => source.kind === 'task' && id === source.task);
  const origin = task
    ? `of the built-in task ${titleOf(experiment)}. ${task.provenance.replace(/\.?$/, '.')}`
    : `from ${titleOf(experiment)}, in an order drawn by the seed.`;
  const patterns = new Set(items.flatMap(({ pattern }) => pattern ?? [])).size;
  const resampled = patterns > 0 ? `the ${patterns} patterns of question` : 'the items';
  const bootstrap = `a bootstrap of ${resampled}, with ${RESAMPLES} resamples, stretched to Student's t`;
  return [
    ['Questions', `${itemCount(items.length)} ${origin}`],
    ['Models', describeWeights(results.map(({ generator }) => generator))],
    [
      'Critic',
      describeWeights(results.flatMap(({ critic }) => critic ?? [])) ||
        'Each model reviews itself.',
    ],
    [
      'Decoding',
      `Drafts are greedy, with up to ${maxTokens} tokens an answer. The seed is ${seed}. All arms of a model start from the same draft, which is the arm "none", except those that think before they answer.`,
    ],
    ...gateOf(experiment, results),
    ['Score', `Scored by ${label}. The 95% interval is ${graded ? bootstrap : "Wilson's"}.`],
    [
      'Gain',
      `The paired difference from the same model's draft, in percentage points. Its 95% interval is ${bootstrap}.`,
    ],
    [
      'p',
      `${graded ? 'A sign-flip test of the paired differences' : 'The exact McNemar test of fixes (wrong to right) against breaks (right to wrong)'}, two-sided and uncorrected.`,
    ],
    [
      'Verdict',
      "Each arm is compared with the first model's draft. A difference counts as real only if p is below 0.05 after Holm's correction for the number of arms, and its interval leaves out zero.",
    ],
    ['Reflected', 'The share of items with any thinking, review or new version beside the draft.'],
    [
      'Cost',
      "Tokens computed (prompts included, cached ones not) times the parameters of the model that computed them, relative to the same model's draft. Each arm is charged as if it ran alone.",
    ],
    [
      'Time',
      "The engine's mean time for one item, with each batched pass split between its rows. One item run alone takes longer.",
    ],
    [
      'Cached',
      'The share of all tokens read or written that an earlier stage of the same item had computed.',
    ],
  ];
}

function gateOf(experiment: Experiment, results: ItemResult[]): [string, string][] {
  const { arms } = experiment;
  if (!arms.some(({ settings }) => 'threshold' in settings)) return [];
  const own = calibrationsUsed(experiment, results).map(
    ({ model, precision, source }) => `${model} at ${precision} (${source})`,
  );
  const calibrated =
    own.length > 0
      ? `It was calibrated for ${own.join(' and ')}; to repeat the run, save that as calibration.json.`
      : 'It uses the calibration shipped for the model, if there is one.';
  const budgeted = arms.some(({ settings }) => 'budget' in settings)
    ? ' A budget is spent on failed checks first, then on the highest scores, in blocks of items. No threshold rests on whether an answer was right.'
    : '';
  return [['Gate', `A failed check always fires it. ${calibrated}${budgeted}`]];
}

/** Each set of weights once, one to a line. */
export function describeWeights(infos: ModelInfo[]): string {
  return [...new Set(infos.map(describeModel))].sort().join('\n');
}

function describeModel(info: ModelInfo): string {
  const size = `${Math.round(info.parameters / 1e6).toLocaleString('en-US')}M parameters`;
  const checksum = info.weightsChecksum ? `, weights ${info.weightsChecksum}` : '';
  return `${modelName(info)} (${size}, ${info.precision} on ${info.device}${checksum})`;
}
