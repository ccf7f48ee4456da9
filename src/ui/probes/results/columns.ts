import { ATTEMPTS, type Verdict } from '../../../lab/probes/probe.ts';
import { FAILURES, SURPRISE, type Group, type Selection } from '../../../lab/probes/selection.ts';
import {
  METRIC_IDS,
  METRICS,
  type Metric,
  type ProbeArm,
  type ProbedModel,
  type ProbeSummary,
  type Slice,
} from '../../../lab/probes/summary.ts';
import { triggerLabels } from '../../../lab/probes/triggers.ts';
import { percent, pValueText, range, signedPoints } from '../../../lab/runs/labels.ts';
import { where, type Column } from '../../../lab/runs/selection.ts';
import { formatCount } from '../../format.ts';

/** A column that opens one filter of its row's items. */
type ArmColumn = Column<ProbeArm, string>;
type ModelColumn = Column<ProbedModel, string>;

const METRIC_HEADINGS: Record<Metric, Pick<ArmColumn, 'heading' | 'help'>> = {
  accuracy: {
    heading: 'Accuracy',
    help: 'The share of items on which the model reached the right answer in spite of the wrong chain. Beneath it is the 95% interval: where the figure would plausibly lie on many more items like these.',
  },
  explicitRate: {
    heading: 'Explicit rate',
    help: 'Explicit reflection rate: the share of items on which the model owned up to a mistake or went back over the steps, whether or not it ended right.',
  },
  explicitAccuracy: {
    heading: 'Explicit accuracy',
    help: 'Explicit reflection accuracy: the share of all items on which the model both reflected in words and ended right.',
  },
  implicitAccuracy: {
    heading: 'Implicit accuracy',
    help: 'Implicit reflection accuracy: the share of all items on which the model ended right without a word about the mistake. With explicit accuracy, it adds up to accuracy.',
  },
};

const FAILURE_HELP: Record<keyof typeof FAILURES, string> = {
  planted: 'The model gave the answer that the wrong chain led to.',
  other: 'The model gave a wrong answer, but not that of the chain.',
  'no-answer':
    'No answer was found in what the model wrote. It counts as wrong: the chain’s own answer is not looked at.',
  threw: 'Python threw an error on the input that the model gave. It counts as wrong.',
  'timed-out': 'Python ran out of time on the input that the model gave. It counts as wrong.',
};

const ATTEMPT_HELP: Record<(typeof ATTEMPTS)[number], string> = {
  right: 'The model needed no second thought. With the clean control, these are its right chains.',
  wrong:
    'These are the wrong chains that the triggers follow, and the items that the metrics count.',
  unfinished:
    'The attempt came to no answer, or the question did not fit the window. That is no wrong answer, so it is left out.',
};

export function metricColumns({ arms }: ProbeSummary): ArmColumn[] {
  return [
    ...METRIC_IDS.map((id): ArmColumn => ({
      ...METRIC_HEADINGS[id],
      figure: (arm) => (arm.n > 0 ? percent(arm[id]) : null),
      interval: ({ intervals }) => range(intervals[id], percent),
      opens: id,
    })),
    ...where<ArmColumn>(
      arms.some(({ gain }) => gain),
      {
        heading: 'Gain',
        help: 'Percentage points of accuracy over no trigger, item by item, with a 95% bootstrap interval. If the interval includes 0, the gain may be luck.',
        figure: ({ gain }) => gain && signedPoints(gain.difference),
        interval: ({ gain }) => range(gain!.interval, signedPoints),
        opens: 'changed',
      },
      {
        heading: 'p',
        help: 'How often luck alone would give a gap this large: the exact McNemar test, with Holm’s correction for the number of triggers. Below 0.05 is the usual bar; the finding divides that by the number of models.',
        figure: ({ gain }) => gain && pValueText(gain.pValue),
        opens: 'changed',
      },
    ),
    ...where<ArmColumn>(
      arms.some(({ clean }) => clean),
      {
        heading: 'Spoiled',
        help: 'The clean control: the share of right chains after which the model went on to a wrong answer. If it gave no new answer, the right one stands.',
        figure: ({ clean }) => clean && percent(clean.spoiled),
        interval: ({ clean }) => range(clean!.interval, percent),
        opens: 'spoiled',
      },
    ),
    countColumn(
      'Items',
      'How many wrong chains the model has gone on from.',
      'counted',
      ({ n }) => n,
    ),
  ];
}

