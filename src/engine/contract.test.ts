import { beforeAll, describe, expect, it } from 'vitest';
import { loadLocalModel } from './hosts/node/host.ts';
import { entropyError, fixture, idsOf, TINY_REFERENCE } from './testing/reference.ts';
import { useScratch } from './testing/scratch.ts';
import { tinyModel } from './testing/tiny-model.ts';
import { logitsSource, useStandIn } from './external/webllm/testing/stand-in.ts';
import { CONTRACT, expectNonsenseRefused } from './testing/contract.ts';

const folderOf = useScratch();
const standIn = useStandIn();

const qwen = (options) => tinyModel({ family: 'qwen2', ...options });
const native = (files) => loadLocalModel(folderOf(files), { precision: 'f32' });

const ENGINES = {
  'our kernels': (tamper) => native(qwen({ tamper })),
  "ONNX on another tool's export": () => {
    const { 'model.safetensors': weights, ...rest } = qwen({});
    return native({ ...rest, 'onnx/model.onnx': fixture('genai-qwen2.onnx') });
  },
  async WebLLM(tamper) {
    standIn.weights = await logitsSource(
      folderOf(qwen({ tamper, config: { max_position_embeddings: 8192 } })),
    );
    return standIn.load();
  },
};

describe.each(Object.entries(ENGINES))('%s', (_, load) => {
  let model;
  beforeAll(async () => void (model = await load()));

  it('matches PyTorch', async () => {
    const { promptIds: prompt, cases } = TINY_REFERENCE;
    const [{ tokens }] = await model.generate({ prompt, maxTokens: 16 });
    expect(idsOf(tokens)).toEqual(cases.qwen2.greedyIds);
    expect(entropyError(tokens, cases.qwen2.entropyBits)).toBeLessThan(0.001);
  });

  for (const { name, run } of CONTRACT) it(name, () => run(model));
});

describe.each(['our kernels', 'WebLLM'])('%s', (engine) => {
  it.each([NaN, 0])('gives no token when its last layer is all %s', async (value) => {
    const tamper = (name, values) => name === 'model.norm.weight' && values.fill(value);
    await expectNonsenseRefused(await ENGINES[engine](tamper));
  });
});
