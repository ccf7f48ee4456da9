// These run in a page, for e2e/kernels-gpu.spec.ts, on a device with WebGPU's default limits.
import { setFloat16 } from '@petamoriken/float16';
import { expect } from 'chai';
import { createRandom } from '../../../random.ts';
import { readArchitecture } from '../../../convert/architecture.ts';
import { widenFloat16 } from '../../../weights/half-floats.ts';
import { choose, type Choice, type Draw } from '../../../runtime/choice.ts';
import { range } from '../../../runtime/decoder.ts';
import { encodeAgenda, mostAgendaBytes } from '../agenda.ts';
import { createGpuBackend } from '../backend.ts';
import { Gpu } from '../device.ts';
import { Reducer } from '../reducer.ts';
import type { LogitsType } from '../shaders/reducer.ts';
import { PlainModel, type Formats } from './plain-model.ts';

const GREEDY: Draw = { sampling: { temperature: 0, topK: 0, topP: 1 }, point: 0 };
const USUAL = { temperature: 0.7, topK: 40, topP: 0.95 };

/** No side is a multiple of four that need not be. */
const AWKWARD = {
  model_type: 'llama',
  num_hidden_layers: 2,
  hidden_size: 70,
  intermediate_size: 141,
  num_attention_heads: 4,
  num_key_value_heads: 2,
  head_dim: 24,
  vocab_size: 1301,
  max_position_embeddings: 256,
};

/** A device that counts what is asked of it, and that may claim a lower limit than it has. */
async function openDevice(mostBytes?: number) {
  const device = await (await navigator.gpu.requestAdapter())!.requestDevice();
  const counts = { dispatches: 0, submits: 0, uploads: 0, bindGroups: 0, bytesRead: 0 };
  const watch = (owner, method: string, note: (made, ...given) => void): void => {
    const original = owner[method].bind(owner);
    owner[method] = (...given) => {
      const made = original(...given);
      note(made, ...given);
      return made;
    };
  };
  watch(device.queue, 'submit', () => counts.submits++);
  watch(device.queue, 'writeBuffer', () => counts.uploads++);
  watch(device, 'createBindGroup', () => counts.bindGroups++);
  watch(device, 'createBuffer', (buffer) =>
    watch(buffer, 'mapAsync', (_promise, _mode, _offset, size) => (counts.bytesRead += size)),
  );
  watch(device, 'createCommandEncoder', (encoder) =>
    watch(encoder, 'beginComputePass', (pass) =>
      watch(pass, 'dispatchWorkgroups', () => counts.dispatches++),
    ),
  );
  if (mostBytes) Object.defineProperty(device.limits, 'maxBufferSize', { value: mostBytes });
  const costOf = async (work: () => Promise<unknown>) => {
    const before = { ...counts };
    await work();
    return Object.fromEntries(Object.keys(counts).map((key) => [key, counts[key] - before[key]]));
  };
  return { device, costOf };
}

function expectAlike(found: Choice, expected: Choice, tolerance: number, label: string): void {
  const idsOf = ({ id, alternatives }: Choice) => [id, ...alternatives.map((other) => other.id)];
  const numbersOf = ({ entropyBits, logprob, alternatives }: Choice) => [
    entropyBits,
    logprob,
    ...alternatives.map((other) => other.logprob),
  ];
  expect(idsOf(found), label).to.eql(idsOf(expected));
  numbersOf(expected).forEach((number, at) => {
    if (!Number.isFinite(number)) expect(numbersOf(found)[at], label).to.eql(number);
    else expect(numbersOf(found)[at], label).to.be.closeTo(number, tolerance);
  });
}

