import { describe, expect, it } from 'vitest';
import { Fault } from '../../engine/fault.ts';
import { scriptedModel } from '../../reflection/testing/scripted-model.ts';
import { createSqlSandbox } from '../../reflection/tools/sql-sandbox.ts';
import { summarise } from './summary.ts';
import { choice } from './testing/made-up-run.ts';
import { plan, questionsOf, runInto, sevens, timeless } from './testing/scripted-run.ts';

/** Answers 5, then 6, then 7 ... as the conversation grows. */
const counting = (prompt) => `It is ${3 + prompt.split('[assistant]').length}.`;
const resultsOf = (store) => store.map(({ result }) => result);

async function finish(experiment, generator, options = {}) {
  const store = [];
  expect(await runInto(store, experiment, generator, options)).toBe('finished');
  return store;
}

describe('arms', () => {
  it('share one draft and their common rounds', async () => {
    const model = scriptedModel(counting);
    const [{ result }] = await finish(await plan({ grid: { rounds: [0, 2, 3] } }), model);
    expect(model.prompts).toHaveLength(4);
    expect(result.arms.map((arm) => arm.creditByRound)).toEqual([
      [0],
      [0],
      [0, 0, 1],
      [0, 0, 1, 0],
    ]);
    expect(result.arms.map((arm) => arm.reflected)).toEqual([false, false, true, true]);
  });

  it('are charged as if each ran alone, and not for cached tokens', async () => {
    const model = scriptedModel(counting);
    const [{ result }] = await finish(await plan({ grid: { rounds: [3, 1] } }), model);
    const [first, second] = model.prompts.map((prompt) => prompt.length + 'It is 5.'.length);
    expect(result.arms[0]).toMatchObject({ computedTokens: first, cachedTokens: 0, latencyMs: 1 });
    expect(result.arms[2]).toMatchObject({
      computedTokens: second,
      cachedTokens: first,
      compute: second * 100,
      latencyMs: 2,
    });
  });

  it("pay for a critic's tokens by the critic's parameters", async () => {
    const generator = scriptedModel(counting);
    const critic = scriptedModel(() => 'No.', { id: 'test/critic', parameters: 1000 });
    const experiment = await plan({ critic: choice('test/critic'), grid: { feedback: ['judge'] } });
    const store = await finish(experiment, generator, { critic });
    const [draft, revision] = generator.prompts.map((prompt) => prompt.length + 8);
    const compute = revision * 100 + (critic.prompts[0].length + 3) * 1000;
    const { arms } = summarise(experiment, resultsOf(store));
    expect(arms[1]).toMatchObject({ compute, cost: compute / (draft * 100) });
  });
});

describe('an item', () => {
  it('is asked with a fixed date, of the generator and of the critic', async () => {
    const [generator, critic] = [scriptedModel(counting), scriptedModel(() => 'No.')];
    for (const model of [generator, critic]) {
      model.render = async (_, options) => (options?.fixedDate ? 'fixed' : 'today');
    }
    const experiment = await plan({ critic: choice('test/critic'), grid: { feedback: ['judge'] } });
    await finish(experiment, generator, { critic });
    for (const { prompts } of [generator, critic]) {
      expect(new Set(prompts.map((prompt) => prompt.slice(0, 5)))).toEqual(new Set(['fixed']));
    }
  });

  it('records whether a separate critic ran, and how the draft read', async () => {
    const experiment = await plan({ grid: { feedback: ['none', 'judge'] } });
    const consulted = async (options) => {
      const [{ result }] = await finish(
        experiment,
        scriptedModel(() => '3 + 4 = 8'),
        options,
      );
      expect(result).toMatchObject({ faulty: true, reading: { features: { bias: 1 } } });
      return result.arms.map((arm) => arm.consulted);
    };
    expect(await consulted({})).toEqual([false, false, false]);
    expect(await consulted({ critic: scriptedModel(() => 'No.') })).toEqual([false, false, true]);
  });

  it('is weighed by the calibration that the plan holds for its model', async () => {
    const kind = { weights: {}, labelled: true, drafts: 9, scores: [], faulty: 0 };
    const own = {
      format: 1,
      model: 'test/scripted',
      precision: 'f32',
      source: '',
      kinds: { working: kind, fact: kind, open: kind },
    };
    for (const [precision, basis] of [
      ['f32', 'labels'],
      ['q8', 'learning'],
    ]) {
      const [{ traces }] = await finish(
        await plan({ calibrations: [{ ...own, precision }] }),
        scriptedModel(counting),
      );
      expect(traces[0].gate.basis).toBe(basis);
    }
  });

  it('that is thought about first pays once for its tokens, and starts from the plain draft', async () => {
    const thought = '3 and 4.</thinking><reflection>Yes.</reflection><output>It is 7.</output>';
    const model = scriptedModel((prompt) => (prompt.includes('<output>') ? thought : 'It is 5.'));
    const [{ result, traces }] = await finish(await plan({ strategies: ['tags'] }), model);
    expect(result.arms[1]).toMatchObject({ reflected: true, creditByRound: [0, 1] });
    const last = traces[1].stages.findLast(({ tokens }) => tokens.length > 0);
    expect(result.arms[1].computedTokens).toBe(last.input.length + last.tokens.length);
  });

  it('earns nothing for a cut-off answer, where the scorer needs a whole one', async () => {
    const items = [{ id: 'a', input: 'Write.', target: '{"kind": "without", "marks": "commas"}' }];
    const experiment = await plan({ questions: questionsOf(items, 'constraints'), strategies: [] });
    for (const finishReason of ['end', 'token-limit']) {
      const [{ result }] = await finish(
        experiment,
        scriptedModel([{ text: 'Fine.', finishReason }]),
      );
      expect(result.arms[0].score.correct).toBe(finishReason === 'end');
    }
  });
});