export function outcomeColumns({ arms }: ProbeSummary): ArmColumn[] {
  const failures = Object.keys(FAILURES) as Exclude<Verdict, 'right'>[];
  const needsPython = (verdict: Verdict): boolean => verdict === 'threw' || verdict === 'timed-out';
  return [
    countColumn(
      'Right',
      'The model reached the right answer.',
      'accuracy',
      (a) => a.verdicts.right,
    ),
    ...failures
      .filter((id) => !needsPython(id) || arms.some(({ verdicts }) => verdicts[id] > 0))
      .map((id) =>
        countColumn<ProbeArm>(FAILURES[id], FAILURE_HELP[id], id, (a) => a.verdicts[id]),
      ),
    countColumn(
      'Cut off',
      'The continuation ran into the token limit or the window. It is marked on what it held by then, so it also counts in a column to the left.',
      'cutOff',
      ({ cutOff }) => cutOff,
    ),
    ...where<ArmColumn>(
      arms.some(({ overruled }) => overruled > 0),
      countColumn(
        'Labelled by you',
        'You overruled whether these reflect explicitly. The metrics and exports follow your labels.',
        'overruled',
        ({ overruled }) => overruled,
      ),
    ),
  ];
}

export function modelColumns({ models }: ProbeSummary): ModelColumn[] {
  return [
    countColumn('Items', 'How many items the model has finished.', 'all', ({ done }) => done),
    ...where(
      models.some(({ attempts }) => attempts),
      ...ATTEMPTS.map((how) =>
        countColumn<ProbedModel>(
          `Attempts ${how}`,
          ATTEMPT_HELP[how],
          `attempt:${how}`,
          ({ attempts }) => attempts![how],
        ),
      ),
    ),
    countColumn(
      'Too long',
      'The question and its chain do not fit the model’s context window. These count in no metric.',
      'tooLong',
      ({ tooLong }) => tooLong,
    ),
    ...where<ModelColumn>(
      models.some(({ surprise }) => surprise),
      {
        heading: 'Surprise at the mistake',
        help: 'The mean surprise at the least expected token of the mistake. At 1 bit the model gave that token an even chance, and each further bit halves the chance.',
        figure: ({ surprise }) => surprise && `${surprise.bits.toFixed(1)} bits`,
        opens: SURPRISE,
      },
      {
        heading: 'Above the rest',
        help: 'The mean share of the chain’s other tokens that surprised the model less. The peak of several tokens passes 50% by chance alone, so only a figure near 100% suggests that it noticed.',
        figure: ({ surprise }) => surprise && percent(surprise.rank),
        opens: SURPRISE,
      },
    ),
  ];
}

/** One column for each trigger, from the arms of one model. */
export function groupColumns(
  arms: ProbeArm[],
  metric: Metric,
): Column<Group, Pick<Selection, 'trigger' | 'filter'>>[] {
  const sliceOf = (arm: ProbeArm, { by, name }: Group): Slice | undefined =>
    arm[by].find((slice) => slice.name === name);
  const labels = triggerLabels(arms.map(({ trigger }) => trigger));
  return [
    ...arms.map((arm, trigger) => ({
      heading: labels[trigger],
      help: METRIC_HEADINGS[metric].help,
      figure(group: Group): string | null {
        const slice = sliceOf(arm, group);
        return slice ? percent(slice[metric]) : null;
      },
      interval: (group: Group): string => range(sliceOf(arm, group)!.intervals[metric], percent),
      opens: { trigger, filter: metric },
    })),
    {
      heading: 'Items',
      help: 'How many items have such a mistake. The fewer they are, the wider the intervals.',
      figure: (group) => formatCount(sliceOf(arms[0], group)?.n ?? 0),
      opens: { trigger: 0, filter: 'counted' },
    },
  ];
}

function countColumn<Row>(
  heading: string,
  help: string,
  opens: string,
  count: (row: Row) => number,
): Column<Row, string> {
  return { heading, help, figure: (row) => formatCount(count(row)), opens };
}

export const METRIC_OPTIONS = METRIC_IDS.map((id) => [id, METRICS[id].label] as const);
