import { describe, expect, it } from 'vitest';
import { GREEDY } from '../engine/model.ts';
import { ReplaySession, replyAgain } from './replay.ts';
import { runStrategy } from './testing/run-strategy.ts';
import { scriptedModel } from './testing/scripted-model.ts';
import { answerOf, fullText } from './trace.ts';

const ASKED = '[user]How many of the 9?[assistant]';
const info = { thinking: true };
const think = { mode: 'on', maxTokens: 1000 };
const run = (script, request = {}, strategy = 'none') =>
  runStrategy(strategy, script, { info, think, ...request });
const tokensOf = async (text) => (await scriptedModel([]).score([], text)).tokens;

/** Keeps each request that the model gets. */
function watched(script, traits = info) {
  const generator = scriptedModel(script, traits);
  const [requests, { generate }] = [[], generator];
  generator.generate = (request, ...rest) => (requests.push(request), generate(request, ...rest));
  return { generator, requests };
}

describe('with Think on', () => {
  it('thinks beyond the limit on answers, and then answers from the thought', async () => {
    const script = ['Count them.\n</think>ignored', 'Four.'];
    const { kinds, answer, prompts } = await run(script, { settings: { maxTokens: 5 } });
    expect([kinds, answer]).toEqual(['think draft', 'Four.']);
    expect(prompts).toEqual([`${ASKED}<think>\n`, `${ASKED}<think>\nCount them.\n</think>\n\n`]);
  });

  it('samples as asked, else as the makers advise, else as is usual', async () => {
    const makers = { temperature: 0.8, topK: 20, topP: 0.9 };
    const used = async (request) =>
      (await run(['a', 'b'], request)).trace.stages.map((stage) => stage.sampling);
    const advised = { info: { ...info, sampling: makers } };
    expect(await used({ ...advised, sampling: GREEDY })).toEqual([GREEDY, GREEDY]);
    expect(await used(advised)).toEqual([makers, makers]);
    expect((await used({}))[0]).toMatchObject({ temperature: 0.6, topP: 0.95 });
  });

  it('makes the model answer after a sustained loop', async () => {
    const { generator, requests } = watched([{ text: 'Hm. Hm.', finishReason: 'loop' }, 'Four.']);
    expect((await run([], { generator })).answer).toBe('Four.');
    expect(requests[0].stopOnLoop).toBe('sustained');
  });

  it('gives the answer the very tokens that were thought, so that the cache holds', async () => {
    const { generator, requests } = watched(['ЖЖ', 'Four.']);
    const { tokenize } = generator;
    generator.tokenize = (text) => tokenize(text.replace('ЖЖ', 'Щ'));
    await run([], { generator });
    expect(String.fromCodePoint(...requests[1].prompt)).toContain('ЖЖ');
  });

  it('leaves the answer its room in the window', async () => {
    const { trace, answer } = await run(['x'.repeat(999), 'y'.repeat(50)], {
      info: { ...info, contextLength: 300 },
      settings: { maxTokens: 50 },
    });
    const [thought, draft] = trace.stages;
    expect([thought.endReason, answer.length]).toEqual(['token-limit', 50]);
    expect(draft.input.length + 50).toBeLessThanOrEqual(300);
  });

  it('repairs a sum after the same thought', async () => {
    const { answer, prompts } = await run(['Add.', '2 + 2 = 5 in all.', 'in all.'], {}, 'auto');
    expect(answer).toBe('2 + 2 = 4 in all.');
    expect(prompts[2]).toBe(`${prompts[1]}2 + 2 = 4 `);
  });

  it('only offers what attempts without thinking vote for', async () => {
    const script = (prompt) =>
      prompt.includes('<think></think>')
        ? '3 + 4 = 7. The answer is 7.'
        : '3 + 3 = 6. The answer is 6.';
    const request = { info: { ...info, parameters: 3e9 }, settings: { threshold: 0 } };
    const { kind, answer } = await run(script, request, 'auto');
    expect([kind, answer]).toEqual(['offered', '3 + 3 = 6. The answer is 6.']);
  });

  it('has no answer when it is stopped while it thinks', async () => {
    const stop = new AbortController();
    const onEvent = ({ stage }) => stage.text === 'Co' && stop.abort();
    const { kinds, kind, answer } = await run(['Count.'], { signal: stop.signal, onEvent });
    expect([kinds, kind, answer]).toEqual(['think', 'stopped', '']);
  });

  it('answers directly where the system prompt has shut the thinking', async () => {
    const generator = scriptedModel(['Four.'], info);
    generator.render = async () => '<think>\n\n</think>\n';
    expect((await run([], { generator })).kinds).toBe('draft');
  });

  it('is refused by a model without the mode, whatever the strategy', async () => {
    const { trace } = await run([], { info: {} }, 'wait');
    expect(trace.fault.message).toMatch(/has no thinking mode/);
  });

  it.each([
    ['the start', {}, 'So.', 'So.'],
    ['a token of the thinking', { thought: 'Hm. ' }, 'Hm. So.', 'So.'],
    ['a token of the answer', { thought: 'Hm.', lead: 'Yes. ' }, 'Hm.', 'Yes. So.'],
  ])('goes on from %s, and so does its replay', async (_, picked, thought, answer) => {
    const start = {};
    for (const [key, text] of Object.entries(picked)) start[key] = await tokensOf(text);
    const { trace: original, prompts } = await run(() => 'So.', start);
    expect(original.stages.map(fullText)).toEqual([thought, answer]);
    for (const [from, asked] of [
      ['s1', prompts],
      ['s2', prompts.slice(-1)],
    ]) {
      const [cut, generator] = [{ original, from }, scriptedModel(() => 'So.', info)];
      const openSession = (...given) => new ReplaySession(...given, cut);
      const messages = [{ role: 'user', content: 'How many of the 9?' }];
      const replay = await replyAgain(cut, { generator, openSession }, { messages });
      expect([answerOf(replay), generator.prompts]).toEqual([answer, asked]);
    }
  });
});

describe('without thinking', () => {
  it('is how Auto answers', async () => {
    const { kinds, prompts } = await run(['Four.'], { think: { ...think, mode: 'auto' } });
    expect([kinds, prompts]).toEqual(['draft', [`${ASKED}<think></think>`]]);
  });

  it('closes the tag of a template that always opens it', async () => {
    const generator = scriptedModel(['Four.']);
    generator.render = async () => '<think>\n';
    await runStrategy('none', [], { generator });
    expect(generator.prompts).toEqual(['<think>\n\n</think>\n\n']);
  });

  it('starts again, showing no tag, when the model opens one in any stage', async () => {
    const shown = [];
    const script = (prompt) => (prompt.endsWith('</think>\n\n') ? 'Four.' : '\n<think>Hm.');
    const onEvent = ({ stage }) => shown.push(stage.text);
    const { trace } = await runStrategy('rounds', script, { onEvent });
    expect(trace.stages.map(fullText)).toEqual(['Four.', 'Four.']);
    expect(shown.join('')).not.toContain('<');
  });

  it('moves thinking that spills out of a closed tag out of the answer', async () => {
    const { kinds, answer } = await runStrategy('none', ['Hm.\n</think>\nFour.'], { info });
    expect([kinds, answer]).toEqual(['think draft', 'Four.']);
  });

  it.each([
    ['How does it end?', 'With `</think>`, a token.'],
    ['What follows <think>?', 'Thoughts, and </think> at last.'],
  ])('keeps tags that are talked about: %s', async (question, text) => {
    expect((await runStrategy('none', [text], { question })).answer).toBe(text);
  });
});
