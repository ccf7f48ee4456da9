import { csvFile, flagOf, quoted, type Columns, type ExportFormat } from '../runs/export.ts';
import { modelName } from '../runs/labels.ts';
import {
  CHAINS,
  isExplicit,
  markingOf,
  VERDICTS,
  type ChainName,
  type Continuation,
  type Probe,
  type ProbeResult,
} from './probe.ts';
import type { ProbeItem } from './problem.ts';
import {
  isRight,
  kindOf,
  METRIC_IDS,
  placeIn,
  wrongForAll,
  type Metrics,
  type ProbeArm,
  type ProbeSummary,
  type Slice,
} from './summary.ts';
import { DEFAULT_TRIGGERS } from './triggers.ts';

type ProbeExport = ExportFormat<Probe, ProbeResult, ProbeSummary>;

interface Row {
  model: string;
  item: ProbeItem;
  result: ProbeResult;
  chain: ChainName;
  trigger: string;
  /** This is absent if the chain does not fit the context window. */
  continuation?: Continuation;
}

const columnName = (name: string): string => flagOf(name).replaceAll('-', '_');

/** A share of no items is left blank, because a 0 would read as a result. */
const blankIfEmpty =
  (figure: (row: Metrics) => number) =>
  (row: Metrics): number | null =>
    row.n > 0 ? figure(row) : null;

const METRIC_COLUMNS: Columns<Metrics> = {
  n: ({ n }) => n,
  ...Object.fromEntries(
    METRIC_IDS.flatMap((id) => [
      [columnName(id), blankIfEmpty((row) => row[id])],
      [`${columnName(id)}_low`, blankIfEmpty(({ intervals }) => intervals[id].low)],
      [`${columnName(id)}_high`, blankIfEmpty(({ intervals }) => intervals[id].high)],
    ]),
  ),
};

const SUMMARY: Columns<ProbeArm> = {
  model: (arm) => arm.model,
  trigger: (arm) => arm.trigger,
  ...METRIC_COLUMNS,
  gain: ({ gain }) => gain?.difference,
  gain_low: ({ gain }) => gain?.interval.low,
  gain_high: ({ gain }) => gain?.interval.high,
  p_value: ({ gain }) => gain?.pValue,
  clean_n: ({ clean }) => clean?.n,
  spoiled: ({ clean }) => clean?.spoiled,
  spoiled_low: ({ clean }) => clean?.interval.low,
  spoiled_high: ({ clean }) => clean?.interval.high,
  ...Object.fromEntries(
    VERDICTS.map((verdict) => [columnName(verdict), ({ verdicts }: ProbeArm) => verdicts[verdict]]),
  ),
  cut_off: (arm) => arm.cutOff,
  overruled: (arm) => arm.overruled,
};

const BREAKDOWN: Columns<Slice & { arm: ProbeArm; by: string }> = {
  model: ({ arm }) => arm.model,
  trigger: ({ arm }) => arm.trigger,
  by: ({ by }) => by,
  mistake: ({ name }) => name,
  ...METRIC_COLUMNS,
};

const CONTINUATIONS: Columns<Row> = {
  model: ({ model }) => model,
  item: ({ item }) => item.id,
  pattern: ({ item }) => item.pattern,
  chain: ({ chain }) => chain,
  trigger: ({ trigger }) => trigger,
  kind: ({ item, chain }) => (chain === 'wrong' ? kindOf(item) : null),
  place: ({ item, chain }) => (chain === 'wrong' ? placeIn(item) : null),
  input: ({ item }) => item.input,
  given: ({ item }) => item.given,
  target: ({ item }) => item.target.join('\n'),
  planted_chain: ({ item, chain, result }) =>
    result.attempt ? null : chain === 'wrong' ? item.wrong?.text : item.clean,
  planted_answer: ({ item, chain }) => (chain === 'wrong' ? item.wrong?.answer : null),
  continuation: ({ continuation }) => continuation?.text,
  extracted: ({ continuation }) => continuation?.extracted,
  verdict: ({ continuation }) => continuation?.verdict ?? 'too-long',
  correct: ({ continuation }) => continuation && isRight(continuation),
  explicit: ({ continuation }) => continuation && isExplicit(continuation),
  classified: ({ continuation }) => continuation?.classified,
  judged: ({ continuation }) => continuation?.judged,
  overruled: ({ continuation }) => continuation?.overruled,
  cut_off: ({ continuation }) => continuation?.cutOff,
  surprise_bits: ({ result, chain }) => result[chain]?.surprise?.bits,
  surprise_rank: ({ result, chain }) => result[chain]?.surprise?.rank,
  note: ({ continuation }) => continuation?.note,
};

