import { expect, test } from 'vitest';
import { DEFAULT_PREFERENCES, type Preferences } from '../settings/preferences.ts';
import { EFFORTS } from './effort.ts';
import { CHOICES, planOf, samplingOf } from './strategy-choices.ts';

const plan = (changes: Partial<Preferences>) => planOf({ ...DEFAULT_PREFERENCES, ...changes });

test('the control by the composer and the settings call each effort the same', () => {
  expect(CHOICES.slice(0, 3)).toMatchObject(EFFORTS.map(({ id, label }) => ({ id, label })));
});

test('Thorough is auto at a threshold of 0, whatever threshold is stored', () => {
  expect(plan({ strategy: 'thorough', threshold: 6 })).toMatchObject({
    strategy: 'auto',
    settings: { threshold: 0 },
  });
  expect(plan({ threshold: 6 }).settings.threshold).toBe(6);
});

test('only a reply whose threshold follows the budget counts against it', () => {
  const cases = [{}, { threshold: 2 }, { strategy: 'thorough' }, { strategy: 'none' }];
  expect(cases.map((each) => plan(each).isBudgeted)).toEqual([true, false, false, false]);
});

test('settings that cannot run as they are stored still make a plan', () => {
  expect(plan({ strategy: 'from-the-future', leastThinking: 90, mostThinking: 40 })).toMatchObject({
    strategy: 'auto',
    settings: { leastThinking: 40 },
  });
});

test("thinking takes the makers' sampling, but for the values that the person changed", () => {
  const preferences = { ...DEFAULT_PREFERENCES, topK: 5, minP: 0.1 };
  const info = { sampling: { temperature: 0.3, topK: 20, topP: 0.8 } };
  expect(samplingOf(preferences, info)).toEqual({
    temperature: 0.3,
    topK: 5,
    topP: 0.8,
    minP: 0.1,
  });
  expect(samplingOf(preferences)).toEqual({ temperature: 0.7, topK: 5, topP: 0.95, minP: 0.1 });
});
