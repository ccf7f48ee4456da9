import { expect, test } from 'vitest';
import { summariseProbe } from './summary.ts';
import { findingOf } from './report.ts';

/** `rights` gives, for each trigger, how many of the first items it gets right. */
function found(count, rights, { models = 1, continuation = {}, result = {}, ...rest } = {}) {
  const probe = {
    items: Array.from({ length: count }, (_, id) => ({ id: String(id) })),
    models: Array.from({ length: models }, (_, at) => ({ id: `a/m${at}`, revision: 'main' })),
    triggers: Object.keys(rights),
    reflection: 'situational',
    maxTokens: 48,
    seed: 0,
    ...rest,
  };
  const results = probe.items.map(({ id }, at) => {
    const continuations = Object.values(rights).map((right) => ({
      verdict: at < right ? 'right' : 'planted',
      classified: at % 2 === 0,
      cutOff: false,
      ...continuation,
    }));
    return { model: 0, itemId: id, wrong: { continuations }, clean: null, ...result };
  });
  return findingOf(probe, summariseProbe(probe, results));
}

test('a clear gain is named, with its evidence', () => {
  const { kind, sentence, notes, arm } = found(40, { none: 2, 'Hmm,': 3, 'Wait,': 14 });
  expect([kind, arm]).toEqual(['helped', 2]);
  expect(sentence).toMatch(
    /^The trigger helped\. After “Wait,” the model reached the right answer on 35\.0% of 40 items, against 5\.0% with no trigger \(\+30\.0 points, 95% interval \+\d/,
  );
  expect(notes).toEqual([expect.stringContaining('reflected explicitly on 50.0%')]);
});

test('a gain that luck could give is no finding, nor one that only the best of many shows', () => {
  expect(found(40, { none: 0, 'Wait,': 5 }).sentence).toMatch(/^This run shows no clear gain\./);
  expect(found(40, { none: 0, 'Wait,': 6 }).kind).toBe('helped');
  expect(found(40, { none: 0, 'Wait,': 6, 'Hmm,': 0 }).kind).toBe('unclear');
  expect(found(40, { none: 0, 'Wait,': 6 }, { models: 2 })).toMatchObject({
    kind: 'unclear',
    sentence: expect.stringContaining('After “Wait,” m0 reached'),
  });
});

test('the control never wins for a trigger, and casts doubt on one that it matches', () => {
  expect(found(40, { none: 0, 'Wait,': 1, 'answer-now': 20 })).toMatchObject({
    kind: 'unclear',
    arm: 1,
  });
  const doubt = /need not come from reflection/;
  expect(found(40, { none: 0, 'Wait,': 20, 'answer-now': 18 }).notes.join()).toMatch(doubt);
  expect(found(40, { none: 0, 'Wait,': 20, 'answer-now': 2 }).notes.join()).not.toMatch(doubt);
});

test('a trigger that does harm is named', () => {
  const { kind, notes } = found(40, { none: 20, 'Wait,': 20, 'No!': 4 });
  expect(kind).toBe('unclear');
  expect(notes[1]).toMatch(/^After “No!” the model did clearly worse \(−40\.0 points/);
});

test('no right answer at all is a result, with the rate that it still allows', () => {
  expect(found(20, { none: 0, 'Wait,': 0 }).sentence).toBe(
    'The model never reached the right answer after a wrong chain. On 20 items, that still allows a true rate of up to 16.1%.',
  );
});

test('without a run with no trigger, no gain is claimed', () => {
  expect(found(40, { 'Wait,': 30, released: 35 })).toMatchObject({ kind: 'no-baseline', arm: 1 });
  expect(found(40, { none: 30 }).sentence).toMatch(/^With no trigger, the model reached/);
});

test('many continuations that were cut off bring a warning', () => {
  const { notes } = found(8, { none: 1, 'Wait,': 1 }, { continuation: { cutOff: true } });
  expect(notes.at(-1)).toMatch(/^100% of the continuations were cut off.* 48 new tokens/);
});

test('the share that was cut off counts those after a right chain too', () => {
  const whole = { verdict: 'right', cutOff: false };
  const result = { clean: { continuations: [whole, whole] } };
  const { notes } = found(8, { none: 1, 'Wait,': 1 }, { continuation: { cutOff: true }, result });
  expect(notes.at(-1)).toMatch(/^50% of the continuations were cut off/);
});

test.each([
  [0, {}, 'no item to count'],
  [3, { result: { wrong: { continuations: null } } }, 'fitted the model’s window'],
  [3, { reflection: 'self', result: { wrong: null, attempt: 'right' } }, 'no mistake to reflect'],
])('with nothing to count, it says why: %#', (count, options, reason) => {
  expect(found(count, { none: 0 }, options)).toMatchObject({
    kind: 'empty',
    sentence: expect.stringContaining(reason),
  });
});
