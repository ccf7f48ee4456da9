/// <reference types="vite/client" />
import { expose } from 'comlink';
import { detectDevice } from '../../../src/engine/hosts/browser/device.ts';
import { addFolder } from '../../../src/engine/hosts/browser/worker/added-folder.ts';
import { loadInBrowser } from '../../../src/engine/hosts/browser/worker/engine.ts';
import type { GenerateRequest, LanguageModel } from '../../../src/engine/model.ts';
import { createRandom } from '../../../src/engine/random.ts';
import { spreadOf, timeDecoding, type Spread } from '../../../src/lab/experiments/speed/timing.ts';
import type { GpuOptions, GpuReport } from '../report.ts';
import { SHAPES } from '../shapes.ts';
import { seededCheckpoint } from './seeded.ts';
import { watchTraffic, type Traffic } from './traffic.ts';

export type Say = (line: string) => void;
export type Run = typeof run;

const ON_HARDWARE = { context: 512, tokens: 64 };
// A software adapter takes many seconds a step.
const IN_SOFTWARE = { context: 4, tokens: 3 };
// The model is a folder, so no hub is ever asked.
const NO_HUB = '';

async function run(options: GpuOptions, say: Say): Promise<GpuReport> {
  const { adapter } = await detectDevice();
  if (!adapter) {
    throw new Error('This browser offers no WebGPU adapter. Use a recent Chrome, on localhost.');
  }
  say('Making and loading the weights…');
  const model = await loadSeeded(options);
  const size = adapter.isSoftware ? IN_SOFTWARE : ON_HARDWARE;
  const random = createRandom(1);
  const lastId = SHAPES[options.shape].vocab_size - 1;
  const prompt = Array.from({ length: size.context }, () => random.int(0, lastId));
  const request = { prompt, maxTokens: size.tokens };

  say('Writing…');
  const msPerToken = adapter.isSoftware ? null : await time(model, request, options.rounds);
  const traffic = await count(model, request);
  return { ...options, msPerToken, traffic, size, adapter, browser: navigator.userAgent };
}

/** Not through the pool, whose test after loading asks for sense, which seeded weights lack. */
async function loadSeeded({ shape, precision }: GpuOptions): Promise<LanguageModel> {
  const [device, ignore] = ['webgpu', (): void => {}] as const;
  const files = await seededCheckpoint(shape);
  const name = await addFolder({ files, base: null, device, shaderF16: false }, ignore);
  return loadInBrowser({ ...name, device, precision }, NO_HUB, ignore, reportError);
}

/** After one untimed round. */
async function time(
  model: LanguageModel,
  request: GenerateRequest,
  rounds: number,
): Promise<Spread> {
  const times: number[] = [];
  while (times.length <= rounds) times.push((await timeDecoding(model, request)).msPerToken);
  return spreadOf(times.slice(1));
}

/** From the third token on, since the first step may set things up. Counting slows all that follows. */
async function count(model: LanguageModel, request: GenerateRequest): Promise<Traffic> {
  const live = watchTraffic();
  const seen: Traffic[] = [];
  await model.generate({ ...request, guess: false }, () => seen.push({ ...live }));
  const traffic = { ...live };
  for (const key of Object.keys(traffic) as (keyof Traffic)[]) {
    traffic[key] = (seen.at(-1)![key] - seen[1][key]) / (seen.length - 2);
  }
  return traffic;
}

expose(run);
