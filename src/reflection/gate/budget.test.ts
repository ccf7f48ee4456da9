import fc from 'fast-check';
import { expect, it } from 'vitest';
import { createRandom } from '../../engine/random.ts';
import { thresholdForBudget } from './budget.ts';
import { decideGate } from './gate.ts';

const RUNS = { seed: 5, numRuns: 6 };
const of = (budget, budgetOf = 'replies', signal = 'doubt') => ({ budget, budgetOf, signal });
const fact = (score, faulty = false) => ({ score, kind: 'fact', faulty });
const OPEN = { score: 0, kind: 'open', faulty: false };
const many = (length, make) => Array.from({ length }, (_, at) => make(at));
const fired = (uses) => uses.filter((use) => use.fired).length;
const rates = fc.constantFrom(0.05, 0.1, 0.3, 0.6);
const calibrated = (scores, faulty = 0) => ({ kinds: { fact: { drafts: 300, scores, faulty } } });

function live(budget, drafts, calibration = null, price = 3) {
  const uses = [];
  for (const draft of drafts) {
    const { fired, cause } = decideGate(
      draft,
      thresholdForBudget(budget, draft, uses, calibration),
      null,
    );
    const extraCost = { check: 20, doubt: price * 100 }[cause] ?? 0;
    uses.push({ ...draft, fired, draftCost: 100, extraCost });
  }
  return uses;
}

it('fires on its share of replies, failed checks included, and picks the most doubtful', () => {
  const property = fc.property(fc.nat(), rates, (seed, rate) => {
    const { float } = createRandom(seed);
    const uses = live(
      of(rate),
      many(400, () => fact(0.5 + 4 * float(), float() < rate / 3)),
    );
    expect(Math.abs(fired(uses) - rate * 400)).toBeLessThanOrEqual(7);
    const doubted = uses.filter((use) => use.fired && !use.faulty);
    const high = doubted.filter(({ score }) => score > 4.5 - 4 * 1.5 * rate);
    expect(high.length / doubted.length).toBeGreaterThan(0.7);
  });
  fc.assert(property, RUNS);
});

it('keeps to a budget of time, whatever a second opinion costs', () => {
  const property = fc.property(fc.nat(), fc.constantFrom(1, 3, 6), (seed, price) => {
    const { float } = createRandom(seed);
    const drafts = many(500, () => fact(0.5 + 4 * float(), float() < 0.2));
    const extra = live(of(0.5, 'time'), drafts, null, price).reduce(
      (sum, use) => sum + use.extraCost,
      0,
    );
    expect(Math.abs(extra / 50_000 - 0.5)).toBeLessThan(0.07);
  });
  fc.assert(property, RUNS);
});

it('follows scores that drift, and outgrows a calibration that does not fit', () => {
  const property = fc.property(fc.nat(), rates, fc.boolean(), (seed, rate, rises) => {
    const { float } = createRandom(seed);
    const drafts = many(500, (at) => fact((at < 150 === rises ? 0.5 : 4) + float()));
    const uses = live(of(rate), drafts, calibrated([7, 8, 9]));
    expect(Math.abs(fired(uses.slice(250)) - rate * 250)).toBeLessThanOrEqual(10);
  });
  fc.assert(property, RUNS);
});

it.each(['doubt', 'length'])('shares the budget among equal scores of %s', (signal) => {
  for (const values of [1, 3]) {
    const uses = live(
      of(0.2, 'replies', signal),
      many(300, (at) => fact(1 + (at % values))),
    );
    expect(Math.abs(fired(uses) - 60)).toBeLessThanOrEqual(6);
  }
});

it('leaves prose alone, and does not pour what that saved on the questions after it', () => {
  const property = fc.property(fc.nat(), (seed) => {
    const { float } = createRandom(seed);
    const uses = live(of(0.1), [
      ...many(300, () => OPEN),
      ...many(100, () => fact(0.5 + 3 * float())),
    ]);
    expect(fired(uses.slice(0, 300))).toBe(0);
    expect(fired(uses)).toBeGreaterThanOrEqual(10);
    expect(fired(uses)).toBeLessThanOrEqual(20);
  });
  fc.assert(property, RUNS);
});

it('never spends on a draft that is very likely right, though a control gate does', () => {
  const drafts = many(100, (at) => fact(((at * 37) % 100) / 400));
  expect(fired(live(of(0.5), drafts))).toBe(0);
  expect(fired(live(of(0.5, 'replies', 'random'), drafts))).toBeGreaterThan(43);
});

it('starts from the calibration, or else from the meaning of the score', () => {
  const scores = many(101, (at) => at / 10);
  expect(thresholdForBudget(of(0.3), fact(1), [], calibrated(scores))).toBeCloseTo(7, 0);
  expect(thresholdForBudget(of(0.3), fact(1), [], calibrated(scores, 0.2))).toBeCloseTo(8.75, 0);
  expect(thresholdForBudget(of(0.25), fact(1), [], null)).toBeCloseTo(2, 0);
});

it('fires only for checks at 0, and always at all replies', () => {
  const drafts = [OPEN, fact(1e6), fact(0.1, true), fact(2)];
  for (const budgetOf of ['replies', 'time']) {
    expect(live(of(0, budgetOf), drafts).map((use) => use.fired)).toEqual([
      false,
      false,
      true,
      false,
    ]);
    expect(thresholdForBudget(of(0, budgetOf), fact(2), [], null)).toBeLessThan(Infinity);
  }
  expect(fired(live(of(1), drafts))).toBe(4);
});
