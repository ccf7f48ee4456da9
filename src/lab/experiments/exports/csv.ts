import Papa from 'papaparse';
import { attemptsOf, type ArmSummary, type Attempt } from '../summary.ts';
import type { ExportFile, ExportFormat } from './export.ts';

type Cell = string | number | boolean | null | undefined;
export type Columns<Row> = Record<string, (row: Row) => Cell>;

// A spreadsheet shows these as they are written, in any locale.
const PLAIN_INTEGER = /^(?:0|-?[1-9]\d{0,10})$/;
// Formulas, numbers, fractions and times begin with no letter; truth values and some dates do.
const WOULD_BE_READ =
  /^(?:\P{L}|(?:true|false)\s*$|(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}[\s.,/-]*\d)/iu;

const SUMMARY: Columns<ArmSummary> = {
  arm: (arm) => arm.label,
  model: (arm) => arm.model,
  strategy: (arm) => arm.strategy,
  rounds: ({ settings }) => settings.rounds,
  threshold: ({ settings }) => settings.threshold,
  budget: ({ settings }) => settings.budget,
  budget_of: ({ settings }) => settings.budgetOf,
  signal: ({ settings }) => settings.signal,
  samples: ({ settings }) => settings.samples,
  least_thinking: ({ settings }) => settings.leastThinking,
  most_thinking: ({ settings }) => settings.mostThinking,
  feedback: ({ settings }) => settings.feedback,
  n: (arm) => arm.n,
  accuracy: (arm) => arm.accuracy,
  accuracy_low: ({ interval }) => interval.low,
  accuracy_high: ({ interval }) => interval.high,
  mean_score: (arm) => arm.meanScore,
  gain: ({ comparison }) => comparison?.difference,
  gain_low: ({ comparison }) => comparison?.interval.low,
  gain_high: ({ comparison }) => comparison?.interval.high,
  p_value: ({ comparison }) => comparison?.pValue,
  fixes: (arm) => arm.fixes,
  breaks: (arm) => arm.breaks,
  gain_from_checks: ({ byCause }) => byCause?.check.gain,
  gain_from_doubt: ({ byCause }) => byCause?.doubt.gain,
  activation: (arm) => arm.activation,
  consulted: (arm) => arm.consulted,
  cost: (arm) => arm.cost,
  compute: (arm) => arm.compute,
  latency_ms: (arm) => arm.latencyMs,
  cache_saved: (arm) => arm.cacheSaved,
  cut_off: (arm) => arm.cutOff,
  faults: (arm) => arm.faults,
};

const ITEMS: Columns<Attempt & { arm: ArmSummary }> = {
  item: ({ item }) => item.id,
  pattern: ({ item }) => item.pattern,
  arm: ({ arm }) => arm.label,
  model: ({ arm }) => arm.model,
  strategy: ({ arm }) => arm.strategy,
  input: ({ item }) => item.input,
  target: ({ item }) => [item.target].flat().join('\n'),
  answer: ({ outcome }) => outcome.answer,
  extracted: ({ outcome }) => outcome.score.extracted,
  correct: ({ outcome }) => outcome.score.correct,
  score: ({ outcome }) => outcome.score.value,
  draft_score: ({ result }) => result.arms[0].score.value,
  gate_score: ({ result }) => result.gateScore,
  gate_cause: ({ outcome }) => outcome.gate?.cause,
  reflected: ({ outcome }) => outcome.reflected,
  consulted: ({ outcome }) => outcome.consulted,
  computed_tokens: ({ outcome }) => outcome.computedTokens,
  cached_tokens: ({ outcome }) => outcome.cachedTokens,
  compute: ({ outcome }) => outcome.compute,
  latency_ms: ({ outcome }) => outcome.latencyMs,
  cut_off: ({ outcome }) => outcome.cutOff,
  note: ({ outcome }) => outcome.fault ?? outcome.score.note,
};

export const csvExport: ExportFormat = {
  id: 'csv',
  label: 'CSV tables',
  files(experiment, results, { arms }) {
    const attempts = arms.flatMap((arm) =>
      attemptsOf(experiment, results, arm).map((attempt) => ({ ...attempt, arm })),
    );
    const metrics = [...new Set(arms.flatMap((arm) => Object.keys(arm.metrics)))];
    const withMetrics = <Row>(
      columns: Columns<Row>,
      read: (row: Row) => Record<string, number> | undefined,
    ): Columns<Row> => ({
      ...columns,
      ...Object.fromEntries(metrics.map((name) => [name, (row: Row) => read(row)?.[name]])),
    });
    return [
      csvFile(
        'summary.csv',
        arms,
        withMetrics(SUMMARY, (arm) => arm.metrics),
      ),
      csvFile(
        'items.csv',
        attempts,
        withMetrics(ITEMS, ({ outcome }) => outcome.score.metrics),
      ),
    ];
  },
};

export function csvFile<Row>(name: string, rows: Row[], columns: Columns<Row>): ExportFile {
  const readers = Object.values(columns);
  const table = [Object.keys(columns), ...rows.map((row) => readers.map((read) => read(row)))];
  const text = Papa.unparse(
    table.map((cells) => cells.map(protect)),
    { quotes: (cell: unknown) => typeof cell === 'string' },
  );
  // Without the byte order mark, Excel does not read UTF-8.
  return { name, type: 'text/csv', text: `\ufeff${text}\r\n` };
}

/** Text that a spreadsheet would run or rewrite gets one leading apostrophe. */
function protect(cell: Cell): Cell {
  if (typeof cell === 'boolean') return Number(cell);
  if (typeof cell !== 'string' || PLAIN_INTEGER.test(cell)) return cell;
  return WOULD_BE_READ.test(cell) ? `'${cell}` : cell;
}
