import { expect, it } from 'vitest';
import type { Repository } from './repository.ts';
import { chooseRoute, type WeightsRequest } from './route.ts';

/** `files` is one small file, or several by their sizes. */
function routeFor(files: string | Record<string, number>, wish: Partial<WeightsRequest> = {}) {
  const sizes = typeof files === 'string' ? { [files]: 1 } : files;
  const repository = {
    name: 'a/b',
    size: async (path: string) => sizes[path] ?? null,
    pull: async () => false,
  } as unknown as Repository;
  return chooseRoute(repository, {}, { device: 'cpu', shaderF16: false, ...wish });
}

it.each(['onnx/model_int8', 'model_uint8'])('runs %s.onnx as q8', async (graph) => {
  expect(await routeFor(`${graph}.onnx`)).toMatchObject({ graph, precision: 'q8' });
});

it.each<[string, Partial<WeightsRequest>, RegExp]>([
  ['onnx/model_q4.onnx', { precision: 'f16' }, /at f16\. It has weights for q4\./],
  ['onnx/model_fp16.onnx', {}, /It has weights for f16\./],
  ['model.safetensors', { precision: 'q4f16' }, /It has weights for f32, q8, q4\./],
  ['onnx/model_fp16.onnx', { device: 'webgpu' }, /This GPU cannot run the f16 ones/],
  ['onnx/decoder_model_merged.onnx', {}, /one of model\.onnx, .*model_q4f16\.onnx/],
])('says what to do with a repository that has only %s', async (file, wish, message) => {
  await expect(routeFor(file, wish)).rejects.toThrow(message);
});

it('refuses an export that ONNX Runtime has no room for, in a browser only', async () => {
  const single = { 'onnx/model_q4.onnx': 1.43e9 };
  await expect(routeFor(single, { device: 'webgpu' })).rejects.toThrow(
    /1.43 GB in one graph file.*GGUF file or checkpoint/,
  );
  expect(await routeFor(single)).toMatchObject({ precision: 'q4' });

  const split = { 'model.onnx': 1e6, 'model.onnx_data': 5e9 };
  expect(await routeFor(split, { device: 'webgpu' })).toMatchObject({ precision: 'f32' });
  await expect(routeFor(split, { device: 'wasm' })).rejects.toThrow(/5.00 GB to hold on the CPU/);
  const withSmaller = { ...split, 'model_q4.onnx': 9e8 };
  expect(await routeFor(withSmaller, { device: 'wasm' })).toMatchObject({ precision: 'q4' });
});
