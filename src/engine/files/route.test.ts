import { expect, it } from 'vitest';
import type { Repository } from './repository.ts';
import { chooseRoute, type Wish } from './route.ts';

function routeFor(file: string, wish: Partial<Wish> = {}) {
  const repository = {
    name: 'a/b',
    size: async (path: string) => (path === file ? 1 : null),
    pull: async () => false,
  } as unknown as Repository;
  return chooseRoute(repository, {}, { device: 'cpu', shaderF16: false, ...wish });
}

it.each(['onnx/model_int8', 'model_uint8'])('runs %s.onnx as q8', async (graph) => {
  expect(await routeFor(`${graph}.onnx`)).toMatchObject({ graph, precision: 'q8' });
});

it.each<[string, Partial<Wish>, RegExp]>([
  ['onnx/model_q4.onnx', { precision: 'f16' }, /at f16\. It has weights for q4\./],
  ['onnx/model_fp16.onnx', {}, /It has weights for f16\./],
  ['model.safetensors', { precision: 'q4f16' }, /It has weights for f32, q8, q4\./],
  ['onnx/model_fp16.onnx', { device: 'webgpu' }, /This GPU cannot run the f16 ones/],
  ['onnx/decoder_model_merged.onnx', {}, /one of model\.onnx, .*model_q4f16\.onnx/],
])('says what to do with a repository that has only %s', async (file, wish, message) => {
  await expect(routeFor(file, wish)).rejects.toThrow(message);
});
