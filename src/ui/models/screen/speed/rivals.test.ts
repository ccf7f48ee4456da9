import { expect, it } from 'vitest';
import { mlc, situation, smol, stored } from '../../fit/testing/situations.ts';
import { webLlmBeside } from './rivals.ts';

const ours = smol('135M', 'webgpu');
const build = mlc('SmolLM2-135M-Instruct', 'f32');

it("offers WebLLM's build at our precision, and names its download unless it is stored", () => {
  expect(webLlmBeside(ours, 'f32', situation())).toEqual({ spec: build, downloadBytes: 270e6 });
  const having = situation({ stored: [stored(build)] });
  expect(webLlmBeside(ours, 'f32', having)).toEqual({ spec: build, downloadBytes: 0 });
});

it('offers no WebLLM without a GPU, or beside itself', () => {
  expect(webLlmBeside(smol('135M'), 'f32', situation({ gpu: null }))).toBeNull();
  expect(webLlmBeside(build, 'f32', situation())).toBeNull();
});
