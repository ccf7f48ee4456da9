import { describeServerLimits, isServerReference } from './external/openai/reference.ts';
import { badInput } from './fault.ts';
import { PRECISIONS, type Model } from './model.ts';
import type { LoadOptions, ModelSpec } from './spec.ts';

/**
 * Loads a model, and downloads it the first time. `reference` is a hub id, with `:TAG` for a GGUF
 * file or `@revision` if wanted. In Node it may also be the path of a folder or a GGUF file. In a
 * browser the model runs in a worker of its own. `http://HOST:PORT/v1[#NAME]` is a model on an
 * OpenAI-compatible server.
 */
export async function loadModel(
  reference: string | ModelSpec,
  options: LoadOptions = {},
): Promise<Model> {
  if (typeof reference === 'string' ? !reference.trim() : !reference?.id) {
    throw badInput('Name the model to load, such as "HuggingFaceTB/SmolLM2-135M-Instruct".');
  }
  const { precision, device } = options;
  if (precision && !PRECISIONS.includes(precision)) {
    throw badInput(`There is no precision "${precision}". Choose f32, q8 or q4, or leave it out.`);
  }
  if (device && device !== 'webgpu' && device !== 'wasm') {
    throw badInput(`There is no device "${device}". Choose webgpu or wasm, or leave it out.`);
  }
  const name = typeof reference === 'string' ? reference : reference.id;
  if (isServerReference(name)) {
    const { connectServer } = await import('./external/openai/connect.ts');
    const model = await connectServer(name, options);
    options.onNotice?.(
      [`${model.info.id} is a server.`, ...describeServerLimits(model.info)].join(' '),
    );
    return model;
  }
  // Imported late, so that a program which only runs the checks never loads the engine.
  const { loadLocalModel } = await import('#host');
  return loadLocalModel(reference, options);
}
