import { AutoModel, PretrainedConfig, PreTrainedTokenizer } from '@huggingface/transformers';
import { briefly, Fault, messageOf } from '../../fault.ts';
import { readJson, type Folder } from '../../files/folder.ts';
import type { Embedder } from '../../model.ts';
import { int64, disableRemoteFiles, split, type InferenceSession } from '../onnx/session.ts';

/** The model was trained on no longer texts, so the rest of a text is left out. */
const MAX_TOKENS = 256;
// This limit saves tokenising a whole book.
const MAX_CHARACTERS = MAX_TOKENS * 16;

export async function openEmbedder(
  folder: Folder,
  device: 'cpu' | 'wasm',
  sessionOptions: InferenceSession.SessionOptions = {},
): Promise<Embedder & Pick<InferenceSession, 'release'>> {
  const tokenizer = new PreTrainedTokenizer(
    (await readJson(folder, 'tokenizer.json'))!,
    (await readJson(folder, 'tokenizer_config.json'))!,
  );
  const session = await createSession(folder, device, sessionOptions);

  // Each pass takes one text, because the export quantises over a whole batch, so neighbours would
  // shift a vector.
  async function embedOne(text: string): Promise<Float32Array> {
    const all = tokenizer.encode(text.slice(0, MAX_CHARACTERS));
    const ids = all.length > MAX_TOKENS ? [...all.slice(0, MAX_TOKENS - 1), all.at(-1)!] : all;
    const row = (values: number[]): ReturnType<typeof int64> => int64(values, [1, ids.length]);
    const outputs = await session.run({
      input_ids: row(ids),
      attention_mask: row(ids.map(() => 1)),
      token_type_ids: row(ids.map(() => 0)),
    });
    return meanPool(split(outputs.last_hidden_state.data as Float32Array, ids.length));
  }

  // A session runs one pass at a time.
  let last: Promise<unknown> = Promise.resolve();
  return {
    async embed(texts, signal) {
      const vectors: Float32Array[] = [];
      for (const text of texts) {
        if (signal?.aborted) throw new Fault('cancelled', 'Embedding was cancelled.');
        const vector = last.then(() => embedOne(text));
        last = vector.catch(() => {});
        vectors.push(await vector);
      }
      return vectors;
    },
    release: () => session.release(),
  };
}

function meanPool(rows: Float32Array[]): Float32Array {
  const sum = rows[0].map((_, at) => rows.reduce((total, row) => total + row[at], 0));
  const length = Math.hypot(...sum) || 1;
  return sum.map((value) => value / length);
}

async function createSession(
  folder: Folder,
  device: 'cpu' | 'wasm',
  sessionOptions: InferenceSession.SessionOptions,
): Promise<InferenceSession> {
  disableRemoteFiles();
  const config = await readJson(folder, 'config.json');
  try {
    const model = await AutoModel.from_pretrained(folder.location, {
      config: new PretrainedConfig({ ...config, 'transformers.js_config': {} }),
      device,
      dtype: 'q8',
      session_options: sessionOptions as object,
    });
    return model.sessions.model;
  } catch (error) {
    const cause = briefly(messageOf(error), 300);
    throw new Fault('engine-died', `It could not be started on this device (${cause}).`, {
      cause: error,
    });
  }
}
