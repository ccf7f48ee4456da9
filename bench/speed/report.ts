import { aligned, printBlocks } from '../../cli/summary-table.ts';
import type { Measurement } from '../../src/lab/speed/measure.ts';
import { agreementOf, figure, rangeOf, withRange } from '../../src/lab/speed/wording.ts';
import type { ModelInfo } from '../../src/engine/model.ts';

interface ReportRow extends Measurement {
  target: number;
  idleCores: number;
}

export interface Report {
  ratios: Record<string, number>;
  rows: ReportRow[];
  model: ModelInfo;
  processor: string;
  machine: string;
  browser: string;
  seconds: number;
}

// A spinning thread takes a whole core, and collecting garbage a part of one.
const MOST_IDLE_CORES = 0.6;

/** What makes a row's figure worthless. A missed target does not. */
export function faultsOf({ name, agrees, mustAgree, idleCores }: ReportRow): string[] {
  return [
    ...(mustAgree && !agrees ? [`In ${name}, the two sides wrote different tokens.`] : []),
    ...(idleCores > MOST_IDLE_CORES
      ? [`After ${name}, idle runtimes kept ${idleCores.toFixed(1)} cores busy.`]
      : []),
  ];
}

export function printReport({ rows, model, processor, machine, browser, seconds }: Report): void {
  const idle = Math.max(...rows.map(({ idleCores }) => idleCores));
  printBlocks([
    [`${model.id} at ${model.precision}, ${processor}`, `${machine}; ${browser}`],
    aligned([
      ['', 'Ratio', 'Range', 'Target', '', 'Ours', 'Baseline', 'Unit', 'Rounds'],
      ...rows.map(({ name, ratio, target, ours, baseline, unit, rounds }) => [
        name,
        figure(ratio.median),
        rangeOf(ratio),
        String(target),
        ratio.median >= target ? 'met' : 'missed',
        withRange(ours),
        withRange(baseline),
        unit,
        String(rounds.length),
      ]),
    ]),
    rows.map((row) => `${row.name}: ${row.description}; ${agreementOf(row)}.`),
    [
      "A ratio is the median, over the rounds, of the baseline's time over ours.",
      `Idle runtimes used at most ${idle.toFixed(2)} of a core. The run took ${seconds} s.`,
    ],
  ]);
}
