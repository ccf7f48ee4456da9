import { DEFAULT_SETTINGS } from '../../../reflection/settings.ts';
import { flagOf, quoted, slug, type ExportFormat } from '../../runs/export.ts';
import {
  describeWeights,
  itemCount,
  modelName,
  percent,
  pValueText,
  range,
  seconds,
  signedPoints,
} from '../../runs/labels.ts';
import { titleOf, type ItemSource } from '../../runs/run.ts';
import type { FileOptions } from '../../runs/uploads.ts';
import { RESAMPLES } from '../../statistics.ts';
import { TASKS } from '../../tasks/index.ts';
import { findScorer } from '../../tasks/scorers/index.ts';
import { gridOfArms } from '../arms.ts';
import { calibrationsUsed, type Experiment, type ItemResult } from '../experiment.ts';
import type { ArmSummary, CauseGain, Summary } from '../summary.ts';

export type ExperimentExport = ExportFormat<Experiment, ItemResult, Summary>;

/** The slug is numbered, because two labels can give the same one. */
export function armSlug(arm: ArmSummary, { arms }: Summary): string {
  return `${arms.indexOf(arm) + 1}-${slug(arm.label)}`;
}

const COLUMNS: Record<string, (arm: ArmSummary) => string | number | null> = {
  Arm: (arm) => arm.label,
  Items: (arm) => arm.n,
  'Score (95%)': ({ accuracy, interval }) => `${percent(accuracy)} (${range(interval, percent)})`,
  'Gain (95%)': ({ comparison: gain }) =>
    gain && `${signedPoints(gain.difference)} (${range(gain.interval, signedPoints)})`,
  p: ({ comparison }) => comparison && pValueText(comparison.pValue),
  Fixes: (arm) => arm.comparison?.fixes ?? null,
  Breaks: (arm) => arm.comparison?.breaks ?? null,
  Reflected: (arm) => percent(arm.activation),
  Cost: (arm) => `${arm.cost.toFixed(2)}×`,
  Time: (arm) => seconds(arm.latencyMs),
  Cached: (arm) => percent(arm.cacheSaved),
};

/** The results table as text: the headings, then one row for each arm. */
export function summaryRows({ arms }: Summary): string[][] {
  return [
    Object.keys(COLUMNS),
    ...arms.map((arm) => Object.values(COLUMNS).map((cell) => String(cell(arm) ?? ''))),
  ];
}

/** Notes to print beneath the results table. */
export function summaryNotes({ arms, gate, graded }: Summary): string[] {
  const notes = arms.flatMap((arm) => notesOn(arm, graded).map((note) => `${arm.label}: ${note}`));
  if (gate.auroc === null) return notes;
  const auroc = gate.auroc.toFixed(2);
  return [
    `The gate's AUROC for spotting wrong drafts is ${auroc}; a coin toss gets 0.50.`,
    ...notes,
  ];
}

function notesOn(arm: ArmSummary, graded: boolean): string[] {
  const { byCause, consulted, cutOff, faults, n } = arm;
  const { signal = 'doubt' } = arm.settings;
  const [up, down] = graded ? ['better', 'worse'] : ['fixed', 'broken'];
  const from = (cause: string, { gain, fired, fixes, breaks }: CauseGain): string[] =>
    fired > 0
      ? [
          `${signedPoints(gain)} points from ${cause} (${itemCount(fired)}, ${fixes} ${up}, ${breaks} ${down})`,
        ]
      : [];
  const causes = byCause
    ? [
        ...from('failed checks', byCause.check),
        ...from(signal === 'doubt' ? signal : `the ${signal} gate`, byCause.doubt),
      ]
    : [];
  return [
    ...(causes.length > 0 ? [`${causes.join('; ')}.`] : []),
    ...(consulted > 0 ? [`the critic ran on ${percent(consulted)} of items.`] : []),
    ...(cutOff > 0 ? [`${cutOff} of ${n} answers ran out of tokens.`] : []),
    ...(faults > 0 ? [`${faults} of ${n} items do not fit the context window.`] : []),
  ];
}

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
    ...describeGate(experiment, results),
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

function describeGate(experiment: Experiment, results: ItemResult[]): [string, string][] {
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

/** The command that plans the same experiment, for a POSIX shell. */
export function repeatCommand(
  experiment: Experiment,
  results: ItemResult[],
  upload?: FileOptions | null,
): string {
  const { arms, models, critic } = experiment;
  const source: ItemSource = upload ? { kind: 'file', name: upload.file } : experiment.source;
  const ran = results.flatMap((result) => [result.generator, result.critic ?? result.generator]);
  const precisions = [...new Set(ran.map(({ precision }) => precision))];
  const options = {
    ...(source.kind === 'task'
      ? { task: source.task, level: source.level }
      : { file: source.name, scorer: experiment.scorer }),
    limit: experiment.items.length,
    model: models.map(modelName),
    critic: critic && modelName(critic),
    precision: precisions.length === 1 ? precisions : models[0].precision,
    strategy: arms.map(({ strategy }) => strategy),
    ...Object.fromEntries(
      Object.entries(gridOfArms(arms))
        .filter(needsOption)
        .map(([name, values]) => [flagOf(name), values]),
    ),
    calibration: calibrationsUsed(experiment, results).map(() => 'calibration.json'),
    'max-tokens': experiment.maxTokens,
    seed: experiment.seed,
  };
  const words = Object.entries(options).flatMap(([name, given]) => {
    const values = new Set([given].flat().filter((value) => value !== null && value !== undefined));
    return values.size > 0 ? [`--${name}`, quoted([...values].join(','))] : [];
  });
  const shelf = new Set(experiment.references?.map(({ name }) => name.split('/')[0]));
  for (const name of shelf) words.push('--reference', quoted(name));
  return ['second-thought run', ...words, ...(upload?.words ?? [])].join(' ');
}

/** The default gate signal and budget unit need no option. */
function needsOption([name, values]: [string, unknown[]]): boolean {
  if (name !== 'signal' && name !== 'budgetOf') return true;
  return values.some((value) => value !== DEFAULT_SETTINGS[name]);
}
