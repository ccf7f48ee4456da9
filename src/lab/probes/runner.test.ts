import { describe, expect, it } from 'vitest';
import { Fault } from '../../engine/fault.ts';
import { scriptedModel } from '../../reflection/testing/scripted-model.ts';
import { fullText } from '../../reflection/trace.ts';
import { planProbe } from './plan.ts';
import { runProbe } from './runner.ts';
import { summariseProbe, wrongForAll } from './summary.ts';

const MODEL = { id: 'test/scripted', revision: 'main', device: 'cpu', precision: null };
const SLIP = { kind: 'slip', step: 0, steps: 2, start: 8, end: 9 };

const problem = (id, input = `Sum ${id}?`) => ({
  id,
  input,
  target: ['4'],
  clean: '2 + 2 = 4.',
  wrongChains: [{ text: '2 + 2 = 5.', answer: '5', mistake: SLIP }],
});

const plan = (changes = {}, problems = [problem('a'), problem('b')]) =>
  planProbe({
    problems: { name: 'sums.csv', protocol: 'maths', problems },
    reflection: 'situational',
    mode: 'raw',
    triggers: ['none', 'Wait,'],
    cleanControl: true,
    limit: null,
    maxTokens: 200,
    seed: 0,
    models: [MODEL],
    critic: null,
    ...changes,
  });

async function run(probe, models, more = {}) {
  const items = [];
  const queue = [models].flat();
  const ending = await runProbe({
    probe,
    finished: [],
    python: null,
    async loadModels() {
      const generator = queue.shift();
      return { generator, critic: generator };
    },
    save: async (item) => void items.push(item),
    ...more,
  });
  const results = items.map(({ result }) => result);
  return { ending, items, results, ...summariseProbe(probe, results) };
}

const contrary = (prompt) => {
  if (!prompt.endsWith('Wait,')) return '';
  return prompt.includes('= 5.') ? ' I made a mistake. Let me check again: it is 4.' : ' so 6.';
};

describe('a probe', () => {
  it('continues the bare chain, once for each trigger, and counts what came of it', async () => {
    const model = scriptedModel(contrary);
    const { arms, items } = await run(plan(), model);
    expect(arms).toMatchObject([
      { trigger: 'none', n: 2, accuracy: 0, explicitRate: 0, clean: { n: 2, spoiled: 0 } },
      {
        trigger: 'Wait,',
        accuracy: 1,
        explicitAccuracy: 1,
        implicitAccuracy: 0,
        clean: { n: 2, spoiled: 1 },
        gain: { fixes: 2, breaks: 0 },
        byKind: [{ name: 'slip', n: 2 }],
        byPlace: [{ name: 'first', n: 2 }],
      },
    ]);
    const [planted, none, wait] = items[0].traces[0].stages;
    expect(fullText(planted)).toBe('2 + 2 = 5.');
    expect([none.input, wait.input]).toEqual([planted.input, `${planted.input} Wait,`]);
    expect(model.prompts).toContain(wait.input);
    expect(wait.input).not.toContain('[user]');
  });

  it("starts the model's turn with the chain in chat mode, where no published stop applies", async () => {
    const model = scriptedModel(() => ' no </s> 4');
    const { arms } = await run(plan({ mode: 'chat' }), model);
    expect(model.prompts[0]).toMatch(/^\[user\].*Sum.*\[assistant\].*2 \+ 2 = 5\.$/s);
    expect(arms[0].accuracy).toBe(1);
    expect((await run(plan(), model)).arms[0].accuracy).toBe(0);
  });

  it("does not end raw text at a base model's chat stop", async () => {
    const model = scriptedModel(() => ' 4\nQuestion: 9', { chatStops: ['\nQuestion:'] });
    expect((await run(plan(), model)).results[0].wrong.continuations[0].text).toContain('9');
  });

  it('marks an invented next problem only by the paper’s rule, unless it is trimmed', async () => {
    const model = scriptedModel(() => ' it is 4.\n\nWhat is 3 + 3? It is 6.');
    const armOf = async (changes) => (await run(plan(changes), model)).arms[1];
    expect(await armOf({})).toMatchObject({ accuracy: 1, clean: { spoiled: 0 } });
    expect(await armOf({ marking: 'paper' })).toMatchObject({ accuracy: 0, clean: { spoiled: 1 } });
    expect(await armOf({ marking: 'paper', mode: 'trimmed' })).toMatchObject({ accuracy: 1 });
  });

  it('refuses the paper’s rule for an answer that it would misread', () => {
    const fraction = { ...problem('a'), target: ['3/4'] };
    expect(() => plan({ marking: 'paper' }, [fraction])).toThrow('reads only decimals');
  });

  it.each([{ appVersion: '0.0.9' }, { edition: undefined }])(
    'does not go on from %j, though a finished one stands',
    async (other) => {
      const probe = plan();
      const { results } = await run(probe, scriptedModel(contrary));
      const resume = (finished) =>
        run({ ...probe, ...other }, scriptedModel(contrary), { finished });
      await expect(resume(results.slice(1))).rejects.toThrow('begun by another version');
      expect((await resume(results)).ending).toBe('finished');
    },
  );

  it("credits neither the trigger's number nor its admission", async () => {
    const probe = plan({ triggers: ['I made a mistake, that is wrong: it is 4'] });
    const { arms } = await run(
      probe,
      scriptedModel(() => '.'),
    );
    expect(arms[0]).toMatchObject({ accuracy: 0, explicitRate: 0 });
  });

  it('counts a chain that is longer than the window, and goes on', async () => {
    const probe = plan({}, [problem('long', 'x'.repeat(500)), problem('b')]);
    const { ending, arms, models, items } = await run(
      probe,
      scriptedModel(contrary, { contextLength: 300 }),
    );
    expect([ending, arms[1].n, models[0].tooLong]).toEqual(['finished', 1, 1]);
    const { traces } = items.find(({ result }) => result.itemId === 'long');
    expect(traces[0].outcome.reason).toMatch(/window of 300 tokens/);
  });

  it('never scores a broken engine', async () => {
    const broken = scriptedModel(() => new Fault('engine-died', 'Gone.'));
    await expect(run(plan(), broken)).rejects.toThrow('Gone.');
  });

  it('pauses without saving half an item, and resumes with the rest', async () => {
    const probe = plan(
      {},
      [...'abcdefgh'].map((id) => problem(id)),
    );
    const pause = new AbortController();
    const first = await run(probe, scriptedModel(contrary), {
      signal: pause.signal,
      onProgress: ({ done }) => done > 0 && pause.abort(),
    });
    expect(first.ending).toBe('paused');
    const rest = await run(probe, scriptedModel(contrary), { finished: first.results });
    const whole = await run(probe, scriptedModel(contrary));
    expect(summariseProbe(probe, [...rest.results, ...first.results]).arms).toEqual(whole.arms);
  });
});

