import type { Config } from '../architectures/config.ts';
import { EMBEDDINGS, HEAD } from '../architectures/decoder.ts';
import type { Adapter, LowRankUpdate } from '../architectures/recorder.ts';
import { unusableAdapter, type AdapterConfig } from './adapter-config.ts';
import {
  computedTensor,
  mapValues,
  readFloats,
  rowRuns,
  transposed,
  type Tensor,
  type Tensors,
} from './tensor.ts';

export interface Weights {
  config: Config;
  tensors: Tensors;
  adapter?: Adapter;
  /** The adapter brought whole tensors in place of the base's, and so cannot be switched off. */
  isAltered?: boolean;
}

/** What PEFT appends to a module's name, for each thing that it saves. */
const ROLES = {
  'lora_A.weight': 'down',
  'lora_B.weight': 'up',
  lora_embedding_A: 'tableDown',
  lora_embedding_B: 'tableUp',
  lora_magnitude_vector: 'magnitude',
  'lora_magnitude_vector.weight': 'magnitude',
  'base_layer.weight': 'underlying',
  'original_module.weight': 'underlying',
  'base_layer.bias': 'bias',
  'modules_to_save.weight': 'weight',
  weight: 'weight',
  bias: 'bias',
} as const;
type Parts = Partial<Record<(typeof ROLES)[keyof typeof ROLES], Tensor>>;

const PREFIX = 'base_model.model.';

/** Lays a PEFT adapter's tensors over a base. Nothing is read until a back end asks. */
export function withAdapter(
  base: Weights,
  isTied: boolean,
  saved: Tensors,
  options: AdapterConfig,
): Weights {
  const tensors = new Map(base.tensors);
  const config = { ...base.config };
  const modules = byModule(saved);
  if (modules.size === 0) throw unusableAdapter('it holds no tensors');

  // PEFT changes tied embeddings and head apart, on top of the one matrix that they share.
  const ends = [EMBEDDINGS, HEAD];
  if (isTied && ends.some((name) => modules.has(name))) {
    const own = ends.map((name) => modules.get(name)?.underlying).find(Boolean);
    const shared = own ?? tensors.get(`${EMBEDDINGS}.weight`);
    for (const name of ends) if (shared) tensors.set(`${name}.weight`, shared);
    config.tie_word_embeddings = false;
  }
  const adapter: Adapter = new Map();
  for (const [module, parts] of modules) {
    const original = tensors.get(`${module}.weight`);
    if (!original)
      throw unusableAdapter(`it changes ${module.slice(0, 200)}, which its base lacks`);
    const weight = parts.weight ?? parts.underlying ?? original;
    tensors.set(`${module}.weight`, weight);
    if (parts.bias) tensors.set(`${module}.bias`, parts.bias);
    const update = updateOf(module, weight, parts, options);
    if (!update) continue;
    const bias = tensors.get(`${module}.bias`);
    adapter.set(module, parts.magnitude ? withDora(update, weight, bias, parts.magnitude) : update);
  }
  // It may have been trained with more tokens.
  config.vocab_size = tensors.get(`${EMBEDDINGS}.weight`)?.shape[0] ?? config.vocab_size;
  const isAltered = [...modules.values()].some(({ weight, bias }) => weight ?? bias);
  return { config, tensors, adapter, isAltered };
}

function byModule(saved: Tensors): Map<string, Parts> {
  const modules = new Map<string, Parts>();
  for (const [name, tensor] of saved) {
    const path = name.startsWith(PREFIX) ? name.slice(PREFIX.length) : name;
    const [suffix, role] = Object.entries(ROLES).find(([end]) => path.endsWith(`.${end}`)) ?? [];
    if (!suffix || !role) throw unusableAdapter(`it has a tensor ${name.slice(0, 200)}`);
    const module = path.slice(0, -suffix.length - 1);
    modules.set(module, { ...modules.get(module), [role]: tensor });
  }
  return modules;
}

function updateOf(
  module: string,
  weight: Tensor,
  { down, up, tableDown, tableUp, magnitude }: Parts,
  { scaleOf, isDora }: AdapterConfig,
): LowRankUpdate | null {
  const isTable = module === EMBEDDINGS;
  const [a, b] = isTable ? [tableDown, tableUp] : [down, up];
  if (!(down ?? up ?? tableDown ?? tableUp)) return null;
  if (!a || !b) throw unusableAdapter(`it lacks one of the two matrices of ${module}`);
  // An embedding table is stored the other way round from a linear layer.
  const [outputs, inputs] = isTable ? weight.shape.toReversed() : weight.shape;
  const [rank] = a.shape;
  if (!rank || `${b.shape}|${a.shape}` !== `${outputs},${rank}|${rank},${inputs}`) {
    throw unusableAdapter(
      `[${b.shape}] times [${a.shape}] does not fit ${module}, [${weight.shape}]`,
    );
  }
  if (isDora && isTable) throw unusableAdapter(`it uses DoRA on the embeddings, ${module}`);
  if (magnitude?.shape.join() !== (isDora ? `${outputs}` : undefined)) {
    throw unusableAdapter(`the DoRA magnitudes of ${module} do not fit it, or its use_dora`);
  }
  const scale = scaleOf(module, rank);
  return { down: isTable ? transposed(a) : a, up: mapValues(b, (value) => scale * value) };
}

/** DoRA keeps only the direction of each updated row, and learns its length apart. */
function withDora(
  update: LowRankUpdate,
  weight: Tensor,
  bias: Tensor | undefined,
  magnitude: Tensor,
): LowRankUpdate {
  const gain = computedTensor(magnitude.shape, async () => {
    const lengths = await rowLengths(weight, update);
    return (await readFloats(magnitude)).map((wanted, row) => wanted / lengths[row]);
  });
  const byRow = (tensor: Tensor, map: (value: number, gain: number) => number): Tensor =>
    computedTensor(tensor.shape, async () => {
      const [gains, width] = [await readFloats(gain), tensor.shape[1] ?? 1];
      return (await readFloats(tensor)).map((value, at) => map(value, gains[(at / width) | 0]));
    });
  return {
    down: update.down,
    up: byRow(update.up, (value, factor) => value * factor),
    gain,
    // The gain applies to the base's output, but must leave its bias as it was.
    bias: bias && byRow(bias, (value, factor) => value * (1 - factor)),
  };
}

async function rowLengths(weight: Tensor, update: LowRankUpdate): Promise<number[]> {
  const [rank, inputs] = update.down.shape;
  const [down, up] = [await readFloats(update.down), await readFloats(update.up)];
  const lengths: number[] = [];
  for (const { first, count } of rowRuns(weight)) {
    const values = await readFloats(weight, first, count);
    for (let row = 0; row < count; row++) {
      const cells = values.subarray(row * inputs, (row + 1) * inputs);
      for (let k = 0; k < rank; k++) {
        const factor = up[(first + row) * rank + k];
        for (let at = 0; at < inputs; at++) cells[at] += factor * down[k * inputs + at];
      }
      lengths.push(Math.sqrt(cells.reduce((sum, cell) => sum + cell * cell, 0)));
    }
  }
  return lengths;
}
