import fc from 'fast-check';
import { describe, expect, it, vi } from 'vitest';
import { Fault } from '../engine/fault.ts';
import { textOf } from '../engine/model.ts';
import { check, createAssistant, fullText, loadModel } from '../index.ts';
import { STRATEGIES } from './strategies/index.ts';
import { scriptedModel } from './testing/scripted-model.ts';

const ask = (content) => [{ role: 'user', content }];
const EGGS = ask('How many eggs are in 6 boxes of 7?');
const WRONG_SUM = ['So 6 * 7 = 41 eggs.', 'eggs.'];

function assistantOf(script, options = {}, info = {}) {
  return createAssistant({ model: scriptedModel(script, info), embedder: null, ...options });
}

async function eventsOf(reply) {
  const events = [];
  for await (const event of reply) events.push(event);
  return events;
}

const partsOf = (events) => events.filter(({ type }) => type === 'answer');

describe('a reply', () => {
  it('resolves with the answer and a trace that keeps the conversation', async () => {
    const { answer, trace } = await assistantOf(WRONG_SUM).reply(EGGS);
    expect(answer).toBe('So 6 * 7 = 42 eggs.');
    expect(trace).toMatchObject({
      strategy: 'auto',
      outcome: { kind: 'repaired' },
      messages: EGGS,
    });
  });

  it('streams every stage, and the answer only once it stands', async () => {
    const events = await eventsOf(assistantOf(WRONG_SUM).reply(EGGS));
    const drafted = events.filter(({ type, stage }) => type === 'token' && stage.stage === 'draft');
    expect(textOf(drafted.map(({ token }) => token))).toBe(WRONG_SUM[0]);
    expect(partsOf(events)).toEqual([events.at(-1)]);
    expect(events.at(-1).text).toBe('So 6 * 7 = 42 eggs.');
  });

  it('streams a plain answer as it is written, and misses nothing for a late reader', async () => {
    const reply = assistantOf(['a < b']).reply(EGGS, { strategy: 'none' });
    await reply;
    expect(partsOf(await eventsOf(reply)).map(({ text }) => text)).toEqual(['a', ' ', '< b']);
  });

  it('sends parts that add up to the answer, under any strategy', async () => {
    const pieces = ['6 * 7 = 41', ' eggs', '.', '\n', ' ', '<', '<b>', 'STOP', 'é', '😀', 'Yes'];
    const texts = fc.array(fc.constantFrom(...pieces), { maxLength: 8 }).map((all) => all.join(''));
    const property = fc.asyncProperty(
      fc.constantFrom(...STRATEGIES.map(({ id }) => id), 'none', 'none', 'none'),
      fc.array(texts, { minLength: 1, maxLength: 4 }),
      fc.integer({ min: 1, max: 40 }),
      async (strategy, script, maxTokens) => {
        let calls = 0;
        const assistant = assistantOf(() => script[calls++ % script.length]);
        const reply = assistant.reply(EGGS, { strategy, maxTokens, stop: ['STOP'], samples: 2 });
        const parts = partsOf(await eventsOf(reply));
        const { answer } = await reply;
        expect(parts.map(({ text }) => text).join('')).toBe(answer);
        expect(textOf(parts.flatMap(({ tokens }) => tokens))).toBe(answer);
        expect(answer).not.toContain('STOP');
      },
    );
    await fc.assert(property, { seed: 17, numRuns: 150 });
  });

  it('holds back the tags of a thought that the model adds unasked', async () => {
    const reply = assistantOf(['Yes.<think>Hm.</think>']).reply(EGGS, { strategy: 'none' });
    const parts = partsOf(await eventsOf(reply));
    expect([parts.map(({ text }) => text).join(''), (await reply).answer]).toEqual([
      'Yes.',
      'Yes.',
    ]);
  });

  it('stops when the reader leaves the loop', async () => {
    const reply = assistantOf(['x'.repeat(400)]).reply(EGGS);
    for await (const { type } of reply) if (type === 'token') break;
    const { outcome, stages } = await reply.trace;
    expect([outcome.kind, stages[0].text.length < 400]).toEqual(['stopped', true]);
  });

  it('rejects if it is aborted during the draft, and keeps the draft if later', async () => {
    const abortedAt = (kind) => {
      const stop = new AbortController();
      const onEvent = ({ stage }) => stage.stage === kind && stop.abort();
      return assistantOf(WRONG_SUM).reply(EGGS, { signal: stop.signal, onEvent });
    };
    await expect(abortedAt('draft')).rejects.toMatchObject({ code: 'cancelled' });
    expect(await abortedAt('revise')).toMatchObject({
      answer: WRONG_SUM[0],
      trace: { outcome: { kind: 'stopped' } },
    });
  });

  it('fails with the fault of the model, awaited or iterated, and still has a trace', async () => {
    const reply = assistantOf([new Fault('engine-died', 'Gone.')]).reply(EGGS);
    await expect(reply).rejects.toMatchObject({ code: 'engine-died', message: 'Gone.' });
    await expect(eventsOf(reply)).rejects.toThrow('Gone.');
    expect((await reply.trace).outcome.kind).toBe('failed');
  });

  it('takes an option that is undefined as not given', async () => {
    const options = { maxTokens: undefined, rounds: 2, sampling: { topK: undefined, topP: 0.5 } };
    const { trace } = await assistantOf(['Yes.']).reply(EGGS, options);
    expect(trace.settings).toMatchObject({ maxTokens: 512, rounds: 2, signal: 'doubt' });
    expect(trace.stages[0].sampling).toEqual({ temperature: 0, topK: 0, topP: 0.5 });
  });
});

