// What every engine must do, with any model. It uses no test runner, so it also runs in a page.
import { expect } from 'chai';
import type { Fault } from '../fault.ts';
import { textOf, type GenerateRequest, type Token, type LoadedModel } from '../model.ts';

const STORY =
  'Once there was a miller who kept bees behind the mill. Every spring he carried the hives up ' +
  'to the orchard, and every autumn he carried them down again. One year the river rose so high ' +
  'that the bridge was swept away, and he had to think of something else. He sat on the wall for ' +
  'a long time, watching the water, and at last he went to the barn and began to build a';
const HOT = { temperature: 1, topK: 0, topP: 1 };

const idsOf = (tokens: Token[]) => tokens.map(({ id }) => id);
const tick = () => new Promise((resolve) => setTimeout(resolve));

async function setUp(model: LoadedModel) {
  await model.forget();
  const prompt = (await model.tokenize(STORY)).slice(0, 70);
  const one = async (request: Partial<GenerateRequest> = {}, onToken?, signal?) =>
    (await model.generate({ prompt, maxTokens: 12, ...request }, onToken, signal))[0];
  const cold = async (request: Partial<GenerateRequest> = {}) => {
    await model.forget();
    return one(request);
  };
  const filler = (length: number) => Array.from({ length }, (_, at) => prompt[at % prompt.length]);

  /** In half precision a near tie may fall either way, and the replies then part. */
  function expectSame(found: Token[], expected: Token[]) {
    const isExact = model.info.precision === 'f32';
    if (isExact) expect(idsOf(found)).to.deep.equal(idsOf(expected));
    for (const [at, token] of found.entries()) {
      const tolerance = isExact ? 0.001 : 0.3;
      expect(token.entropyBits).to.be.closeTo(expected[at].entropyBits, tolerance);
      if (token.id !== expected[at].id) break;
      expect(token.logprob).to.be.closeTo(expected[at].logprob, tolerance);
    }
  }
  return { model, prompt, one, cold, filler, expectSame };
}

/** The code of the fault that `work` fails with. */
function faultOf(work: Promise<unknown>): Promise<string> {
  return work.then(
    () => 'none',
    (error: Fault) => error.code,
  );
}

