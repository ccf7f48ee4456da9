import type { PickedFolder } from '../../../src/engine/hosts/browser/stored-models.ts';
import { hash32 } from '../../../src/engine/checksum.ts';
import { SHAPES, type Shape, type ShapeName } from '../shapes.ts';

type Part = BufferSource | string;

/** A checkpoint as Transformers would save it. It has no end token, so it writes all that is asked. */
export async function seededCheckpoint(name: ShapeName): Promise<PickedFolder['files']> {
  const shape = SHAPES[name];
  const json = (value: object): Blob => new Blob([JSON.stringify(value)]);
  const words = Array.from({ length: shape.vocab_size }, (_, id) => [id ? ` w${id}` : 'a', id]);
  const files = {
    'config.json': json({ ...shape, model_type: 'llama', tie_word_embeddings: true }),
    'tokenizer_config.json': json({ tokenizer_class: 'PreTrainedTokenizerFast' }),
    'tokenizer.json': json({
      added_tokens: [],
      normalizer: null,
      pre_tokenizer: null,
      post_processor: null,
      decoder: { type: 'Fuse' },
      model: { type: 'BPE', vocab: Object.fromEntries(words), merges: [] },
    }),
    'model.safetensors': await onDisk(safetensors(tensorShapes(shape))),
  };
  return Object.entries(files).map(([file, blob]) => ({ path: `seeded-${name}/${file}`, blob }));
}

function tensorShapes(shape: Shape): Record<string, number[]> {
  const { hidden_size: hidden, intermediate_size: inner } = shape;
  const keys = (hidden / shape.num_attention_heads) * shape.num_key_value_heads;
  const ofLayer = Object.entries({
    input_layernorm: [hidden],
    post_attention_layernorm: [hidden],
    'self_attn.q_proj': [hidden, hidden],
    'self_attn.k_proj': [keys, hidden],
    'self_attn.v_proj': [keys, hidden],
    'self_attn.o_proj': [hidden, hidden],
    'mlp.gate_proj': [inner, hidden],
    'mlp.up_proj': [inner, hidden],
    'mlp.down_proj': [hidden, inner],
  });
  const layers = Array.from({ length: shape.num_hidden_layers }, (_, layer) =>
    ofLayer.map(([module, sides]) => [`model.layers.${layer}.${module}.weight`, sides]),
  );
  return {
    'model.embed_tokens.weight': [shape.vocab_size, hidden],
    'model.norm.weight': [hidden],
    ...Object.fromEntries(layers.flat()),
  };
}

function safetensors(shapes: Record<string, number[]>): Part[] {
  const header: Record<string, object> = {};
  let offset = 0;
  const data = Object.entries(shapes).map(([name, shape]) => {
    const values = seededValues(name, shape);
    header[name] = { dtype: 'BF16', shape, data_offsets: [offset, (offset += values.byteLength)] };
    return values;
  });
  const text = JSON.stringify(header);
  return [BigUint64Array.of(BigInt(text.length)), text, ...data];
}

/** Chromium sometimes cannot read back a Blob of this size that was made in memory. */
async function onDisk(parts: Part[]): Promise<Blob> {
  const root = await navigator.storage.getDirectory();
  const handle = await root.getFileHandle('seeded.safetensors', { create: true });
  const writable = await handle.createWritable();
  for (const part of parts) await writable.write(part);
  await writable.close();
  return handle.getFile();
}

/** In bfloat16. A norm's weights lie around 1, and a matrix keeps the variance of its input. */
function seededValues(name: string, [rows, columns]: number[]): Uint16Array<ArrayBuffer> {
  const [middle, reach] = columns ? [0, Math.sqrt(3 / columns)] : [1, 0.25];
  const values = new Uint16Array(rows * (columns ?? 1));
  const float = new Float32Array(1);
  const bits = new Uint32Array(float.buffer);
  // Xorshift, since the app's own generator would take many seconds over 135 million weights.
  let state = hash32(name) | 1;
  for (let at = 0; at < values.length; at++) {
    state ^= state << 13;
    state ^= state >>> 17;
    state ^= state << 5;
    float[0] = middle + (reach * state) / 2 ** 31;
    values[at] = bits[0] >>> 16;
  }
  return values;
}
