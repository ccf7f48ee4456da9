import { afterAll, beforeAll, beforeEach, describe, expect, it } from 'vitest';
import { modelName } from '../../lab/runs/labels.ts';
import { loadLocalModel, nameModel } from '../hosts/node/host.ts';
import { startMockHub } from '../testing/mock-hub.ts';
import { entropyError, fixture, idsOf, TINY_REFERENCE } from '../testing/reference.ts';
import { useScratch } from '../testing/scratch.ts';
import { PEFT_REFERENCE, tinyAdapter } from '../testing/tiny-adapters.ts';
import { tinyModel, writeFiles } from '../testing/tiny-model.ts';
import { readAdapterConfig } from './adapter-config.ts';

const folderOf = useScratch();
const json = (value) => Buffer.from(JSON.stringify(value));
let hub;

beforeAll(async () => {
  hub = await startMockHub();
  process.env.HF_ENDPOINT = hub.url;
});
beforeEach(() => {
  process.env.SECOND_THOUGHT_CACHE = folderOf();
  hub.requests.length = hub.downloads.length = 0;
});
afterAll(() => hub.close());

async function errorAgainstPeft(model, name = 'plain') {
  const { greedyIds, entropyBits } = PEFT_REFERENCE.cases[name];
  const loaded = await loadLocalModel(model);
  const { tokens } = await loaded.score(PEFT_REFERENCE.promptIds, greedyIds);
  const isSame = `${idsOf(tokens.map((token) => token.alternatives[0]))}` === `${greedyIds}`;
  return isSame ? entropyError(tokens, entropyBits) : Infinity;
}

it.each(Object.keys(PEFT_REFERENCE.cases))('an adapter matches PEFT: %s', async (name) => {
  expect(await errorAgainstPeft(folderOf(tinyAdapter(name)), name)).toBeLessThan(0.001);
});

it('goes on a quantised base, and on a GGUF file whose rows are permuted', async () => {
  const adapter = folderOf(tinyAdapter());
  const { greedyIds, entropyBits } = PEFT_REFERENCE.cases.plain;
  const errorOn = async (model, precision) => {
    const loaded = await loadLocalModel(model, { precision });
    return entropyError(
      (await loaded.score(PEFT_REFERENCE.promptIds, greedyIds)).tokens,
      entropyBits,
    );
  };
  expect(await errorOn('tiny/llama', 'q8')).toBeGreaterThan(0.5);
  expect(await errorOn(adapter, 'q8')).toBeLessThan(0.2);
  const file = `${folderOf({ 'base.gguf': fixture('lora-base.gguf') })}/base.gguf`;
  expect(await errorOn(`${adapter}+${file}`, 'f32')).toBeLessThan(0.001);
});

it('is switched off for one request, which shares no cache with the others', async () => {
  const model = await loadLocalModel(folderOf(tinyAdapter('dora')));
  const request = { prompt: PEFT_REFERENCE.promptIds, maxTokens: 16 };
  for (let round = 0; round < 2; round++) {
    const replies = await Promise.all(
      [true, false].map((adapter) => model.generate({ ...request, adapter })),
    );
    expect(replies.map(([{ tokens }]) => idsOf(tokens))).toEqual([
      PEFT_REFERENCE.cases.dora.greedyIds,
      TINY_REFERENCE.cases.qwen2.greedyIds,
    ]);
  }
  const fixed = await loadLocalModel(folderOf(tinyAdapter('own-head')));
  await expect(fixed.generate({ ...request, adapter: false })).rejects.toThrow(
    /cannot be switched off/,
  );
});

it('an adapter from the hub goes on a base that is installed already, with no download', async () => {
  expect(await errorAgainstPeft('tiny/qwen2', 'patterns')).toBeGreaterThan(0.1);
  const config = hub.repositories['tiny/qwen2']['config.json'];
  hub.repositories['tiny/lora'] = { ...tinyAdapter('patterns'), 'config.json': config };
  hub.requests.length = 0;
  expect(await errorAgainstPeft('tiny/lora', 'patterns')).toBeLessThan(0.001);
  expect(hub.requests.filter((line) => line.includes('qwen2'))).toEqual([]);
});

