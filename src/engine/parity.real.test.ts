import { expect, it } from 'vitest';
import { loadLocalModel } from './hosts/node/host.ts';
import { entropyError, fixture, idsOf, SMOLLM_REFERENCE } from './testing/reference.ts';

const { model: id, cases } = SMOLLM_REFERENCE;
const requestOf = ({ promptIds, greedyIds }) => ({
  prompt: promptIds,
  maxTokens: greedyIds.length,
});

it('equals float32 PyTorch: the same ids, and entropy within 0.001 bits', async () => {
  const model = await loadLocalModel(id, { precision: 'f32' });
  const compare = async (expected) => {
    const rendered = await model.render([{ role: 'user', content: expected.prompt }]);
    expect(await model.tokenize(rendered)).toEqual(expected.promptIds);
    const [{ tokens, text }] = await model.generate(requestOf(expected));
    expect([idsOf(tokens), text]).toEqual([expected.greedyIds, expected.text]);
    expect(entropyError(tokens, expected.entropyBits)).toBeLessThan(0.001);
    tokens.forEach(({ logprob }, at) => expect(logprob).toBeCloseTo(expected.logprob[at], 3));
  };
  await Promise.all(cases.map(compare));
});

it.each([
  ['q8', 0.95],
  ['q4', 0.8],
])(
  'at %s keeps most top tokens, and gives the same bits in any batch',
  async (precision, share) => {
    const model = await loadLocalModel(id, { precision });
    const together = await Promise.all(cases.map((each) => model.generate(requestOf(each))));
    const fresh = await loadLocalModel(id, { precision });
    for (const at of [2, 1]) {
      expect((await fresh.generate(requestOf(cases[at])))[0].tokens).toEqual(
        together[at][0].tokens,
      );
    }

    const agreements = [];
    for (const { promptIds, greedyIds } of cases) {
      const { tokens } = await model.score(promptIds, greedyIds);
      agreements.push(...tokens.map((token) => token.alternatives[0].id === token.id));
    }
    expect(agreements.filter(Boolean).length / agreements.length).toBeGreaterThan(share);
  },
);

it("gives llama.cpp's token ids for many scripts, digits, emoji and code", async () => {
  const { texts, ids } = JSON.parse(fixture('llama-cpp-tokens.json').toString());
  const model = await loadLocalModel(id, { precision: 'q8' });
  const ours = await Promise.all(texts.map((text) => model.tokenize(text)));
  expect(ours).toEqual(ids['SmolLM2-135M-Instruct']);
});