describe('what the developer adds', () => {
  const noPrices = ({ answer }) =>
    [...answer.matchAll(/\$\d+/g)].map(({ 0: price, index }) => ({
      message: 'Do not quote a price.',
      start: index,
      end: index + price.length,
    }));
  const PLAN = ask('Tell me about the basic plan.');

  it('has the model try again after a custom check fails', async () => {
    const assistant = assistantOf(['It costs $5.', 'Ask our sales team.'], { checks: [noPrices] });
    const { answer, trace } = await assistant.reply(PLAN);
    expect([answer, trace.outcome.kind]).toEqual(['Ask our sales team.', 'repaired']);
    expect(trace.findings).toMatchObject([{ check: 'noPrices', start: 9, end: 11 }]);
    expect(assistant.model.prompts[1]).toContain('Do not quote a price.');
  });

  it('keeps the draft where the second try fails the custom check too', async () => {
    const assistant = assistantOf(['It costs $5.', 'It costs $6.'], { checks: [noPrices] });
    const { answer, trace } = await assistant.reply(PLAN);
    expect([answer, trace.outcome.reason]).toEqual([
      'It costs $5.',
      expect.stringMatching(/price/),
    ]);
  });

  it('runs a custom strategy, and records its stages', async () => {
    const strategy = {
      id: 'shorter',
      async reflect(session, draft) {
        const messages = [...session.messages, ...ask(`Shorten: ${fullText(draft)}`)];
        const model = session.generator;
        session.accept(await session.generate({ stage: 'revise', parent: draft, model, messages }));
        return { kind: 'revised', reason: 'It was shortened.' };
      },
    };
    const { answer, trace } = await assistantOf(['It is good.', 'Good.']).reply(PLAN, { strategy });
    expect([answer, trace.strategy, trace.stages.length]).toEqual(['Good.', 'shorter', 2]);
  });

  it('keeps the draft, and names the cause, where a custom strategy gives no outcome', async () => {
    const strategy = { id: 'mute', reflect: async () => {} };
    const { answer, trace } = await assistantOf(['Fine.']).reply(PLAN, { strategy });
    expect([answer, trace.fault.message]).toEqual([
      'Fine.',
      expect.stringMatching(/mute must return/),
    ]);
  });

  it('answers from sources, and cites them', async () => {
    const sources = [
      { name: 'pool.md', text: '# Hours\n\nThe pool closes at 9 pm on weekdays.' },
      { name: 'cafe.md', text: 'The cafe sells soup and bread.' },
    ];
    const assistant = assistantOf(['The pool closes at 9 pm.'], { sources });
    const { trace } = await assistant.reply(ask('When does the pool close?'));
    expect(assistant.model.prompts[0]).toContain('From pool.md');
    expect(trace.sources).toMatchObject({ byMeaning: false, citations: [{ passage: 0 }] });
  });

  it('recalls a correction by meaning, and embeds each memory once', async () => {
    const embed = vi.fn(async (texts) =>
      texts.map((text) => Float32Array.of(+/rent/.test(text), +!/rent/.test(text))),
    );
    const memory = [{ question: 'When is the rent due?', text: 'On the 3rd.' }];
    const assistant = assistantOf(() => 'Soon.', { memory, embedder: { embed } });
    await assistant.reply(ask('When must I pay my monthly rent?'), { strategy: 'none' });
    await assistant.reply(ask('Name a tree.'), { strategy: 'none' });
    expect(assistant.model.prompts.map((prompt) => prompt.includes('On the 3rd.'))).toEqual([
      true,
      false,
    ]);
    expect(embed.mock.calls.filter(([[text]]) => text === memory[0].question)).toHaveLength(1);
  });

  it('checks an answer with no model', async () => {
    const answer = 'A cheap one: 2 + 2 = 5, so $5.';
    const rules = { forbidden: ['cheap'] };
    const findings = await check({ prompt: '', answer, rules, checks: [noPrices] });
    expect(findings.map(({ check, start, end }) => [check, answer.slice(start, end)])).toEqual([
      ['house-rules', 'cheap'],
      ['arithmetic', '5'],
      ['noPrices', '$5'],
    ]);
  });
});

