import { metricOrder, type Selection } from '../../../lab/experiments/selection.ts';
import type { ArmSummary, Summary } from '../../../lab/experiments/summary.ts';
import { percent, pValueText, range, seconds, signedPoints } from '../../../lab/runs/labels.ts';
import { where, type Column } from '../../../lab/runs/selection.ts';
import { formatCount } from '../../format.ts';

type ArmColumn = Column<ArmSummary, Omit<Selection, 'arm'>>;

/** The measures that apply to this experiment, in the order of the table. */
export function columnsOf({ arms, graded }: Summary): ArmColumn[] {
  const metrics = new Set(arms.flatMap((arm) => Object.keys(arm.metrics)));
  const hasRivals = arms.some(({ comparison }) => comparison);
  return [
    {
      heading: graded ? 'Score' : 'Accuracy',
      help: `${graded ? 'The mean score' : 'The share of right answers'}. Beneath it is the 95% interval: where the figure would plausibly lie on many more questions like these.`,
      figure: ({ accuracy }) => percent(accuracy),
      interval: ({ interval }) => range(interval, percent),
      opens: graded ? { order: 'score' } : { filter: 'right' },
    },
    ...where<ArmColumn>(
      !graded && arms.some(({ meanScore, accuracy }) => meanScore > accuracy + 1e-9),
      {
        heading: 'Part credit',
        help: 'The mean score when an answer that is partly right earns part of a mark.',
        figure: ({ meanScore }) => percent(meanScore),
        opens: { order: 'score' },
      },
    ),
    ...[...metrics].map((name) => ({
      heading: name,
      help: `The mean ${name} of the answers: a further measure, which the verdict does not use.`,
      figure: (arm: ArmSummary) => percent(arm.metrics[name] ?? 0),
      opens: { order: metricOrder(name) },
    })),
    ...where<ArmColumn>(
      hasRivals,
      {
        heading: 'Gain',
        help: 'Percentage points over the same model’s plain draft, item by item, with a 95% bootstrap interval. If the interval includes 0, the gain may be luck.',
        figure: ({ comparison }) => comparison && signedPoints(comparison.difference),
        interval: ({ comparison }) => range(comparison!.interval, signedPoints),
        opens: { filter: 'changed' },
      },
      {
        heading: 'p',
        help: `How often luck alone would give a gap this large (${graded ? 'a sign-flip test' : 'the exact McNemar test of fixes against breaks'}). Below 0.05 is the usual bar; the verdict raises that bar when there are several arms.`,
        figure: ({ comparison }) => comparison && pValueText(comparison.pValue),
        opens: { filter: 'changed' },
      },
    ),
    ...where<ArmColumn>(
      hasRivals && !graded,
      {
        heading: 'Fixes',
        help: 'Items that the draft got wrong and this arm got right.',
        figure: ({ comparison }) => comparison && formatCount(comparison.fixes!),
        opens: { filter: 'fixes' },
      },
      {
        heading: 'Breaks',
        help: 'Items that the draft got right and this arm got wrong.',
        figure: ({ comparison }) => comparison && formatCount(comparison.breaks!),
        opens: { filter: 'breaks' },
      },
    ),
    ...where<ArmColumn>(
      arms.some(({ byCause }) => byCause?.check.fired && byCause.doubt.fired),
      {
        heading: 'By checks',
        help: 'The part of the gain that came from drafts in which code found a fault.',
        figure: ({ byCause }) => byCause && signedPoints(byCause.check.gain),
        opens: { filter: 'check' },
      },
      {
        heading: 'By score',
        help: 'The part of the gain that came from drafts whose score was above the threshold: their doubt, or a control gate’s length or chance.',
        figure: ({ byCause }) => byCause && signedPoints(byCause.doubt.gain),
        opens: { filter: 'doubt' },
      },
    ),
    {
      heading: 'Reflected',
      help: 'Activation: the share of items with any thinking, review or new version beside the draft.',
      figure: ({ activation }) => percent(activation),
      opens: { filter: 'reflected' },
    },
    ...where<ArmColumn>(
      arms.some(({ consulted }) => consulted > 0),
      {
        heading: 'Critic ran',
        help: 'The share of items on which the separate critic model ran.',
        figure: ({ consulted }) => percent(consulted),
        opens: { filter: 'consulted' },
      },
    ),
    {
      heading: 'Cost',
      help: 'Compute against the same model’s plain draft: tokens computed, times the size of the model that computed them. Each arm is charged as if it ran alone.',
      figure: ({ cost }) => `${cost.toFixed(2)}×`,
      opens: { order: 'cost' },
    },
    {
      heading: 'Time',
      help: 'The engine’s mean time for one item. Items run side by side and share that time, so one question in chat takes longer.',
      figure: ({ latencyMs }) => seconds(latencyMs),
      opens: { order: 'time' },
    },
    {
      heading: 'Cached',
      help: 'The share of tokens that cost nothing, because an earlier step of the same item had computed them.',
      figure: ({ cacheSaved }) => percent(cacheSaved),
      opens: { order: 'cache' },
    },
    ...where<ArmColumn>(
      arms.some(({ cutOff }) => cutOff > 0),
      {
        heading: 'Cut off',
        help: 'Answers that ran out of tokens. If there are many, raise the token limit: a strategy may be gaining only by getting more room.',
        figure: ({ cutOff }) => formatCount(cutOff),
        opens: { filter: 'cutOff' },
      },
    ),
    ...where<ArmColumn>(
      arms.some(({ faults }) => faults > 0),
      {
        heading: 'Too long',
        help: 'Questions that do not fit the model’s context window. They earn no credit.',
        figure: ({ faults }) => formatCount(faults),
        opens: { filter: 'faults' },
      },
    ),
    {
      heading: 'Items',
      help: 'How many items have finished. All arms of a model answer the same ones.',
      figure: ({ n }) => formatCount(n),
      opens: {},
    },
  ];
}
