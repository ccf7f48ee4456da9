import { expect, it } from 'vitest';
import { Engine } from '../runtime/engine.ts';
import { chooseEach } from '../runtime/sampler.ts';
import { Scheduler } from '../runtime/scheduler.ts';
import { Tokenizer } from '../runtime/tokenizer.ts';
import { SMOLLM_REFERENCE } from '../testing/reference.ts';
import { useScratch } from '../testing/scratch.ts';
import { tinyModel } from '../testing/tiny-model.ts';
import { tinyTokenizerFiles } from '../testing/tiny-tokenizer.ts';
import { loadLocalModel } from './node/host.ts';
import { knownAnswerOf, selfTest } from './self-test.ts';

const folderOf = useScratch();
const tiny = (options) => loadLocalModel(folderOf(tinyModel(options)), { precision: 'f32' });
const failed = (message) => ({ code: 'bad-logits', message: expect.stringMatching(message) });

/** A model that says it is of real size, whose logits are `predict` of the ids so far. */
function modelOf(predict, info = {}) {
  const files = tinyTokenizerFiles();
  const tokenizer = new Tokenizer({
    definition: files['tokenizer.json'],
    settings: files['tokenizer_config.json'],
    endIds: [],
  });
  const decoder = {
    limits: { rows: 1, chunk: 256, cacheBytes: 0, lastLogitsOnly: true },
    bytesPerToken: 0,
    open: async () => ({ ids: [] }),
    forward: async ([{ sequence, ids, draws }]) => {
      sequence.ids.push(...ids);
      return [chooseEach([predict(sequence.ids)], draws, tokenizer.size)];
    },
    close() {},
    forget() {},
  };
  const facts = { id: 'a/b', revision: 'main', precision: 'f32', contextLength: 2048 };
  const scheduler = new Scheduler(decoder, async () => {});
  return new Engine({ ...facts, parameters: 5e8, ...info }, tokenizer, scheduler);
}

/** Expects what followed the last six ids before, if that lies within `reach` of them. */
const copier = (reach) => (ids) => {
  const seen = String.fromCharCode(...ids.slice(-reach));
  const at = seen.slice(0, -1).lastIndexOf(seen.slice(-6));
  const logits = new Float32Array(258);
  logits[at < 0 ? 32 : seen.charCodeAt(at + 6)] = at < 0 ? 1 : 9;
  return logits;
};

it.each([
  { family: 'llama' },
  { family: 'qwen2' },
  { family: 'qwen3' },
  { config: { max_position_embeddings: 32 } },
])('passes the tiny model %o, and leaves nothing in its cache', async (options) => {
  const model = await tiny(options);
  await selfTest(model);
  const prompt = await model.render([{ role: 'user', content: 'The' }]);
  expect((await model.generate({ prompt, maxTokens: 1 }))[0].cachedTokens).toBe(0);
});

it('catches a decoder that goes wrong only in passes of over 32 tokens, with the same top tokens', async () => {
  const model = await tiny({});
  const { decoder } = model.scheduler;
  const forward = decoder.forward.bind(decoder);
  decoder.forward = async (feeds) => {
    const choices = await forward(feeds);
    const blur = (choice) => ({ ...choice, entropyBits: choice.entropyBits + 0.1 });
    return feeds[0].ids.length > 32 ? choices.map((row) => row.map(blur)) : choices;
  };
  await expect(selfTest(model)).rejects.toMatchObject(failed(/whole and in parts.*on the CPU/));
});

it('catches one that cannot see further back than 32 tokens, however they were read', async () => {
  await selfTest(modelOf(copier(2048)));
  const blind = modelOf(copier(32), { id: 'mlc-ai/Qwen3-0.6B-q4f32_1-MLC' });
  await expect(selfTest(blind)).rejects.toMatchObject(failed(/could not repeat.*own engine/));
});

it('catches NaN logits', async () => {
  const model = modelOf(() => new Float32Array(258).fill(NaN));
  await expect(selfTest(model)).rejects.toMatchObject(failed(/NaN or flat.*on the CPU/));
});

it('holds a known model to its reference values, unless its weights are rounded or have changed', async () => {
  const { model: id, cases } = SMOLLM_REFERENCE;
  const { promptIds, greedyIds, logprob, entropyBits } = cases[2];
  const known = { id, precision: 'f32', weightsChecksum: '8a72bd3677cd76c9' };
  const { prompt, answer } = knownAnswerOf(known);
  expect(prompt).toHaveLength(64);
  expect([...prompt, ...answer]).toEqual([...promptIds, ...greedyIds]);

  function offBy(bits, changes = {}) {
    const model = modelOf(copier(2048), { ...known, ...changes });
    const score = model.score.bind(model);
    const tokens = logprob.map((value, at) => ({
      logprob: value,
      entropyBits: entropyBits[at] + bits,
    }));
    model.score = async (prefix, forced) =>
      String(prefix) === String(prompt)
        ? { tokens: tokens.slice(-forced.length) }
        : score(prefix, forced);
    return selfTest(model);
  }
  await offBy(0.001);
  await expect(offBy(0.1)).rejects.toMatchObject(failed(/not the known ones/));
  await offBy(1, { precision: 'q4' });
  await offBy(1, { weightsChecksum: 'retrained' });
});