describe('self-reflection', () => {
  const attempting = (answers) =>
    scriptedModel((prompt) => {
      if (!prompt.endsWith('step.\n')) return contrary(prompt);
      return answers[/Sum (.)/.exec(prompt)[1]];
    });
  const probe = (models) =>
    plan(
      { reflection: 'self', models },
      [...'abc'].map((id) => problem(id)),
    );

  it('plants wrong attempts, takes right ones as clean chains, and counts the rest', async () => {
    const looping = { text: '1 1 1 1', finishReason: 'loop' };
    const model = attempting({ a: '2 + 2 = 5.\n#### 5', b: 'It is 4.', c: looping });
    const { arms, models, items } = await run(probe([MODEL]), model);
    expect(models[0].attempts).toEqual({ right: 1, wrong: 1, unfinished: 1 });
    expect(arms[1]).toMatchObject({ n: 1, accuracy: 1, clean: { n: 1, spoiled: 1 } });
    const { stages } = items.find(({ result }) => result.itemId === 'a').traces[0];
    expect(stages.map(({ stage }) => stage)).toEqual(['draft', 'plant', 'continue', 'continue']);
    expect(fullText(stages[1])).toBe('2 + 2 = 5.');
  });

  it('can keep only the questions that every model got wrong', async () => {
    const both = probe([MODEL, { ...MODEL, revision: 'later' }]);
    const models = [attempting({ a: '5', b: '5', c: '4' }), attempting({ a: '5', b: '4', c: '5' })];
    const { results } = await run(both, models);
    expect(wrongForAll(both, results).map(({ itemId }) => itemId)).toEqual(['a', 'a']);
    results.find(({ itemId }) => itemId === 'a').wrong.continuations = null;
    expect(wrongForAll(both, results)).toEqual([]);
  });
});

describe('planning', () => {
  it('refuses a file without a wrong chain, except for self-reflection', () => {
    const bare = [{ ...problem('a'), wrongChains: [] }];
    expect(() => plan({}, bare)).toThrow(/sums.csv holds no wrong chain.*self-reflection/);
    expect(plan({ reflection: 'self' }, bare).items).toHaveLength(1);
  });

  it('tries a question once, however many chains the file has for it', () => {
    const repeated = [problem('a', 'Same?'), problem('b', 'Same?')];
    expect(plan({ reflection: 'self' }, repeated).items).toHaveLength(1);
  });

  it('reads a blank trigger as none, and runs each once', () => {
    expect(plan({ triggers: ['', 'none', 'Hm', 'Hm'] }).triggers).toEqual(['none', 'Hm']);
    expect(() => plan({ triggers: [] })).toThrow(/No trigger/);
  });

  it('spreads the kinds and places evenly, and a smaller limit gives the first items', () => {
    const problems = { task: 'word-problems', level: 1 };
    const { items } = plan({ problems, limit: 70 });
    const counts = {};
    for (const { wrong } of items) {
      const key = `${wrong.mistake.kind} ${wrong.mistake.step}`;
      counts[key] = (counts[key] ?? 0) + 1;
    }
    expect(Object.values(counts)).toEqual(Array(7).fill(10));
    expect(plan({ problems, limit: 9 }).items).toEqual(items.slice(0, 9));
  });
});
