// These run in a page, for e2e/kernels-gpu.spec.ts.
import { setFloat16 } from '@petamoriken/float16';
import { GREEDY } from '../../../model.ts';
import { createRandom } from '../../../random.ts';
import { range } from '../../../runtime/decoder.ts';
import { choose, likeliest, type Draw } from '../../../runtime/sampler.ts';
import { dequantise } from '../../../weights/formats.ts';
import { encodeBatchMetadata, maxMetadataBytes } from '../batch-metadata.ts';
import { Gpu } from '../device.ts';
import { Reducer } from '../reducer.ts';
import type { LogitsType } from '../shaders/reducer.ts';
import { expectAlike, openDevice } from './harness.ts';

const USUAL = { temperature: 0.7, topK: 40, topP: 0.95 };
const MAKERS = { temperature: 0.6, topK: 0, topP: 0.95 };

function drawsFrom(logits: Float32Array): Record<string, Draw> {
  const greedy = { sampling: GREEDY, point: 0 };
  if (Number.isNaN(choose(logits, greedy).entropyBits)) return { greedy };
  // Most of the best, and ids that share a stripe.
  const best = likeliest(logits, 60).filter((_, place) => place % 4 < 3);
  const recentIds = [...new Set([...best, ...range(0, 19).map((at) => 1024 * at + 3)])];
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
    unbounded: { sampling: { temperature: 1, topK: 0, topP: 1 }, point: 0.4 },
  };
}

/** Returns, for each row, the draws that read back 1 KB or more. */
export async function checkReducer(
  type: LogitsType,
  vocabulary: number,
): Promise<Record<string, string[]>> {
  const random = createRandom(5);
  const noise = (): number => 4 * (random.float() + random.float() + random.float()) - 9;
  const last = vocabulary - 1;
  const rows: Record<string, (id: number) => number> = {
    peaked: (id) => noise() + (id % 997 === 3 ? 24 - Math.log2(id) : 0),
    broad: () => noise() / 4,
    tied: (id) => (id === last || id % 101 === 7 ? 9 : Math.round(noise())),
    zeros: (id) => [-0, 0, -30][Math.min(id, 2)],
    masked: (id) => (id % 400 === 9 && id < 1000 ? noise() : -Infinity),
    // All the best logits lie in a few of the reducer's columns.
    crowded: (id) => noise() + (id % 256 < 3 ? 30 : 0),
    nan: (id) => (id === last ? NaN : noise()),
    infinite: (id) => (id === 300 ? Infinity : noise()),
    flat: () => 1.5,
  };

  const { device, costOf } = await openDevice();
  const gpu = new Gpu(device);
  // A row that begins in the middle of a word.
  const row = 3;
  const logits = gpu.buffer(4 * (row + vocabulary));
  const batch = gpu.buffer(maxMetadataBytes(1));
  const reducer = await Reducer.create(gpu, { type, vocabulary, draws: 1, batch, logits });
  const costly: Record<string, string[]> = {};
  for (const [name, logitOf] of Object.entries(rows)) {
    const bytes = new DataView(new ArrayBuffer(logits.size));
    for (let id = 0; id < vocabulary; id++) {
      if (type === 'float16') setFloat16(bytes, 2 * (row + id), logitOf(id), true);
      else bytes.setFloat32(4 * (row + id), logitOf(id), true);
    }
    device.queue.writeBuffer(logits, 0, bytes.buffer);
    const values =
      type === 'float16'
        ? dequantise('F16', new Uint8Array(bytes.buffer, 2 * row, 2 * vocabulary))
        : new Float32Array(bytes.buffer, 4 * row, vocabulary);
    for (const [how, draw] of Object.entries(drawsFrom(values))) {
      const { bytesRead } = await costOf(async () => {
        const placed = [{ draw, token: 0, row }];
        const [found] = await reducer.choose(placed, encodeBatchMetadata);
        expectAlike(found, choose(values, draw), 1e-4, `${how} draw from the ${name} row`);
      });
      if (bytesRead >= 1000) (costly[name] ??= []).push(how);
    }
  }
  device.destroy();
  return costly;
}
