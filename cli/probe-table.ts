import { plural } from '../src/lab/tasks/files/table.ts';
import { titleOf } from '../src/lab/experiments/experiment.ts';
import { modelLabels, percent, pValueText, signedPoints } from '../src/lab/experiments/labels.ts';
import { markerOf } from '../src/lab/probes/scoring.ts';
import type { Probe } from '../src/lab/probes/probe.ts';
import { VERDICTS, type Verdict } from '../src/lab/probes/protocols.ts';
import {
  METRIC_IDS,
  type Metric,
  type Metrics,
  type ProbeArm,
  type ProbedModel,
  type ProbeSummary,
} from '../src/lab/probes/summary.ts';
import { triggerLabel } from '../src/lab/probes/triggers.ts';
import type { Interval } from '../src/lab/statistics.ts';
import { aligned, printBlocks } from './summary-table.ts';

type Columns = Record<string, (arm: ProbeArm) => string | number | null>;

const MOST_LABEL_CHARACTERS = 32;

const HEADINGS: Record<Metric, string> = {
  accuracy: 'Accuracy',
  explicitRate: 'Explicit rate',
  explicitAccuracy: 'Explicit accuracy',
  implicitAccuracy: 'Implicit accuracy',
};

const ENDINGS: Record<Verdict, string> = {
  right: 'Right',
  planted: 'Planted answer',
  other: 'Other answer',
  'no-answer': 'No answer',
  threw: 'Python threw',
  'timed-out': 'Python timed out',
};

const FIGURES: Columns = {
  Items: ({ n }) => n,
  ...Object.fromEntries(METRIC_IDS.map((id) => [HEADINGS[id], (arm: Metrics) => metric(arm, id)])),
};

const EFFECTS: Columns = {
  'Gain over no trigger': ({ gain }) =>
    gain && ranged(gain.difference, gain.interval, signedPoints),
  p: ({ gain }) => gain && pValueText(gain.pValue),
  'Right chains': ({ clean }) => clean && clean.n,
  Spoiled: ({ clean }) => clean && ranged(clean.spoiled, clean.interval, percent),
};

const OUTCOMES: Columns = {
  ...Object.fromEntries(
    VERDICTS.map((id) => [ENDINGS[id], ({ verdicts }: ProbeArm) => verdicts[id] || null]),
  ),
  'Out of tokens': ({ cutOff }) => cutOff || null,
};

/** For each model: the four metrics, the effects of each trigger, the breakdowns and the outcomes. */
export function printProbe(probe: Probe, summary: ProbeSummary): void {
  const reflection = probe.reflection === 'self' ? 'self-reflection' : 'situational reflection';
  const which = summary.wrongForAll ? ', on what every model got wrong' : '';
  const labels = modelLabels(probe.models);
  printBlocks([
    [
      `${titleOf(probe)}: ${reflection}${which}, ${probe.mode} mode. Brackets hold 95% intervals.`,
      `Scored by ${markerOf(probe).scoring}.`,
    ],
    ...summary.models.flatMap((model, at) => {
      const arms = summary.arms.filter(({ modelIndex }) => modelIndex === at);
      const about = [
        `${labels[at]}: ${model.done} of ${plural(probe.items.length, 'item')} done.`,
        ...notesOn(model),
      ];
      return [
        about,
        arms.some(({ n }) => n > 0) ? byTrigger(arms, FIGURES) : [],
        byTrigger(arms, EFFECTS),
        breakdown(arms, 'byKind', 'Accuracy by kind'),
        breakdown(arms, 'byPlace', 'Accuracy by place'),
        byTrigger(arms, OUTCOMES, '0'),
      ];
    }),
  ]);
}

function notesOn({ tooLong, attempts, surprise, info }: ProbedModel): string[] {
  return [
    attempts &&
      `Its own attempts: ${attempts.wrong} wrong, ${attempts.right} right, ${attempts.unfinished} unfinished.`,
    tooLong > 0 &&
      `Left out: ${plural(tooLong, 'chain')} too long for its window of ${info?.contextLength} tokens.`,
    surprise &&
      `On average the mistake surprised it by ${surprise.bits.toFixed(1)} bits, more than ${percent(surprise.rank)} of the chain's other tokens (${plural(surprise.n, 'chain')}).`,
  ].filter((note) => typeof note === 'string');
}

/** A column with nothing in it is left out. */
function byTrigger(arms: ProbeArm[], columns: Columns, blank = ''): string[] {
  const shown = Object.entries(columns).filter(([, cell]) =>
    arms.some((arm) => cell(arm) !== null),
  );
  if (shown.length === 0) return [];
  return aligned([
    ['Trigger', ...shown.map(([heading]) => heading)],
    ...arms.map((arm) => [labelOf(arm), ...shown.map(([, cell]) => String(cell(arm) ?? blank))]),
  ]);
}

/** Every arm of a model has the same items, and so the same slices. */
function breakdown(arms: ProbeArm[], by: 'byKind' | 'byPlace', title: string): string[] {
  return aligned([
    [title, 'Items', ...arms.map(labelOf)],
    ...arms[0][by].map(({ name, n }, at) => [
      oneLine(name),
      String(n),
      ...arms.map((arm) => metric(arm[by][at], 'accuracy')),
    ]),
  ]);
}

function metric(metrics: Metrics, id: Metric): string {
  return ranged(metrics[id], metrics.intervals[id], percent);
}

function ranged(value: number, { low, high }: Interval, format: (value: number) => string): string {
  return `${format(value)} (${format(low)} to ${format(high)})`.replace(/%(?= to|\))/g, '');
}

function labelOf({ trigger }: ProbeArm): string {
  return triggerLabel(oneLine(trigger));
}

function oneLine(text: string): string {
  const line = text.replaceAll('\n', '\\n').replaceAll('\t', '\\t');
  return line.length > MOST_LABEL_CHARACTERS ? `${line.slice(0, MOST_LABEL_CHARACTERS)}…` : line;
}