const CASES: Record<string, (tools: Awaited<ReturnType<typeof setUp>>) => Promise<void>> = {
  async 'renders a chat, in which a control token that a message spells out stays text'({ model }) {
    const plain = await model.render([{ role: 'user', content: 'Why is the sea salty?' }]);
    expect(plain).to.contain('Why is the sea salty?');
    const ids = await model.tokenize(plain);
    const nested = await model.tokenize(await model.render([{ role: 'user', content: plain }]));
    const openings = (all: number[]) => all.filter((id) => id === ids[0]).length;
    expect(openings(nested)).to.equal(openings(ids));
  },

  async 'continues raw text or ids, and streams the records that it returns'(tools) {
    const { model, one, cold, expectSame } = tools;
    const streamed: Token[] = [];
    const result = await one({ prompt: STORY }, (token) => streamed.push(token));
    const ids = await model.tokenize(STORY);
    expect(streamed).to.deep.equal(result.tokens).and.to.have.length(12);
    expect(result).to.include({ text: textOf(streamed), finishReason: 'token-limit' });
    expect(result).to.include({ promptTokens: ids.length, cachedTokens: 0 });
    expect(result.computeMs).to.be.above(0);
    for (const { id, logprob, entropyBits, alternatives } of streamed) {
      expect(alternatives[0]).to.include({ id, logprob });
      // Entropy counts the whole distribution, so it is more than the share of the top five.
      const shares = alternatives.map((other) => -Math.exp(other.logprob) * other.logprob);
      expect(entropyBits).to.be.above(shares.reduce((sum, share) => sum + share) / Math.LN2);
    }
    expectSame((await cold({ prompt: ids })).tokens, streamed);
  },

  async 'scores supplied tokens as it would have written them, across prefill chunks'(tools) {
    const { model, one, filler, expectSame } = tools;
    const prompt = filler(257);
    const written = await one({ prompt, maxTokens: 24, sampling: HOT, seed: 2 });
    await model.forget();
    const scored = await model.score(prompt, idsOf(written.tokens));
    expectSame(scored.tokens, written.tokens);
    expect(scored).to.include({ promptTokens: 257, cachedTokens: 0 });

    await model.forget();
    const long = await model.score(prompt.slice(0, 120), [
      ...prompt.slice(120),
      written.tokens[0].id,
    ]);
    expect(long.tokens).to.have.length(138);
    expectSame(long.tokens.slice(-1), written.tokens.slice(0, 1));
    expect((await model.score(prompt, '')).tokens).to.deep.equal([]);
  },

  async 'keeps characters whole that are split between tokens, each with its entropy'({ model }) {
    const text = '单 👩‍🔬 𓅓';
    const { tokens } = await model.score('Signs:', text);
    expect(textOf(tokens)).to.equal(text);
    expect(idsOf(tokens)).to.deep.equal(await model.tokenize(text));
    expect(tokens.map((token) => token.text)).to.include('');
    for (const { entropyBits } of tokens) expect(entropyBits).to.be.above(0);
  },

  async 'keeps its cache while a prompt only grows'({ model, prompt, one, cold, expectSame }) {
    let ids = prompt;
    const expectWarm = ({ promptTokens, cachedTokens }, added: number) => {
      expect(promptTokens).to.be.at.most(added + 2);
      expect(promptTokens + cachedTokens).to.equal(ids.length);
    };
    // Two answers of one token are weighed, and then the prompt itself is continued.
    await model.score(ids, [prompt[1]]);
    expectWarm(await model.score(ids, [prompt[2]]), 0);
    let reply = await one();
    expectWarm(reply, 0);
    // The reply alone is added, and then the reply with more.
    for (const added of [[], prompt.slice(0, 3)]) {
      ids = [...ids, ...idsOf(reply.tokens), ...added];
      reply = await one({ prompt: ids, maxTokens: 4 });
      expectWarm(reply, added.length);
    }
    // A planted text is scored, and then continued.
    ids = [...ids, ...idsOf(reply.tokens)];
    expectWarm(await model.score(ids, prompt.slice(0, 5)), 0);
    ids = [...ids, ...prompt.slice(0, 5)];
    reply = await one({ prompt: ids });
    expectWarm(reply, 0);
    expectSame(reply.tokens, (await cold({ prompt: ids })).tokens);
  },

  async 'answers a branch or a start of the last prompt as a cold cache does'(tools) {
    const { prompt, one, cold, expectSame } = tools;
    for (const ids of [
      [...prompt.slice(0, 40), ...prompt.slice(0, 3)],
      prompt.slice(0, 40),
      prompt,
    ]) {
      await one();
      expectSame((await one({ prompt: ids })).tokens, (await cold({ prompt: ids })).tokens);
    }
  },

  async 'gives each of many overlapping calls what it gives it alone'(tools) {
    const { prompt, one, cold, expectSame } = tools;
    const requests = Array.from({ length: 18 }, (_, at) => ({
      prompt: prompt.slice(at % 3, 4 + ((at * 13) % 60)),
      maxTokens: 2 + ((at * 7) % 15),
      sampling: HOT,
      seed: at,
    }));
    const calls = [];
    for (const [at, request] of requests.entries()) {
      calls.push(one(request));
      // The last ones arrive in the middle of a pass.
      if (at > 12) await tick();
    }
    for (const [at, { tokens }] of (await Promise.all(calls)).entries()) {
      expectSame(tokens, (await cold(requests[at])).tokens);
    }
  },

  async 'samples by the seed'({ model, prompt, one, expectSame }) {
    const request = { prompt, maxTokens: 12, sampling: HOT, seed: 5 };
    const streamed: Token[][] = [[], [], []];
    const samples = await model.generate({ ...request, n: 3 }, (token, n) =>
      streamed[n].push(token),
    );
    expect(samples.map(({ tokens }) => tokens)).to.deep.equal(streamed);
    expect(new Set(streamed.map((tokens) => idsOf(tokens).join())).size).to.equal(3);
    expectSame((await one(request)).tokens, streamed[0]);
  },

  async 'reports the raw distribution, at temperature 0 as under any setting'({ cold }) {
    const [greedy] = (await cold({ maxTokens: 1 })).tokens;
    expect(greedy.entropyBits).to.be.above(0.001);
    expect(greedy.logprob).to.be.below(0);
    for (const sampling of [HOT, { temperature: 0.1, topK: 2, topP: 0.3 }]) {
      const [token] = (await cold({ maxTokens: 1, sampling })).tokens;
      expect(token.entropyBits).to.be.closeTo(greedy.entropyBits, 1e-4);
      expect(token.alternatives[1].logprob).to.be.closeTo(greedy.alternatives[1].logprob, 1e-4);
    }
  },

  async 'ends before a stop string, or at the end of its turn'({ model, one, cold }) {
    const { text } = await one();
    const stop = text.slice(5, 7);
    expect(await cold({ stop: [stop] })).to.include({
      text: text.split(stop)[0],
      finishReason: 'stop-string',
    });
    const prompt = await model.render([{ role: 'user', content: 'Say hello.' }]);
    let reply;
    for (let seed = 0; seed < 20 && reply?.finishReason !== 'end'; seed++) {
      reply = await one({ prompt, maxTokens: 60, sampling: HOT, seed });
    }
    expect([reply.finishReason, reply.tokens.at(-1).text]).to.deep.equal(['end', '']);
  },

  async 'stops at any point, also twice in a row, and is as good as new afterwards'(tools) {
    const { model, prompt, one, filler, expectSame } = tools;
    const seeded = { sampling: HOT, seed: 7 };
    const fresh = await one(seeded);
    const long = filler(Math.min(2000, model.info.contextLength - 20));
    const stops = {
      async before(controller: AbortController) {
        controller.abort();
        const result = await one({}, undefined, controller.signal);
        expect(result).to.deep.include({ finishReason: 'stopped', tokens: [], promptTokens: 0 });
      },
      async inPrefill(controller: AbortController) {
        await model.forget();
        const call = one({ prompt: long }, undefined, controller.signal);
        await tick();
        controller.abort();
        expect(await call).to.deep.include({ finishReason: 'stopped', tokens: [] });
        expect((await call).promptTokens).to.be.below(long.length);
      },
      async inDecode(controller: AbortController) {
        const result = await one({ maxTokens: 200 }, () => controller.abort(), controller.signal);
        expect(result.finishReason).to.equal('stopped');
        expect(result.tokens).to.not.deep.equal([]);
      },
      async inScoring(controller: AbortController) {
        await model.forget();
        const call = model.score(prompt.slice(0, 2), long, controller.signal);
        await tick();
        controller.abort();
        expect((await call).tokens.length).to.be.below(long.length);
      },
      async whenIdle(controller: AbortController) {
        await one({ maxTokens: 1 }, undefined, controller.signal);
        controller.abort();
      },
    };
    for (const stop of Object.values(stops)) {
      await stop(new AbortController());
      await stop(new AbortController());
      expectSame((await one(seeded)).tokens, fresh.tokens);
    }
  },

  async 'fills the context window, and refuses what goes past it'({ model, one, filler }) {
    const { contextLength: limit } = model.info;
    const last = await one({ prompt: filler(limit - 1) });
    expect([last.finishReason, last.tokens.length]).to.deep.equal(['context-full', 1]);
    for (const prompt of [filler(limit), filler(limit + 1), 'x'.repeat(1e7)]) {
      expect(await faultOf(one({ prompt }))).to.equal('context-overflow');
    }
    expect(await faultOf(model.score(filler(limit - 1), filler(2)))).to.equal('context-overflow');
    expect((await model.score(filler(limit - 1), filler(1))).tokens).to.have.length(1);
  },

  async "lets a person's request go ahead of background work, which resumes unharmed"(tools) {
    const { model, prompt, one, cold, expectSame } = tools;
    const request = { maxTokens: 40, background: true };
    const order: string[] = [];
    let urgent: Promise<unknown> | undefined;
    const interrupted = await one(request, () => {
      urgent ??= one({ prompt: prompt.slice(9, 12), maxTokens: 2 }).then(() =>
        order.push('urgent'),
      );
    });
    expect(order).to.deep.equal(['urgent']);
    expect(interrupted).to.include({ promptTokens: prompt.length, cachedTokens: 0 });
    expectSame(interrupted.tokens, (await cold(request)).tokens);

    model.holdBackground(true);
    const held = one({ background: true, maxTokens: 1 }).then(() => order.push('held'));
    await one().finally(() => order.push('person'));
    model.holdBackground(false);
    await held;
    expect(order).to.deep.equal(['urgent', 'person', 'held']);
  },

  async 'refuses bad requests, and goes on working'({ one }) {
    const requests = [
      { prompt: '' },
      { prompt: [1, 1e7] },
      { prompt: [-1] },
      { maxTokens: 0 },
      { sampling: { ...HOT, temperature: NaN } },
    ];
    for (const request of requests) expect(await faultOf(one(request))).to.equal('bad-input');
    expect((await one({ maxTokens: 2 })).tokens).to.have.length(2);
  },
};

/** Each case empties the cache first, so one loaded model serves them all, one after another. */
export const CONTRACT = Object.entries(CASES).map(([name, check]) => ({
  name,
  run: async (model: LoadedModel) => check(await setUp(model)),
}));

/** For a model that computes NaN or flat logits, as after a silent GPU failure. */
export async function expectNonsenseRefused(model: LoadedModel): Promise<void> {
  const { prompt, one } = await setUp(model);
  const streamed: Token[] = [];
  expect(await faultOf(one({}, (token) => streamed.push(token)))).to.equal('bad-logits');
  expect(await faultOf(model.score(prompt, prompt))).to.equal('bad-logits');
  expect(streamed).to.deep.equal([]);
}
