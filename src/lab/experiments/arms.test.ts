import { expect, test } from 'vitest';
import { choice } from './testing/made-up-run.ts';
import { chatSettingOf } from './arms.ts';

const experiment = {
  models: ['a/one', 'a/two', '/folder'].map(choice),
  critic: choice('a/critic'),
};
const adapt = (model) => (model.id.startsWith('/') ? null : { ...model, device: 'wasm' });
const settingOf = (strategy, settings, modelIndex = 1) =>
  chatSettingOf(experiment, { strategy, settings, modelIndex }, adapt);

test('an arm gives its strategy, settings, model and critic', () => {
  expect(settingOf('rounds', { rounds: 3, feedback: 'judge' })).toMatchObject({
    preferences: { strategy: 'rounds', rounds: 3, feedback: 'judge' },
    generator: { id: 'a/two', device: 'wasm' },
    critic: { id: 'a/critic', device: 'wasm' },
  });
});

test('a budget clears a fixed threshold that chat had', () => {
  const gate = { threshold: null, budget: 0.5, budgetOf: 'time' };
  expect(settingOf('auto', { ...gate, signal: 'doubt' }).preferences).toStrictEqual({
    strategy: 'auto',
    ...gate,
  });
});

test('the plain draft loads no critic, and leaves the other settings alone', () => {
  const { preferences, critic } = settingOf('none', {});
  expect([preferences, critic]).toStrictEqual([{ strategy: 'none' }, null]);
});

test.each([
  [settingOf('rounds', { feedback: 'sql' }), 'chat has no database'],
  [settingOf('auto', { signal: 'random' }), 'only a control'],
  [settingOf('debate', {}), 'no strategy "debate"'],
  [settingOf('auto', {}, 2), '/folder is a folder'],
])('an arm that chat cannot use says why (%#)', (setting, cause) => {
  expect(setting).toEqual({ obstacle: expect.stringContaining(cause) });
});
