import { messageOf } from '../../engine/fault.ts';
import type { ModelPool } from '../../engine/hosts/browser/pool.ts';
import type { ModelSpec } from '../../engine/spec.ts';
import {
  figure,
  measure,
  measureThroughput,
  rangeOf,
  type Measurement,
  type MeasureOptions,
  type Throughput,
} from '../../lab/experiments/speed/measure.ts';
import {
  asPeerRuntime,
  batch,
  decodeBeside,
  prefix,
  revise,
} from '../../lab/experiments/speed/rows.ts';
import {
  withAbort,
  type PeerRuntime,
  type Row,
  type Spread,
} from '../../lab/experiments/speed/timing.ts';

/** One row of the results. */
export interface Finding {
  label: string;
  /** This is null if the measurement failed, and then `detail` says why. */
  result: { median: string; range: string } | null;
  detail: string;
}

interface SpeedTest {
  pool: ModelPool;
  spec: ModelSpec;
  /** The WebLLM build to compare with, if the person agreed to its download. */
  webLlm: ModelSpec | null;
  signal: AbortSignal;
  /** `share` is the finished part of the whole test, from 0 to 1. */
  onProgress(doing: string, share: number): void;
  onFinding(finding: Finding): void;
}

interface Step {
  label: string;
  /** What the step loads is freed when its signal aborts. */
  run(measuring: Required<MeasureOptions>, say: (doing: string) => void): Promise<Finding[]>;
}

const SIZE = { context: 256, tokens: 16 };
const ROUNDS = 3;

/** Benchmarks a model. A step that fails is reported, and the next one runs. It resolves on abort. */
export async function runSpeedTest(test: SpeedTest): Promise<void> {
  const { pool, spec, signal, onProgress, onFinding } = test;
  const steps = stepsOf(test);
  try {
    for (const [at, { label, run }] of steps.entries()) {
      const over = new AbortController();
      const report = (doing: string, share = 0): void =>
        onProgress(doing, (at + share) / steps.length);
      try {
        report(label);
        const [model] = await pool.acquire(steps, [spec], { signal });
        // A running experiment would be timed along with the model.
        pool.holdBackground(true);
        const measuring = {
          model,
          size: SIZE,
          rounds: ROUNDS,
          signal: AbortSignal.any([signal, over.signal]),
          onProgress: (share: number) => report(label, share),
        };
        (await run(measuring, report)).forEach(onFinding);
      } catch (error) {
        if (signal.aborted) return;
        onFinding({ label, result: null, detail: messageOf(error) });
      } finally {
        over.abort();
      }
    }
  } finally {
    pool.holdBackground(false);
    pool.release(steps);
  }
}

function stepsOf({ pool, webLlm }: SpeedTest): Step[] {
  const steps: Step[] = [
    {
      label: 'Writing and reading',
      run: async (given) => throughputFindings(await measureThroughput(given)),
    },
    comparing('Starting a critique', 'without the cache', async () => prefix),
    comparing('Four attempts at once', 'one by one', async () => batch),
    comparing('Revising a draft', 'without guessing from the draft', async () => revise),
  ];
  if (!webLlm) return steps;
  const besideWebLlm = comparing('Beside WebLLM', 'for it', async (signal, say) =>
    decodeBeside('webllm', await loadWebLlm(pool, webLlm, signal, say)),
  );
  return [...steps, besideWebLlm];
}

function comparing(
  label: string,
  baseline: string,
  rowOf: (signal: AbortSignal, say: (doing: string) => void) => Promise<Row>,
): Step {
  return {
    label,
    run: async (measuring, say) => [
      comparisonFinding(
        label,
        baseline,
        await measure(await rowOf(measuring.signal, say), measuring),
      ),
    ],
  };
}

async function loadWebLlm(
  pool: ModelPool,
  spec: ModelSpec,
  signal: AbortSignal,
  say: (doing: string) => void,
): Promise<PeerRuntime> {
  signal.throwIfAborted();
  signal.addEventListener('abort', () => pool.release(signal));
  const [model] = await pool.acquire(signal, [spec], {
    signal,
    onProgress({ phase, done, total }) {
      const isCounted = phase === 'downloading' && total > 0;
      say(
        isCounted
          ? `Downloading for WebLLM, ${Math.floor((100 * done) / total)}%`
          : 'Starting WebLLM',
      );
    },
  });
  const name = `WebLLM at ${spec.precision} as this app runs it`;
  return asPeerRuntime(name, withAbort(model, signal));
}

function throughputFindings({ decode, prefill, promptTokens }: Throughput): Finding[] {
  const unit = ' tokens a second';
  return [
    {
      label: 'Writing',
      result: resultOf(decode, unit),
      detail: 'With the doubt and the alternatives of every token.',
    },
    {
      label: 'Reading',
      result: resultOf(prefill, unit),
      detail: `A prompt of ${promptTokens} tokens, with nothing cached.`,
    },
  ];
}

function comparisonFinding(label: string, baseline: string, row: Measurement): Finding {
  const { ratio, ours, unit, description, agrees, mustAgree } = row;
  const times = `${figure(ours.median)} ${unit}, against ${figure(row.baseline.median)} ${baseline}`;
  const warning = mustAgree && !agrees ? ' The two wrote different tokens.' : '';
  return {
    label,
    result: resultOf(ratio, '× as fast'),
    detail: `${times}: ${description}.${warning}`,
  };
}

function resultOf(spread: Spread, unit: string): Finding['result'] {
  return { median: figure(spread.median) + unit, range: rangeOf(spread) };
}
