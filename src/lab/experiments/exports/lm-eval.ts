import { creditOf, titleOf, type Experiment } from '../experiment.ts';
import { attemptsOf, type Attempt } from '../summary.ts';
import { sha256Hex } from '../../../engine/checksum.ts';
import { armSlug, slug, type ExportFormat } from './export.ts';

/** The sample logs that lm-evaluation-harness writes with --log_samples. */
export const lmEvalExport: ExportFormat = {
  id: 'lm-eval',
  label: 'lm-evaluation-harness samples',
  files(experiment, results, summary) {
    const date = new Date(experiment.createdAt).toISOString().slice(0, -1).replaceAll(':', '-');
    const places = new Map(experiment.items.map((item, place) => [item, place]));
    return summary.arms.map((arm) => ({
      name: `samples_${slug(titleOf(experiment))}-${armSlug(arm, summary)}_${date}.jsonl`,
      type: 'application/jsonl',
      text: attemptsOf(experiment, results, arm)
        .map((attempt) => ({ doc_id: places.get(attempt.item), ...sample(experiment, attempt) }))
        .map((row) => `${JSON.stringify(row)}\n`)
        .join(''),
    }));
  },
};

function sample({ scorer, maxTokens }: Experiment, { item, result, outcome }: Attempt): object {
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
