import { AutoModelForCausalLM, PretrainedConfig } from '@huggingface/transformers';
import { briefly, Fault, messageOf } from '../../fault.ts';
import type { Installation } from '../../files/install.ts';
import type { ExportedModel, Started } from '../../load.ts';
import type { LocalDevice } from '../../model.ts';
import { MIN_CHUNK, type DecoderLimits } from '../../runtime/decoder.ts';
import type { ModelSpec } from '../../spec.ts';
import {
  onCpu,
  WholeCacheDecoder,
  type CacheShape,
  type LogitsShape,
  type TensorPlacement,
} from './decoder.ts';
import { disableRemoteFiles, logitsOf, pastNames, type InferenceSession } from './session.ts';

interface Platform {
  sessionOptions: InferenceSession.SessionOptions;
  /** Places an export's logits and KV cache somewhere other than the CPU. */
  residence?(shape: LogitsShape): Promise<TensorPlacement>;
}

const LIMITS: Record<LocalDevice, DecoderLimits> = {
  cpu: { rows: 1, chunk: 128, cacheBytes: 2 ** 31 },
  wasm: { rows: 1, chunk: 48, cacheBytes: 2 ** 29 },
  webgpu: { rows: 1, chunk: 256, cacheBytes: 2 ** 30 },
};

/** Runs a ready export on ONNX Runtime. */
export async function startExport(
  spec: ModelSpec,
  installation: Installation,
  { config, tokens }: ExportedModel,
  platform: Platform,
): Promise<Started> {
  const session = await createSession(config, spec, installation, platform);
  const limits = LIMITS[spec.device as LocalDevice];
  const shape = cacheShapeOf(session, config);
  const residence = await (platform.residence ?? onCpu)(
    logitsShapeOf(session, config, tokens, limits),
  );
  return {
    decoder: new WholeCacheDecoder(session, shape, limits, residence),
    contextLength: Number(config.max_position_embeddings ?? config.n_positions ?? 2048),
    dispose: () => session.release(),
  };
}

async function createSession(
  config: Record<string, unknown>,
  { id, device }: ModelSpec,
  { folder, manifest }: Installation,
  { sessionOptions }: Platform,
): Promise<InferenceSession> {
  disableRemoteFiles();
  const [name, subfolder = ''] = manifest.graph!.split('/').reverse();
  // The native runtime finds data files beside the graph by itself.
  const dataFiles = device === 'cpu' ? [] : manifest.dataFiles;
  const externalData = dataFiles.map((file) => ({ path: file.split('/').at(-1)!, data: file }));
  try {
    const model = await AutoModelForCausalLM.from_pretrained(folder.location, {
      config: new PretrainedConfig({ ...config, 'transformers.js_config': {} }),
      device: device as LocalDevice,
      // The graph's name already holds its precision, and fp32 is the dtype that adds no suffix.
      dtype: 'fp32',
      subfolder,
      model_file_name: name,
      session_options: { ...sessionOptions, externalData } as object,
    });
    return model.sessions.model;
  } catch (error) {
    const cause = briefly(messageOf(error), 300);
    const lackedMemory = /alloc|memory/i.test(cause);
    throw new Fault(
      lackedMemory ? 'engine-died' : 'unsupported-model',
      `${id} could not be started on this device (${cause}). Choose ${lackedMemory ? 'a smaller' : 'another'} model.`,
      { cause: error },
    );
  }
}

function logitsShapeOf(
  session: InferenceSession,
  config: Record<string, unknown>,
  tokens: number,
  { chunk }: DecoderLimits,
): LogitsShape {
  const logits = logitsOf(session);
  const type = logits?.type;
  if (type !== 'float32' && type !== 'float16') {
    throw new Fault(
      'unsupported-model',
      'This export has no float32 or float16 output named "logits". Export it for the task text-generation-with-past.',
    );
  }
  const declared = logits!.shape.at(-1);
  const rowLength = typeof declared === 'number' ? declared : Number(config.vocab_size ?? tokens);
  const vocabulary = Math.min(rowLength, tokens);
  return { type, rowLength, vocabulary, positions: chunk + MIN_CHUNK - 1 };
}

function cacheShapeOf(session: InferenceSession, config: Record<string, unknown>): CacheShape {
  const names = pastNames(session);
  const first = session.inputMetadata.find(({ name }) => name === names[0]);
  if (!first?.isTensor || first.shape.length !== 4) {
    throw new Fault(
      'unsupported-model',
      'This export has no key-value cache among its inputs. Export it with one (the task text-generation-with-past).',
    );
  }
  // Some exporters leave these sides symbolic.
  const side = (declared: unknown, configured: unknown): number =>
    Number(typeof declared === 'number' ? declared : configured);
  const queryHeads = Number(config.num_attention_heads);
  return {
    tensors: names.length,
    heads: side(first.shape[1], config.num_key_value_heads ?? queryHeads),
    headSize: side(first.shape[3], config.head_dim ?? Number(config.hidden_size) / queryHeads),
  };
}