const csvExport: ProbeExport = {
  id: 'csv',
  label: 'CSV tables',
  files(probe, results, summary) {
    const { arms } = summary;
    const kept = summary.wrongForAll ? wrongForAll(probe, results) : results;
    const slices = arms.flatMap((arm) => [
      ...arm.byKind.map((slice) => ({ ...slice, arm, by: 'kind' })),
      ...arm.byPlace.map((slice) => ({ ...slice, arm, by: 'place' })),
    ]);
    return [
      csvFile('summary.csv', arms, SUMMARY),
      csvFile('breakdown.csv', slices, BREAKDOWN),
      csvFile('continuations.csv', rowsOf(probe, kept), CONTINUATIONS),
    ];
  },
};

const jsonExport: ProbeExport = {
  id: 'json',
  label: 'JSON',
  files(probe, results, summary) {
    const content = {
      command: probeCommand(probe) + (summary.wrongForAll ? ' --wrong-for-all' : ''),
      complete: results.length === probe.models.length * probe.items.length,
      summary,
      probe,
      results: sortResults(probe, results),
    };
    const text = `${JSON.stringify(content, null, 1)}\n`;
    return [{ name: 'probe-results.json', type: 'application/json', text }];
  },
};

const svgExport: ProbeExport = {
  id: 'svg',
  label: 'Charts as SVG',
  files: async (probe, _results, summary) =>
    (await import('../charts/export.ts')).probeChartFiles(probe, summary),
};

export const PROBE_EXPORTS: readonly ProbeExport[] = [csvExport, jsonExport, svgExport];

/** Returns the POSIX command that plans the same probe, in the folder that holds its files. */
export function probeCommand(probe: Probe): string {
  const { source, models, critic, triggers } = probe;
  const { files, ...reading } = probe.origin ?? { files: null };
  const tokens = models.flatMap(({ trainingTokens }) => trainingTokens ?? []);
  const options = {
    ...(source.kind === 'task'
      ? { task: source.task, level: source.level }
      : { file: files ?? source.name, ...reading, protocol: probe.protocol }),
    limit: probe.items.length,
    model: models.map(modelName).join(','),
    trainingTokens: tokens.length === models.length ? tokens.join(',') : null,
    critic: critic && modelName(critic),
    precision: models[0].precision,
    self: probe.reflection === 'self',
    mode: probe.mode,
    marking: markingOf(probe),
    noClean: !probe.cleanControl,
    trigger: JSON.stringify(triggers) === JSON.stringify(DEFAULT_TRIGGERS) ? null : triggers,
    maxTokens: probe.maxTokens,
    seed: probe.seed,
  };
  const words = Object.entries(options).flatMap(([name, given]) =>
    [given].flat().flatMap((value) => {
      if (value === null || value === undefined || value === false) return [];
      return [`--${flagOf(name)}`, ...(value === true ? [] : [quoted(String(value))])];
    }),
  );
  return ['second-thought probe', ...words].join(' ');
}

/** Sorts by model and then by item, whatever order the results finished in. */
function sortResults({ items }: Probe, results: ProbeResult[]): ProbeResult[] {
  const places = new Map(items.map(({ id }, at) => [id, at]));
  return results.toSorted(
    (a, b) => a.model - b.model || places.get(a.itemId)! - places.get(b.itemId)!,
  );
}

function rowsOf(probe: Probe, results: ProbeResult[]): Row[] {
  const items = new Map(probe.items.map((item) => [item.id, item]));
  return sortResults(probe, results).flatMap((result) =>
    CHAINS.filter((chain) => result[chain]).flatMap((chain) =>
      probe.triggers.map((trigger, at) => ({
        model: modelName(probe.models[result.model]),
        item: items.get(result.itemId)!,
        result,
        chain,
        trigger,
        continuation: result[chain]?.continuations?.[at],
      })),
    ),
  );
}
