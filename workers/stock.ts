import { AutoModelForCausalLM, PretrainedConfig, Tensor } from '@huggingface/transformers';
import type { Written } from '../src/lab/speed/row.ts';
import type { ModelSpec } from '../src/engine/spec.ts';
import { configureRuntime } from './browser/configure-runtime.ts';
import { openGpu } from './browser/gpu.ts';
import { installInBrowser } from './browser/install-in-browser.ts';
import { readJson } from '../src/engine/files/folder.ts';
import { keepLibraryLocal } from '../src/engine/external/onnx/local-only.ts';

/** Greedy. Resolves with the new ids. */
export type Write = (ids: number[], tokens: number, onToken: () => void) => Promise<number[]>;

/** The library's own `generate`, on the files and the threads that our engine has. */
export async function loadStock(spec: ModelSpec, hubUrl: string): Promise<Write> {
  const gpu = spec.device === 'webgpu' ? await openGpu(reportError) : null;
  const shaderF16 = gpu?.features.has('shader-f16') ?? false;
  const { folder, manifest } = await installInBrowser({ spec, hubUrl, shaderF16 }, () => {});

  // On the CPU it gets the plain build, which is no slower than the one that it would choose.
  configureRuntime(folder, { hasGpu: gpu !== null });
  keepLibraryLocal();
  const [name, subfolder = ''] = manifest.graph.split('/').reverse();
  const config = await readJson(folder, 'config.json');
  const model = await AutoModelForCausalLM.from_pretrained(folder.location, {
    config: new PretrainedConfig({ ...config, 'transformers.js_config': {} }),
    device: spec.device,
    dtype: 'fp32',
    subfolder,
    model_file_name: name,
    session_options: {
      ...(gpu && { executionProviders: [{ name: 'webgpu', device: gpu }] }),
      externalData: manifest.dataFiles.map((data) => ({ path: data.split('/').at(-1)!, data })),
    } as object,
  });
  // Earlier conversions call this side `batch`, and the library knows it only as `batch_size`.
  for (const { shape } of model.sessions.model.inputMetadata) {
    if (shape?.[0] === 'batch') shape[0] = 'batch_size';
  }

  return async (ids, tokens, onToken) => {
    let puts = 0;
    const sequence = (await model.generate({
      input_ids: rowOf(ids),
      attention_mask: rowOf(ids.map(() => 1)),
      max_new_tokens: tokens,
      do_sample: false,
      repetition_penalty: 1,
      // A streamer hears the prompt first, and then each token.
      streamer: { put: () => puts++ > 0 && onToken(), end: () => {} },
    } as never)) as Tensor;
    return Array.from(sequence.data as BigInt64Array, Number).slice(ids.length);
  };
}

/** From the first token to the last, which leaves out the prompt. */
export async function timeWriting(write: Write, ids: number[], tokens: number): Promise<Written> {
  const times: number[] = [];
  const written = await write(ids, tokens, () => times.push(performance.now()));
  return { msPerToken: (times.at(-1)! - times[0]) / (times.length - 1), output: written.join(' ') };
}

function rowOf(values: number[]): Tensor {
  return new Tensor('int64', BigInt64Array.from(values, BigInt), [1, values.length]);
}
