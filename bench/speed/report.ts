import { basename } from 'node:path';
import { printBlocks } from '../../cli/terminal.ts';
import {
  agreementOf,
  figure,
  rangeOf,
  withRange,
} from '../../src/lab/experiments/speed/measure.ts';
import { aligned } from '../../src/lab/runs/labels.ts';
import type { FileResult } from './gguf-rows.ts';
import type { OwnResult, ReportRow } from './own-rows.ts';
import { GGUF_ROWS, MAX_OVERHEAD_BYTES, THREADS } from './plan.ts';

export interface Report extends Partial<Omit<OwnResult, 'rows'>> {
  /** Where a row ran on several models, the lowest. */
  ratios: Record<string, number>;
  rows: ReportRow[];
  files: FileResult[];
  /** What was not measured, and why. */
  skipped: string[];
  machine: string;
  seconds: number;
}

// A spinning thread takes a whole core. Collecting garbage takes a little, now and then.
const MAX_IDLE_CORES = 0.1;

export function ratiosOf(rows: ReportRow[]): Report['ratios'] {
  const ratios: Report['ratios'] = {};
  for (const { name, ratio, target } of rows) {
    if (target !== null) ratios[name] = Math.min(ratios[name] ?? Infinity, ratio.median);
  }
  return ratios;
}

/** What makes a figure worthless. A missed target does not. */
export function faultsOf({ rows, files }: Report): string[] {
  const differing = rows.filter(({ agrees, mustAgree }) => mustAgree && !agrees);
  const spinning = files
    .flatMap(({ runtimes }) => runtimes)
    .filter(({ idleCores }) => (idleCores ?? 0) > MAX_IDLE_CORES);
  return [
    ...differing.map(({ name }) => `In ${name}, the two sides wrote different tokens.`),
    ...spinning.map(({ label }) => `While it waited, ${label} kept a core busy.`),
  ];
}

export function printReport(report: Report): void {
  const { rows, files, model, processor, machine, browser, skipped, seconds } = report;
  printBlocks([
    [`${machine}; ${browser}`],
    aligned([
      ['', 'Model', 'Ratio', 'Range', 'Target', '', 'Ours', 'Baseline', 'Unit', 'Rounds'],
      ...rows.map(cellsOf),
    ]),
    ...files.map(describeFile),
    model ? [`${model.id} at ${model.precision}, ${processor}:`] : [],
    rows
      .filter(({ name }) => !(name in GGUF_ROWS))
      .map((row) => `${row.name}: ${row.description}; ${agreementOf(row)}.`),
    skipped,
    [
      "A ratio is the median, over the rounds, of the baseline's time over ours.",
      `The run took ${seconds} s.`,
    ],
  ]);
}

function cellsOf({
  name,
  model,
  ratio,
  target,
  ours,
  baseline,
  unit,
  rounds,
}: ReportRow): string[] {
  return [
    name,
    basename(model),
    figure(ratio.median),
    rangeOf(ratio),
    ...(target === null ? ['', ''] : [String(target), ratio.median >= target ? 'met' : 'missed']),
    withRange(ours),
    withRange(baseline),
    unit,
    String(rounds.length),
  ];
}

function describeFile({ model, fileBytes, limitBytes, runtimes }: FileResult): string[] {
  if (runtimes.length === 0) return [];
  const megabytes = (bytes: number): string => `${Math.round(bytes / 1e6)} MB`;
  const cells = runtimes.map(({ name, label, prefill, decode, peakBytes, idleCores }) => {
    const hasLimit = name === 'chromium' || name === 'node';
    return [
      label,
      withRange(prefill),
      withRange(decode),
      idleCores?.toFixed(2) ?? 'unknown',
      peakBytes === null ? 'unknown' : megabytes(peakBytes),
      hasLimit && peakBytes !== null ? (peakBytes <= limitBytes ? 'met' : 'missed') : '',
    ];
  });
  return [
    `${model}, ${megabytes(fileBytes)}, on ${THREADS} threads, with a prompt of ${runtimes[0].promptTokens} tokens:`,
    ...aligned([['Tokens a second', 'Read', 'Written', 'Idle cores', 'Peak memory', ''], ...cells]),
    `Our limit is ${megabytes(limitBytes)}: the file, the cache in use and ${megabytes(MAX_OVERHEAD_BYTES)}.`,
  ];
}
