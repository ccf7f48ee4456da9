import { expect, it } from 'vitest';
import { isWhollyStored, nameParts } from './inventory.ts';

const spec = { id: 'tiny/llama', revision: 'main', device: 'wasm', precision: null };

it.each([
  [true, spec, spec, 'ready'],
  [false, spec, spec, 'incomplete'],
  [false, spec, spec, 'damaged'],
  [false, spec, { revision: 'v2' }, 'ready'],
  [false, spec, { precision: 'q4' }, 'ready'],
  // Left to itself, the loader may choose other files for each device.
  [false, spec, { device: 'webgpu' }, 'ready'],
  [true, { ...spec, precision: 'q4' }, { device: 'webgpu' }, 'ready'],
  [true, { ...spec, id: 'folder:mine' }, { device: 'webgpu' }, 'ready'],
  [true, { ...spec, id: 'mlc-ai/Qwen3-0.6B-q4f16_1-MLC' }, { precision: 'q4f16' }, 'ready'],
])('is %s that %o is stored, given one with %o that is %s', (expected, wanted, change, state) => {
  expect(isWhollyStored(wanted, [{ spec: { ...wanted, ...change }, state }])).toBe(expected);
});

it('names each part once, and leaves no file unnamed', () => {
  const names = ['new-thing.onnx', 'pyodide.asm-1.wasm', 'python_stdlib-1.zip', 'sql-wasm-1.wasm'];
  const files = names.map((name) => ({ url: `assets/${name}` }));
  expect(nameParts(files)).toBe('SQL, Python and screens');
});