describe('bad input', () => {
  const model = scriptedModel(() => 'Yes.');
  const reply = (...given) => createAssistant({ model }).reply(...given);

  it.each([
    [() => createAssistant(), /^options must be an object/],
    [() => createAssistant({}), /^options.model is missing/],
    [() => createAssistant({ model: Promise.resolve(model) }), /Await loadModel/],
    [() => createAssistant({ model, critics: model }), /critics is not an option.* critic,/],
    [() => createAssistant({ model, rules: { forbidden: 'x' } }), /^rules.forbidden .* a list/],
    [() => createAssistant({ model, sources: ['x'] }), /^options.sources.0 must be an object/],
    [() => createAssistant({ model, sources: [{ name: 'a', text: ' ' }] }), /a has no text/],
    [() => reply('Hello'), /^messages must be an array/],
    [() => reply([]), /must end with a message whose role is "user"/],
    [() => reply([{ role: 'tool', content: '' }]), /^messages.0.role must be one of/],
    [() => reply([{ role: 'user' }]), /^messages.0.content is missing/],
    [() => reply(EGGS, null), /^options must be an object/],
    [() => reply(EGGS, { max_tokens: 5 }), /max_tokens is not an option.* maxTokens/],
    [() => reply(EGGS, { maxTokens: 0.5 }), /maxTokens must be a whole number of at least 1/],
    [() => reply(EGGS, { sampling: { topP: 2 } }), /sampling.topP must be a number from 0 to 1/],
    [() => reply(EGGS, { strategy: 'best' }), /no strategy "best"/],
    [() => reply(EGGS, { think: 'on' }), /has no thinking mode/],
    [() => reply(EGGS, { signal: new AbortController() }), /must be an AbortSignal/],
    [() => check({ answer: 'x' }), /^options.prompt is missing/],
    [() => check({ prompt: '', answer: 'x', checks: [() => 'bad'] }), /must return an array/],
    [() => check({ prompt: '', answer: 'x', checks: [() => [{ message: '', end: 9 }]] }), /0 to 9/],
    [() => loadModel(), /Name the model/],
    [() => loadModel('a/b', { precision: 'int4' }), /no precision "int4"/],
  ])('is refused with its cause (%#)', async (call, message) => {
    await expect(async () => call()).rejects.toMatchObject({
      code: 'bad-input',
      message: expect.stringMatching(message),
    });
  });
});
