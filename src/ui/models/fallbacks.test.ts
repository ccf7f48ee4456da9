import { expect, test } from 'vitest';
import { offersFor } from '../../models/catalogue.ts';
import { fallbacksFor } from './fallbacks.ts';

const cpu = { gpu: null, threads: 8, memoryGb: 8, mobile: false };
const gpu = { ...cpu, gpu: { name: 'GPU', f16: true, maxBufferBytes: 2 ** 32 } };
const specsOf = (...given: Parameters<typeof fallbacksFor>) =>
  fallbacksFor(...given).map(({ spec }) => spec);

test('a refused download leads to the next model in the list, and not to the CPU', () => {
  const [first, second] = offersFor(gpu);
  expect(specsOf('download-refused', first.spec, gpu)).toEqual([second.spec]);
});

test('an unknown id leads to the recommended model', () => {
  const unknown = { id: 'no/such', revision: 'main', device: 'wasm' } as const;
  expect(specsOf('unknown-model', unknown, cpu)).toEqual([offersFor(cpu)[0].spec]);
});

test('a model that ran out of memory never leads to a larger one', () => {
  const [larger, smallest] = offersFor(cpu);
  expect(specsOf('engine-died', larger.spec, cpu)).toEqual([smallest.spec]);
  expect(specsOf('engine-died', smallest.spec, cpu)).toEqual([]);
});

test('a fault on the GPU leads to the CPU, with a model that can run there', () => {
  const [onCpu] = offersFor(cpu);
  expect(specsOf('bad-logits', { ...onCpu.spec, device: 'webgpu' }, gpu)[0]).toEqual(onCpu.spec);
  expect(specsOf('bad-logits', offersFor(gpu)[0].spec, gpu)).toContainEqual(onCpu.spec);
});

test('a model that the GPU cannot start leads to the CPU', () => {
  const specs = specsOf('unsupported-model', offersFor(gpu)[0].spec, gpu);
  expect(specs).toContainEqual(offersFor(cpu)[0].spec);
});
