import { unmergeable, type AdapterConfig } from '../weights/adapter-config.ts';
import { transpose } from './matrices.ts';
import type { Checkpoint, StoredTensor } from '../weights/safetensors.ts';

export interface Model {
  checkpoint: Checkpoint;
  config: Record<string, unknown>;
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
type Parts = Partial<Record<(typeof ROLES)[keyof typeof ROLES], StoredTensor>>;

const PREFIX = 'base_model.model.';
const EMBEDDINGS = 'model.embed_tokens';
const HEAD = 'lm_head';

/** The base as the adapter changes it. Nothing is computed until a tensor is read. */
export function mergeAdapter(base: Model, adapter: Checkpoint, options: AdapterConfig): Model {
  const checkpoint = new Map(base.checkpoint);
  const config = { ...base.config };
  const modules = byModule(adapter);
  if (modules.size === 0) throw unmergeable('it holds no tensors');

  // PEFT changes tied embeddings and head apart, on top of the one matrix that they share.
  const ends = [EMBEDDINGS, HEAD];
  if (config.tie_word_embeddings && ends.some((name) => modules.has(name))) {
    const saved = ends.map((name) => modules.get(name)?.underlying).find(Boolean);
    const shared = saved ?? checkpoint.get(`${EMBEDDINGS}.weight`);
    for (const name of ends) if (shared) checkpoint.set(`${name}.weight`, shared);
    config.tie_word_embeddings = false;
  }
  for (const [module, parts] of modules) {
    const original = checkpoint.get(`${module}.weight`);
    if (!original) throw unmergeable(`it changes ${module}, which its base lacks`);
    const start = parts.weight ?? parts.underlying ?? original;
    checkpoint.set(`${module}.weight`, withUpdate(module, start, parts, options));
    if (parts.bias) checkpoint.set(`${module}.bias`, parts.bias);
  }
  // It may have been trained with more tokens.
  config.vocab_size = checkpoint.get(`${EMBEDDINGS}.weight`)?.shape[0] ?? config.vocab_size;
  return { checkpoint, config };
}

function byModule(adapter: Checkpoint): Map<string, Parts> {
  const modules = new Map<string, Parts>();
  for (const [name, tensor] of adapter) {
    const path = name.startsWith(PREFIX) ? name.slice(PREFIX.length) : name;
    const [suffix, role] = Object.entries(ROLES).find(([end]) => path.endsWith(`.${end}`)) ?? [];
    if (!suffix || !role) throw unmergeable(`it has a tensor ${name.slice(0, 200)}`);
    const module = path.slice(0, -suffix.length - 1);
    modules.set(module, { ...modules.get(module), [role]: tensor });
  }
  return modules;
}

function withUpdate(
  module: string,
  start: StoredTensor,
  parts: Parts,
  { scaleOf, isDora }: AdapterConfig,
): StoredTensor {
  const { tableDown, tableUp, magnitude } = parts;
  const isTable = Boolean(tableDown ?? tableUp);
  // An embedding table is stored the other way round, so its update is the transposed product.
  const [left, right] = isTable ? [tableDown, tableUp].map(transposed) : [parts.up, parts.down];
  if (!left && !right) return start;
  if (!left || !right) throw unmergeable(`it has only one of the two matrices of ${module}`);
  const [rows, columns] = start.shape;
  const [rank] = right.shape;
  if (!rank || `${left.shape}|${right.shape}` !== `${rows},${rank}|${rank},${columns}`) {
    throw unmergeable(
      `[${left.shape}] times [${right.shape}] does not fit ${module}, [${start.shape}]`,
    );
  }
  if (isDora && isTable) throw unmergeable(`it uses DoRA on the embeddings, ${module}`);
  if (magnitude?.shape.join() !== (isDora ? `${rows}` : undefined)) {
    throw unmergeable(`the DoRA magnitudes of ${module} do not fit it, or its use_dora`);
  }
  return {
    shape: start.shape,
    async read() {
      const values = await start.read();
      addProduct(values, await left.read(), await right.read(), rank, scaleOf(module, rank));
      if (magnitude) setRowLengths(values, await magnitude.read());
      return values;
    },
  };
}

function transposed(matrix?: StoredTensor): StoredTensor | undefined {
  return (
    matrix && {
      shape: matrix.shape.toReversed(),
      read: async () => transpose(await matrix.read(), matrix.shape[0], matrix.shape[1]),
    }
  );
}

function addProduct(
  values: Float32Array,
  left: Float32Array,
  right: Float32Array,
  rank: number,
  scale: number,
): void {
  const columns = right.length / rank;
  for (let row = 0; row < left.length / rank; row++) {
    const cells = values.subarray(row * columns, (row + 1) * columns);
    // Four ranks a pass, since most of the time goes to reading and writing the row.
    for (let k = 0; k < rank; k += 4) {
      const ranks = [k, k + 1, k + 2, k + 3];
      const factors = ranks.map((at) => (at < rank ? scale * left[row * rank + at] : 0));
      addRows(
        cells,
        right,
        factors,
        ranks.map((at) => (at % rank) * columns),
      );
    }
  }
}

function addRows(
  cells: Float32Array,
  rows: Float32Array,
  factors: number[],
  starts: number[],
): void {
  const [a, b, c, d] = factors;
  const [p, q, r, s] = starts;
  for (let at = 0; at < cells.length; at++) {
    cells[at] += a * rows[p + at] + b * rows[q + at] + c * rows[r + at] + d * rows[s + at];
  }
}

/** DoRA keeps only the direction of each row, and learns its length apart. */
function setRowLengths(values: Float32Array, lengths: Float32Array): void {
  const columns = values.length / lengths.length;
  lengths.forEach((length, row) => {
    const cells = values.subarray(row * columns, (row + 1) * columns);
    let squares = 0;
    for (let column = 0; column < columns; column++) squares += cells[column] ** 2;
    const factor = length / Math.sqrt(squares);
    for (let column = 0; column < columns; column++) cells[column] *= factor;
  });
}