/** Returns what one decoded token costs. */
export async function checkBackend(config: object, format: Formats, mostBytes?: number) {
  const { device, costOf } = await openDevice(mostBytes);
  const weights = new PlainModel(readArchitecture({ ...AWKWARD, ...config }), format);
  const vocabulary = weights.shape.vocabulary - 7;
  const plan = { weights, vocabulary, passTokens: 112, contextLength: 200 };
  // So little work in a submit that a whole prompt takes one for each layer.
  const backend = await createGpuBackend(device, plan, 2 ** 22);
  const random = createRandom(3);
  // Past the first block of attention, and into a last page that is not full.
  const ids = range(0, 107).map(() => random.int(0, vocabulary - 1));
  const draws = ids.map(
    (id, at): Draw => [GREEDY, { id }, { sampling: USUAL, point: random.float() }][at % 3],
  );
  const part = (start: number, end: number, pages: number[], drawn = end - start) => ({
    ids: ids.slice(start, end),
    start,
    pages,
    draws: draws.slice(end - drawn, end),
  });

  const pages = [5, 0, 3, 6, 1, 4, 2];
  backend.reserve(7);
  const [whole] = await backend.run([part(0, 107, pages)]);
  // The rounding of float32 grows with the length of its sums.
  const tolerance = 1.5e-6 * weights.shape.hidden;
  (await weights.logits(ids)).forEach((logits, at) =>
    expectAlike(
      whole[at],
      choose(logits.subarray(0, vocabulary), draws[at]),
      tolerance,
      `at ${at}`,
    ),
  );

  // The same bits from a cache that has grown, a fork, a lone token, a chunk, and a mixed batch.
  backend.reserve(20);
  backend.copyPage(4, 19);
  const fork = [...pages.slice(0, 5), 19, 18];
  expect(await backend.run([part(90, 91, fork)])).to.eql([whole.slice(90, 91)]);
  expect(await backend.run([part(0, 13, [17], 0)])).to.eql([[]]);
  expect(
    await backend.run([part(91, 100, fork, 2), part(13, 18, [17, 16]), part(104, 105, pages)]),
  ).to.eql([whole.slice(98, 100), whole.slice(13, 18), whole.slice(104, 105)]);
  const prefill = await costOf(() => backend.run([part(0, 107, pages, 0)]));
  expect(prefill).to.include({ submits: weights.shape.layers, bytesRead: 0 });
  const cost = await costOf(() => backend.run([part(101, 102, pages)]));
  device.destroy();
  return cost;
}

export async function loadInto(mostBytes: number, isOutOfMemory: boolean) {
  const { device } = await openDevice(mostBytes);
  if (isOutOfMemory) device.popErrorScope = async () => new GPUOutOfMemoryError('No room');
  const weights = new PlainModel(readArchitecture(AWKWARD), 'bf16');
  const plan = { weights, vocabulary: 1301, passTokens: 112, contextLength: 200 };
  return createGpuBackend(device, plan).catch(({ code, message }) => ({ code, message }));
}

/** Returns, for each row, the draws that read back 1 KB or more. */
export async function checkReducer(type: LogitsType, vocabulary: number) {
  const random = createRandom(5);
  const noise = (): number => 4 * (random.float() + random.float() + random.float()) - 9;
  const last = vocabulary - 1;
  const rows: Record<string, (id: number) => number> = {
    peaked: (id) => noise() + (id % 997 === 3 ? 14 : 0),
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
  const draws: Record<string, Draw> = {
    greedy: GREEDY,
    forced: { id: last },
    usual: { sampling: USUAL, point: 0.83 },
    bare: { sampling: USUAL, point: 0.83, bare: true },
    widest: { sampling: { temperature: 1.5, topK: 120, topP: 1 }, point: 0.999 },
    nucleus: { sampling: { temperature: 0.2, topK: 0, topP: 0.9 }, point: 0.6 },
    unbounded: { sampling: { temperature: 1, topK: 0, topP: 1 }, point: 0.4 },
  };

  const { device, costOf } = await openDevice();
  const gpu = new Gpu(device);
  // A row that begins in the middle of a word.
  const row = 3;
  const logits = gpu.buffer(4 * (row + vocabulary));
  const agenda = gpu.buffer(mostAgendaBytes(1, 0));
  const reducer = await Reducer.create(gpu, { type, vocabulary, draws: 1, agenda, logits });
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
        ? widenFloat16(new Uint16Array(bytes.buffer, 2 * row, vocabulary))
        : new Float32Array(bytes.buffer, 4 * row, vocabulary);
    const isNonsense = Number.isNaN(choose(values, GREEDY).entropyBits);
    for (const [how, draw] of Object.entries(isNonsense ? { greedy: GREEDY } : draws)) {
      const { bytesRead } = await costOf(async () => {
        const placed = [{ draw, token: 0, row }];
        const [found] = await reducer.choose(placed, (asked) => encodeAgenda([], asked));
        expectAlike(found, choose(values, draw), 1e-4, `${how} draw from the ${name} row`);
      });
      if (bytesRead >= 1000) (costly[name] ??= []).push(how);
    }
  }
  device.destroy();
  return costly;
}
