import type { CauseGain } from '../causes.ts';
import { itemCount, percent, pValueText, seconds, signedPoints } from '../labels.ts';
import type { ArmSummary, Summary } from '../summary.ts';

const COLUMNS: Record<string, (arm: ArmSummary) => string | number | null> = {
  Arm: (arm) => arm.label,
  Items: (arm) => arm.n,
  'Score (95%)': ({ accuracy, interval }) =>
    `${percent(accuracy)} (${percent(interval.low)} to ${percent(interval.high)})`,
  'Gain (95%)': ({ comparison: gain }) =>
    gain &&
    `${signedPoints(gain.difference)} (${signedPoints(gain.interval.low)} to ${signedPoints(gain.interval.high)})`,
  p: ({ comparison }) => comparison && pValueText(comparison.pValue),
  Fixes: (arm) => arm.comparison?.fixes ?? null,
  Breaks: (arm) => arm.comparison?.breaks ?? null,
  Reflected: (arm) => percent(arm.activation),
  Cost: (arm) => `${arm.cost.toFixed(2)}×`,
  Time: (arm) => seconds(arm.latencyMs),
  Cached: (arm) => percent(arm.cacheSaved),
};

/** The headings, then one row for each arm, as a person reads them. */
export function summaryRows({ arms }: Summary): string[][] {
  return [
    Object.keys(COLUMNS),
    ...arms.map((arm) => Object.values(COLUMNS).map((cell) => String(cell(arm) ?? ''))),
  ];
}

/** What a reader should know beside the table. */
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