describe('a run that is interrupted', async () => {
  const models = [choice('test/one'), choice('test/two')];
  const experiment = await plan({ questions: sevens(10), models });
  const whole = timeless(resultsOf(await finish(experiment, scriptedModel(counting))));

  async function expectToResume(store) {
    const before = store.length;
    const model = scriptedModel(counting, { batchSize: 3 });
    const progress = [];
    await runInto(store, experiment, model, { onProgress: ({ done }) => progress.push(done) });
    expect(before).toBeLessThan(20);
    expect(timeless(resultsOf(store))).toEqual(whole);
    expect(model.prompts).toHaveLength(2 * (20 - before));
    expect(progress).toEqual(Array.from({ length: 21 - before }, (_, at) => before + at));
  }

  it.each([1, 6, 20, 21, 33])('by a pause at call %i loses and doubles nothing', async (call) => {
    const pause = new AbortController();
    const model = scriptedModel((prompt) => {
      if (model.prompts.length === call) pause.abort();
      return counting(prompt);
    });
    const store = [];
    expect(await runInto(store, experiment, model, { signal: pause.signal })).toBe('paused');
    await expectToResume(store);
  });

  it.each(['before', 'after'])('by a crash %s a write loses and doubles nothing', async (when) => {
    const store = [];
    let calls = 0;
    const save = async (item) => {
      const crashes = ++calls === 6;
      if (!crashes || when === 'after') store.push(item);
      if (crashes) throw new Error('The disk is full.');
    };
    const running = runInto(store, experiment, scriptedModel(counting), { save });
    await expect(running).rejects.toThrow('The disk is full.');
    await expectToResume(store);
  });

  it.each([
    ['dies', new Fault('engine-died', 'The GPU was lost.'), 'The GPU was lost.'],
    ['throws', new TypeError('No tensor.'), 'No tensor.'],
    ['is cancelled', new Fault('cancelled', 'Unloaded.'), 'The model stopped'],
    ['stops unasked', { text: 'It is', finishReason: 'stopped' }, 'The model stopped'],
  ])('by an engine that %s scores nothing of that item', async (_, failure, message) => {
    for (const stage of [/^\[user\]Q3\?\[assistant\]$/, /Q3\?.*once more/]) {
      const model = scriptedModel((prompt) => (stage.test(prompt) ? failure : counting(prompt)));
      const store = [];
      await expect(runInto(store, experiment, model)).rejects.toThrow(message);
      expect(resultsOf(store).map(({ itemId }) => itemId)).not.toContain('q3');
      await expectToResume(store);
    }
  });

  it.each([{ weightsChecksum: 'moved' }, { precision: 'q8' }])('refuses %j', async (info) => {
    const store = (await finish(experiment, scriptedModel(counting))).slice(0, 3);
    const running = runInto(store, experiment, scriptedModel(counting, info));
    await expect(running).rejects.toThrow('not those that this run began with');
    expect(store).toHaveLength(3);
  });
});

describe('the run goes on', () => {
  it('past an item too long for the window, which earns nothing', async () => {
    const target = '{"kind": "without", "marks": "commas"}';
    const items = [500, 5].map((length) => ({
      id: `${length}`,
      input: 'x'.repeat(length),
      target,
    }));
    const experiment = await plan({ questions: questionsOf(items, 'constraints') });
    const store = await finish(
      experiment,
      scriptedModel(() => 'Fine.', { contextLength: 400 }),
    );
    for (const arm of summarise(experiment, resultsOf(store)).arms) {
      expect(arm).toMatchObject({ n: 2, faults: 1, accuracy: 0.5, meanScore: 0.5 });
    }
  });

  it('with the draft, where only the reflection does not fit', async () => {
    const model = scriptedModel(() => 'It is 7.', { contextLength: 60 });
    const [{ result }] = await finish(await plan(), model);
    expect(result.arms[1]).toMatchObject({ score: { correct: true }, fault: null });
    expect(result.arms[1].compute).toBe(result.arms[0].compute);
  });

  it('past a runaway query, which is stopped and scored wrong', async ({ onTestFinished }) => {
    const sql = createSqlSandbox();
    onTestFinished(() => sql.close());
    const schema = 'CREATE TABLE pets (age INTEGER);';
    const source = { script: `${schema} INSERT INTO pets VALUES (3);` };
    const target = 'SELECT age FROM pets';
    const items = ['A', 'B', 'C'].map((id) => ({
      id,
      input: `Ages ${id}?`,
      target,
      database: 'vet',
    }));
    const questions = questionsOf(items, 'sql', [{ name: 'vet', schema, source }]);
    const experiment = await plan({ questions, strategies: [] }, sql);
    const runaway =
      'WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT max(i) FROM n';
    const script = [runaway, target, target].map((query) => `\`\`\`sql\n${query}\n\`\`\``);
    const store = await finish(experiment, scriptedModel(script, { batchSize: 1 }), { sql });
    const scores = store.map(({ result }) => result.arms[0].score);
    expect(scores.map(({ correct }) => correct)).toEqual([false, true, true]);
    expect(scores[0].note).toContain('was stopped');
  });
});
