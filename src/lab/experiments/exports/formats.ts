import { sha256Hex } from '../../../engine/checksum.ts';
import { csvFile, slug, type Columns } from '../../runs/export.ts';
import { titleOf } from '../../runs/run.ts';
import { attemptsOf, creditOf, type Attempt, type Experiment } from '../experiment.ts';
import type { ArmSummary } from '../summary.ts';
import { armSlug, repeatCommand, type ExperimentExport } from './describe.ts';
import { reportExport } from './report.ts';

const SUMMARY_COLUMNS: Columns<ArmSummary> = {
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

const ITEM_COLUMNS: Columns<Attempt & { arm: ArmSummary }> = {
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

/** Says where `gate_score` rests on a lower bound of entropy. */
const SERVER_COLUMNS: typeof ITEM_COLUMNS = {
  entropy: ({ result }) => result.generator.server?.entropy ?? 'exact',
};

export const csvExport: ExperimentExport = {
  id: 'csv',
  label: 'CSV tables',
  files(experiment, results, { arms }) {
    const attempts = arms.flatMap((arm) =>
      attemptsOf(experiment, results, arm).map((attempt) => ({ ...attempt, arm })),
    );
    const metrics = [...new Set(arms.flatMap((arm) => Object.keys(arm.metrics)))];
    const hasServer = results.some(({ generator }) => generator.server);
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
        withMetrics(SUMMARY_COLUMNS, (arm) => arm.metrics),
      ),
      csvFile(
        'items.csv',
        attempts,
        withMetrics(
          { ...ITEM_COLUMNS, ...(hasServer && SERVER_COLUMNS) },
          ({ outcome }) => outcome.score.metrics,
        ),
      ),
    ];
  },
};

export const jsonExport: ExperimentExport = {
  id: 'json',
  label: 'JSON',
  files(experiment, results, summary) {
    const ordered = experiment.models.flatMap((_, modelIndex) =>
      attemptsOf(experiment, results, { modelIndex, armIndex: 0 }).map(({ result }) => result),
    );
    const content = {
      command: repeatCommand(experiment, ordered),
      complete: ordered.length === experiment.models.length * experiment.items.length,
      summary,
      experiment,
      results: ordered,
    };
    const text = `${JSON.stringify(content, null, 1)}\n`;
    return [{ name: 'results.json', type: 'application/json', text }];
  },
};

/** The sample logs that lm-evaluation-harness writes with --log_samples. */
const lmEvalExport: ExperimentExport = {
  id: 'lm-eval',
  label: 'lm-evaluation-harness samples',
  files(experiment, results, summary) {
    const date = new Date(experiment.createdAt).toISOString().slice(0, -1).replaceAll(':', '-');
    const places = new Map(experiment.items.map((item, place) => [item, place]));
    return summary.arms.map((arm) => ({
      name: `samples_${slug(titleOf(experiment))}-${armSlug(arm, summary)}_${date}.jsonl`,
      type: 'application/jsonl',
      text: attemptsOf(experiment, results, arm)
        .map((attempt) => ({
          doc_id: places.get(attempt.item),
          ...lmEvalSample(experiment, attempt),
        }))
        .map((row) => `${JSON.stringify(row)}\n`)
        .join(''),
    }));
  },
};

function lmEvalSample(
  { scorer, maxTokens }: Experiment,
  { item, result, outcome }: Attempt,
): object {
  const { score } = outcome;
  const target = typeof item.target === 'string' ? item.target : JSON.stringify(item.target);
  const metrics = {
    [score.correct === null ? 'score' : 'exact_match']: creditOf(score),
    ...score.metrics,
  };
  const until = result.generator.chatStops ?? [];
  return {
    doc: item,
    target,
    arguments: {
      gen_args_0: {
        arg_0: result.prompt,
        arg_1: { until, do_sample: false, max_gen_toks: maxTokens },
      },
    },
    resps: [[outcome.answer]],
    filtered_resps: [score.extracted],
    filter: scorer,
    metrics: Object.keys(metrics),
    doc_hash: sha256Hex(JSON.stringify(item, null, 2)),
    prompt_hash: sha256Hex(result.prompt),
    target_hash: sha256Hex(target),
    ...metrics,
  };
}

const svgExport: ExperimentExport = {
  id: 'svg',
  label: 'Charts as SVG',
  files: async (_experiment, _results, summary) =>
    (await import('../../charts/export.ts')).experimentChartFiles(summary),
};

export const EXPORTS: readonly ExperimentExport[] = [
  reportExport,
  csvExport,
  jsonExport,
  lmEvalExport,
  svgExport,
];
