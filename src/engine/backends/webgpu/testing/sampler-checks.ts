import { setFloat16 } from '@petamoriken/float16';
import { expect } from 'chai';
import { GREEDY } from '../../../model.ts';
import { createRandom } from '../../../random.ts';
import { range } from '../../../runtime/decoder.ts';
import { choose, likeliest, type Choice, type Draw } from '../../../runtime/sampler.ts';
import { dequantise } from '../../../weights/formats.ts';
import { Gpu } from '../device.ts';
import { samplerAlone } from '../sampler.ts';
import { RECORD_WORDS, type LogitsType } from '../shaders/sampler.ts';
import { expectAlike, openWatched, type FindAdapter } from './harness.ts';

// The GPU rounds each weight, so its running totals may differ from the CPU's by this share.
const POINT_MARGIN = 1e-5;
const USUAL = { temperature: 0.7, topK: 40, topP: 0.95 };
const MAKERS = { temperature: 0.6, topK: 0, topP: 0.95 };

function drawsFrom(logits: Float32Array): Record<string, Draw> {
  const greedy = { sampling: GREEDY, point: 0 };
  if (Number.isNaN(choose(logits, greedy).entropyBits)) return { greedy };
  // Most of the best, and ids that are spread over the row.
  const best = likeliest(logits, 60).filter((_, place) => place % 4 < 3);
  const recentIds = [...new Set([...best, ...range(0, 19).map((at) => 251 * at + 3)])];
  const penalised = (sampling: typeof USUAL, point: number, bare = false): Draw => ({
    sampling: { ...sampling, repetitionPenalty: 1.3 },
    point,
    recentIds,
    bare,
  });
  return {
    greedy,
    forced: { id: logits.length - 1 },
    usual: { sampling: USUAL, point: 0.83 },
    bare: { sampling: USUAL, point: 0.83, bare: true },
    widest: { sampling: { temperature: 1.5, topK: 120, topP: 1 }, point: 0.999 },
    makers: { sampling: MAKERS, point: 0.6 },
    minP: { sampling: { temperature: 1, topK: 0, topP: 1, minP: 0.1 }, point: 0.7 },
    minPInNucleus: { sampling: { ...MAKERS, temperature: 1.5, minP: 0.3 }, point: 0.9 },
    greedyPenalised: penalised(GREEDY, 0),
    usualPenalised: penalised(USUAL, 0.97),
    barePenalised: penalised(USUAL, 0.5, true),
    makersPenalised: penalised(MAKERS, 0.95),
    unboundedPenalised: penalised({ temperature: 2, topK: 0, topP: 1 }, 0.61),
    thousand: { sampling: { temperature: 3, topK: 1000, topP: 0.9 }, point: 0.77 },
    nucleusOfOne: { sampling: { temperature: 1, topK: 0, topP: 0 }, point: 0.99 },
    onlyTheBest: { sampling: { temperature: 1, topK: 0, topP: 1, minP: 1 }, point: 0.52 },
    frozen: { sampling: { temperature: 1e-9, topK: 1e9, topP: 1 }, point: 0 },
    boiling: { sampling: { temperature: 1e30, topK: 7, topP: 1 }, point: 0.5 },
    unbounded: { sampling: { temperature: 1, topK: 0, topP: 1 }, point: 0.4 },
  };
}

/** Each draw equals the CPU's, and only its record is read back. */
export async function checkSampler(
  findAdapter: FindAdapter,
  type: LogitsType,
  vocabulary: number,
): Promise<void> {
  const random = createRandom(5);
  const noise = (): number => 4 * (random.float() + random.float() + random.float()) - 9;
  const last = vocabulary - 1;
  const rows: Record<string, (id: number) => number> = {
    peaked: (id) => noise() + (id % 997 === 3 ? 24 - Math.log2(id) : 0),
    broad: () => noise() / 4,
    tied: (id) => (id === last || id % 101 === 7 ? 9 : Math.round(noise())),
    zeros: (id) => [-0, 0, -30][Math.min(id, 2)],
    masked: (id) => (id % 400 === 9 && id < 1000 ? noise() : -Infinity),
    // All the best logits lie in one segment.
    crowded: (id) => noise() + (id >> 6 === 9 ? 30 : 0),
    nan: (id) => (id === last ? NaN : noise()),
    infinite: (id) => (id === 300 ? Infinity : noise()),
    flat: () => 1.5,
  };

  const { device, costOf } = await openWatched(findAdapter);
  const gpu = new Gpu(device);
  const maxDraws = 20;
  // An odd vocabulary makes every other row of float16 begin in the middle of a word.
  const logits = gpu.buffer(4 * (1 + maxDraws) * vocabulary);
  const plan = { type, vocabulary, rowLength: vocabulary, draws: maxDraws, logits };
  const drawFrom = await samplerAlone(gpu, plan);
  for (const [name, logitOf] of Object.entries(rows)) {
    const row = encode(type, range(0, vocabulary).map(logitOf));
    const all = new Uint8Array(logits.size);
    for (let at = 1; at <= maxDraws; at++) all.set(row, at * row.length);
    device.queue.writeBuffer(logits, 0, all);
    const values = dequantise(type === 'float16' ? 'F16' : 'F32', row);
    const draws = Object.entries(drawsFrom(values));
    const { bytesRead } = await costOf(async () => {
      const found = await drawFrom(
        draws.map(([, draw]) => draw),
        1,
      );
      for (const [at, [how, draw]] of draws.entries()) {
        const expected = nearest(values, draw, found[at].id);
        expectAlike(found[at], expected, 1e-4, `${how} draw from the ${name} row`);
      }
    });
    expect(bytesRead).to.equal(4 * RECORD_WORDS * draws.length);
  }
  device.destroy();
}

function encode(type: LogitsType, values: number[]): Uint8Array {
  if (type === 'float32') return new Uint8Array(Float32Array.from(values).buffer);
  const bytes = new DataView(new ArrayBuffer(2 * values.length));
  values.forEach((value, id) => setFloat16(bytes, 2 * id, value, true));
  return new Uint8Array(bytes.buffer);
}

/** The CPU's choice, from a point within the margin if that gives `id`. */
function nearest(logits: Float32Array, draw: Draw, id: number): Choice {
  const exact = choose(logits, draw);
  if (exact.id === id || 'id' in draw) return exact;
  for (const step of range(-8, 17)) {
    const choice = choose(logits, { ...draw, point: draw.point + (step / 8) * POINT_MARGIN });
    if (choice.id === id) return choice;
  }
  return exact;
}