it('asks for a base that is a path on another machine, and follows the one given', async () => {
  const adapter = folderOf(tinyAdapter('plain', { base_model_name_or_path: '/mnt/gone/base' }));
  await expect(loadLocalModel(adapter)).rejects.toThrow(/mnt\/gone\/base.*\+BASE/);
  const base = folderOf(tinyModel());
  const named = modelName(await nameModel(`${adapter}+${base}`));
  expect(await errorAgainstPeft(named)).toBeLessThan(0.001);
  writeFiles(base, tinyModel({ tamper: (_, values) => values.reverse() }));
  expect(await errorAgainstPeft(named)).toBeGreaterThan(0.1);
});

it('only an adapter on this machine may name a folder of it', async () => {
  const files = tinyAdapter('plain', { base_model_name_or_path: folderOf(tinyModel()) });
  expect(await errorAgainstPeft(folderOf(files))).toBeLessThan(0.001);
  hub.repositories['tiny/lora'] = files;
  await expect(loadLocalModel('tiny/lora')).rejects.toThrow(/neither a hub id/);
  expect(await errorAgainstPeft('tiny/lora+tiny/llama')).toBeLessThan(0.001);
});

it("the adapter's chat template wins, wherever each is kept", async () => {
  const base = folderOf({ ...tinyModel(), 'chat_template.jinja': Buffer.from('base') });
  const rendered = async (settings) => {
    const adapter = folderOf({ ...tinyAdapter(), 'tokenizer_config.json': json(settings) });
    const model = await loadLocalModel(`${adapter}+${base}`);
    return model.render([{ role: 'user', content: 'Hello' }]);
  };
  expect(await rendered({ chat_template: 'own' })).toBe('own');
  expect(await rendered({})).toBe('base');
  await expect(rendered({ added_tokens_decoder: { 258: {} } })).rejects.toThrow(/adds tokens/);
});

it("finds a base by its path in Transformers' cache", () => {
  const revision = 'a'.repeat(40);
  const path = `/home/me/.cache/huggingface/hub/models--Qwen--Qwen3-0.6B/snapshots/${revision}`;
  const { base } = readAdapterConfig({ peft_type: 'LORA', base_model_name_or_path: path });
  expect(base.onHub).toEqual({ id: 'Qwen/Qwen3-0.6B', revision });
});

describe('what would be computed wrongly is refused by name', () => {
  it.each([
    [{ peft_type: 'IA3' }, /peft_type is "IA3"/],
    [{ task_type: 'SEQ_CLS' }, /task_type is "SEQ_CLS"/],
    [{ init_lora_weights: 'pissa' }, /init_lora_weights is "pissa"/],
    [{ layer_replication: [[0, 2]] }, /layer_replication/],
    [{ alora_invocation_tokens: [1] }, /alora_invocation_tokens/],
    [{ lora_bias: true }, /lora_bias is true/],
    [{ use_something_new: true }, /use_something_new/],
    [{ alpha_pattern: { '(.*)*x': 2 } }, /alpha_pattern/],
    [{ alpha_pattern: { '[': 2 } }, /alpha_pattern/],
    [{ base_model_name_or_path: null }, /does not name its base/],
    [{ base_model_name_or_path: 'tiny/mamba' }, /goes on a base.*model_type is "mamba"/],
  ])('before any weights are downloaded: %j', async (config, message) => {
    const model = folderOf(tinyAdapter('plain', config));
    await expect(loadLocalModel(model)).rejects.toThrow(message);
    expect(hub.downloads).toEqual([]);
  });

  it.each([
    [{ base_model_name_or_path: 'tiny/qwen3' }, /does not fit model.layers.0.self_attn/],
    [{ use_dora: true }, /DoRA magnitudes/],
  ])('by its tensors: %j', async (config, message) => {
    const model = folderOf(tinyAdapter('plain', config));
    await expect(loadLocalModel(model)).rejects.toThrow(message);
  });
});
