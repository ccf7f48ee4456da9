import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { Fault } from '../../engine/fault.ts';
import { createRandom } from '../../engine/random.ts';
import { scriptedModel } from '../../reflection/testing/scripted-model.ts';
import { Ledger } from './budget.ts';
import { summarise } from './summary.ts';
import { plan, runInto, sevens } from './testing/scripted-run.ts';

const RUNS = { seed: 9, numRuns: 25 };

/** Runs made-up drafts through a ledger, entering them in a shuffled order. */
async function spend(budget, drafts, { seed = 0, price = 4 } = {}) {
  const ledger = new Ledger(
    { budgetOf: 'replies', signal: 'doubt', ...budget },
    drafts.length,
    new AbortController().signal,
  );
  const uses = [];
  const order = createRandom(seed).shuffled([...drafts.keys()]);
  await Promise.all(
    order.map(async (at) => {
      const { score, faulty = false } = drafts[at];
      ledger.enter(at, { score, faulty, draftCost: 10 });
      const threshold = await ledger.thresholdFor(at);
      const extraCost = faulty ? 2 : score > threshold ? price * 10 : 0;
      uses[at] = { score, threshold, extraCost };
      ledger.settle(at, extraCost);
    }),
  );
  return uses;
}

const draftsOf = (seed, length, faultRate = 0) => {
  const { float } = createRandom(seed);
  return Array.from({ length }, () => ({ score: 5 + float(), faulty: float() < faultRate }));
};
const fired = (uses) => uses.filter(({ extraCost }) => extraCost > 0);
const sizes = fc.integer({ min: 20, max: 60 });

describe('a ledger', () => {
  it('lands on a share of replies in a small run, whatever the scale of the scores', async () => {
    const property = fc.asyncProperty(
      fc.nat(),
      sizes,
      fc.constantFrom(0.1, 0.3),
      async (seed, size, budget) => {
        const drafts = draftsOf(seed, size);
        const uses = await spend({ budget }, drafts);
        expect(fired(uses)).toHaveLength(Math.floor(budget * size + 1e-9));
        expect(await spend({ budget }, drafts, { seed })).toEqual(uses);
      },
    );
    await fc.assert(property, RUNS);
  });

  it('keeps back enough for the failed checks of later blocks', async () => {
    let [over, total] = [0, 0];
    for (let seed = 0; seed < 200; seed++) {
      const drafts = draftsOf(seed, 60, 0.15);
      const { length } = fired(await spend({ budget: 0.3 }, drafts));
      over += Number(length > Math.max(18, drafts.filter(({ faulty }) => faulty).length));
      total += length;
    }
    expect(over).toBeLessThanOrEqual(4);
    expect(total / 200).toBeGreaterThan(17.5);
  });

  it('picks nearly the drafts that it would with hindsight', async () => {
    const chosen = fired(await spend({ budget: 0.3 }, draftsOf(1, 500)));
    expect(chosen).toHaveLength(150);
    expect(chosen.filter(({ score }) => score > 5.67).length).toBeGreaterThan(140);
  });

  it('parts equal scores, and spends nothing on drafts that are very likely right', async () => {
    const alike = (score) => Array.from({ length: 100 }, () => ({ score }));
    expect(fired(await spend({ budget: 0.3, signal: 'length' }, alike(64)))).toHaveLength(30);
    expect(fired(await spend({ budget: 0.3 }, alike(0.2)))).toHaveLength(0);
  });

  it('comes within one second opinion of a budget of time', async () => {
    const size = fc.constantFrom(30, 60, 200);
    const property = fc.asyncProperty(
      fc.nat(),
      size,
      fc.constantFrom(1.5, 3, 6),
      async (seed, size, price) => {
        const [budget, drafts] = [{ budget: 0.5, budgetOf: 'time' }, draftsOf(seed, size, 0.1)];
        const uses = await spend(budget, drafts, { price });
        const extra = uses.reduce((sum, { extraCost }) => sum + extraCost, 0) / 10;
        expect(Math.abs(extra - 0.5 * size)).toBeLessThanOrEqual(Math.max(3, price));
        expect(await spend(budget, drafts, { price, seed })).toEqual(uses);
      },
    );
    await fc.assert(property, RUNS);
  });
});

describe('a run on a budget', async () => {
  const grid = { budget: [0.25], budgetOf: ['replies', 'time'], signal: ['length', 'random'] };
  const experiment = await plan({ questions: sevens(40), strategies: ['auto'], grid });
  const answer = (prompt) => {
    const number = Number(/Q(\d+)/.exec(prompt)[1]);
    if (number === 11) return new Fault('context-overflow', 'Too long.');
    if (!prompt.endsWith('[assistant]')) return '.';
    return number % 13 === 0 ? '3 + 4 = 8' : { text: `It is 7${'!'.repeat(number % 5)}`, bits: 1 };
  };
  const gatesOf = (store) =>
    Object.fromEntries(
      store.map(({ result, traces }) => [result.itemId, traces.map(({ gate }) => gate)]),
    );
  const whole = [];
  await runInto(whole, experiment, scriptedModel(answer, { batchSize: 16 }));

  it('keeps to it, with failed checks apart from the score', () => {
    const { arms } = summarise(
      experiment,
      whole.map(({ result }) => result),
    );
    const shares = arms.filter(({ settings }) => settings.budgetOf === 'replies');
    expect(shares).toHaveLength(2);
    for (const { byCause, comparison } of shares) {
      expect(byCause).toMatchObject({ check: { fired: 4, fixes: 4 }, doubt: { fired: 6 } });
      expect(byCause.check.gain + byCause.doubt.gain).toBeCloseTo(comparison.difference);
    }
    expect(arms[0].byCause).toBeNull();
  });

  it.each([
    ['pause', 3],
    ['pause', 45],
    ['fault', 10],
    ['fault', 50],
  ])('gates alike after a %s at call %i, at another batch size', async (kind, call) => {
    const pause = new AbortController();
    const model = scriptedModel((prompt) => {
      if (model.prompts.length !== call) return answer(prompt);
      if (kind === 'fault') return new Error('The GPU was lost.');
      pause.abort();
      return answer(prompt);
    });
    const store = [];
    const ending = await runInto(store, experiment, model, { signal: pause.signal }).catch(String);
    expect(ending).toMatch(kind === 'pause' ? 'paused' : 'The GPU was lost.');
    await runInto(store, experiment, scriptedModel(answer, { batchSize: 1 }));
    expect(gatesOf(store)).toEqual(gatesOf(whole));
  });

  it('gates alike whichever items were saved', async () => {
    const store = whole.filter((_, at) => at % 3 > 0);
    await runInto(store, experiment, scriptedModel(answer));
    expect(gatesOf(store)).toEqual(gatesOf(whole));
  });
});
