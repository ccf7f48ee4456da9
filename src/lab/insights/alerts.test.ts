import { expect, test } from 'vitest';
import { alertsIn, canUndo, handle, reflectLess } from './alerts.ts';
import { baselineFiguresOf, compare } from './baseline.ts';
import {
  REPAIRED,
  repliesOf,
  SETTINGS,
  WORSENED,
  times,
  UNREPAIRED,
} from './testing/made-up-chat.ts';

const GOOD = repliesOf([...times(36, REPAIRED), ...times(4, UNREPAIRED), ...times(60)]);
const BASELINE = { id: 'b', savedAt: 0, label: '', ...baselineFiguresOf(GOOD), settings: SETTINGS };

/** Each alert's id, then what its remedies change. */
function alertsFor(turns, { settings = {}, ...rest } = {}) {
  const replies = [...(rest.baseline ? GOOD : []), ...repliesOf(turns, 1000)];
  const situation = { replies, settings: { ...SETTINGS, ...settings }, handled: {}, ...rest };
  return alertsIn(situation).map(({ id, remedies }) => [id, ...remedies.map((r) => r.changes)]);
}

const OVER_CORRECTED = [...times(8, WORSENED), ...times(12, REPAIRED), ...times(30)];

test('over-correction needs twenty revisions, and more harm than chance explains', () => {
  expect(alertsFor(OVER_CORRECTED)).toEqual([['over-correction', { budget: 0.2 }]]);
  expect(alertsFor([...times(19, WORSENED), ...times(30)])).toEqual([]);
  expect(alertsFor([...times(4, WORSENED), ...times(16, REPAIRED), ...times(30)])).toEqual([]);
});

test('only the strategy and the model in use, since the last remedy, raise an alert', () => {
  expect(alertsFor(OVER_CORRECTED, { settings: { strategy: 'vote' } })).toEqual([]);
  expect(alertsFor([...OVER_CORRECTED, { model: 'new/model' }])).toEqual([]);
  const after = (id, changes) =>
    alertsFor(OVER_CORRECTED, { handled: { [id]: { at: 1005, changes } } });
  expect(after('over-correction', {})).toEqual([]);
  expect(after('effectiveness', { rounds: 1 })).toEqual([]);
  expect(after('effectiveness', {})).toHaveLength(1);
  expect(after('cost', { budget: 0.45 })).toHaveLength(1);
});

test('effectiveness is held against the baseline, whose settings are the remedy', () => {
  const worse = [...times(8, REPAIRED), ...times(12, UNREPAIRED), ...times(30)];
  const baseline = BASELINE;
  expect(alertsFor(worse, { baseline, settings: { rounds: 3 } })).toEqual([
    ['effectiveness', { rounds: 1 }],
  ]);
  expect(alertsFor(worse, { baseline })).toEqual([['effectiveness', { budget: 0.2 }]]);
  expect(alertsFor(worse.slice(1), { baseline })).toEqual([]);
  expect(compare('effectiveness', baseline, GOOD)).toMatchObject({ gap: null, drift: 'too-few' });
});

test('cost is held against the budget in the budget’s own unit', () => {
  const time = { budgetOf: 'time', budget: 0.3 };
  const spent = (settings) => [...times(12, { ...REPAIRED, settings }), ...times(18, { settings })];
  expect(alertsFor(spent({}))).toEqual([]);
  expect(alertsFor(spent(time), { settings: time })).toEqual([
    ['cost', { budget: 0.8 }, { strategy: 'none' }],
  ]);
  // These were written under another budget.
  expect(alertsFor(spent({}), { settings: time })).toEqual([]);
  const votes = times(20, { outcome: 'kept', strategy: 'vote' });
  expect(alertsFor(votes, { settings: { strategy: 'vote' } })).toEqual([
    ['cost', { strategy: 'auto' }],
  ]);
});

test('a critic’s prompt alerts when its words differ from the baseline’s', () => {
  const edited = (critique) => ({ baseline: BASELINE, settings: { criticPrompt: { critique } } });
  expect(alertsFor([], edited('Be harsh.'))).toEqual([['critic-prompt', { criticPrompt: {} }]]);
  expect(alertsFor([], edited(' '))).toEqual([]);
});

test('each step down changes a setting and can be undone, until reflection is off', () => {
  let settings = { ...SETTINGS, strategy: 'critique', threshold: 2 };
  const steps = [];
  while (settings.strategy !== 'none') {
    const taken = handle(reflectLess(settings), settings, 0);
    const next = { ...settings, ...taken.changes };
    expect([canUndo(taken, next), canUndo(taken, settings)]).toEqual([true, false]);
    expect({ ...next, ...taken.before }).toEqual(settings);
    steps.push(taken.changes);
    settings = next;
  }
  expect(steps).toEqual([
    { strategy: 'auto', threshold: null },
    ...[0.2, 0.1, 0.05].map((budget) => ({ budget })),
    { strategy: 'verify' },
    { strategy: 'none' },
  ]);
});
