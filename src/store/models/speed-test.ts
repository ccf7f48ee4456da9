import { mlcBuildOf } from '../../engine/external/webllm/builds.ts';
import { messageOf } from '../../engine/fault.ts';
import { measureGpuBandwidth } from '../../engine/hosts/browser/device.ts';
import type { ModelPool } from '../../engine/hosts/browser/pool.ts';
import { describeKernels } from '../../engine/hosts/gpu-load.ts';
import type { LoadedModel } from '../../engine/model.ts';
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
import { withAbort, type Row, type Spread } from '../../lab/experiments/speed/timing.ts';
import { formatBytes } from '../bytes.ts';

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

type Measuring = Required<MeasureOptions> & { model: LoadedModel };

interface Step {
  label: string;
  /** What the step loads is freed when its signal aborts. */
  run(measuring: Measuring, say: (doing: string) => void): Promise<Finding[]>;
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

function stepsOf({ pool, spec, webLlm }: SpeedTest): Step[] {
  let ours: Throughput | undefined;
  let bandwidth: number | undefined;
  const throughput: Step = {
    label: 'Writing and reading',
    run: async (measuring) => throughputFindings((ours = await measureThroughput(measuring))),
  };
  const share: Step = {
    label: 'Use of the GPU',
    async run({ model: { gpu } }) {
      bandwidth = await measureGpuBandwidth();
      if (!gpu || !ours) return [];
      const finding = shareFinding('Use of the GPU', gpu.weightBytes, ours.decode, bandwidth);
      return [{ ...finding, detail: `${finding.detail} ${describeKernels(gpu)}` }];
    },
  };
  const besideWebLlm = (build: ModelSpec): Step => ({
    label: 'Beside WebLLM',
    async run(measuring, say) {
      const model = await loadWebLlm(pool, build, measuring.signal, say);
      const name = `WebLLM at ${build.precision} as this app runs it`;
      const peer = asPeerRuntime(name, withAbort(model, measuring.signal));
      const row = await measure(decodeBeside('webllm', peer), measuring);
      const theirs = await measureThroughput({ ...measuring, model });
      const [, reading] = throughputFindings(theirs);
      const { median, least, most } = row.baseline;
      const decode = { median: 1000 / median, least: 1000 / most, most: 1000 / least };
      const { downloadBytes } = mlcBuildOf(build.id);
      return [
        comparisonFinding('Beside WebLLM', 'for it', row),
        { ...reading, label: 'WebLLM’s reading' },
        ...(bandwidth
          ? [shareFinding('WebLLM’s use of the GPU', downloadBytes, decode, bandwidth)]
          : []),
      ];
    },
  });
  return [
    throughput,
    ...(spec.device === 'webgpu' ? [share] : []),
    comparing('Starting a critique', 'without the cache', prefix),
    comparing('Four attempts at once', 'one by one', batch),
    comparing('Revising a draft', 'without guessing from the draft', revise),
    ...(webLlm ? [besideWebLlm(webLlm)] : []),
  ];
}

function comparing(label: string, baseline: string, row: Row): Step {
  return {
    label,
    run: async (measuring) => [comparisonFinding(label, baseline, await measure(row, measuring))],
  };
}

async function loadWebLlm(
  pool: ModelPool,
  spec: ModelSpec,
  signal: AbortSignal,
  say: (doing: string) => void,
): Promise<LoadedModel> {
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
  return model;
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

/** Each token reads all the weights, so no engine can write faster than the memory delivers them. */
function shareFinding(
  label: string,
  weightBytes: number,
  decode: Spread,
  bandwidth: number,
): Finding {
  const [median, least, most] = [decode.median, decode.least, decode.most].map(
    (tokens) => (100 * tokens * weightBytes) / bandwidth,
  );
  return {
    label,
    result: resultOf({ median, least, most }, '% of its bandwidth'),
    detail: `Each token reads ${formatBytes(weightBytes)} of weights, and this GPU can read ${formatBytes(bandwidth)} a second.`,
  };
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
