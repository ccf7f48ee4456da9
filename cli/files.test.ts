import { expect, it } from 'vitest';
import { checkCalibration } from './files.ts';

const check =
  (...models) =>
  () =>
    checkCalibration({ model: 'a/one', precision: 'q8' }, models);

it('takes a calibration for one of the models, at its precision or before that is known', () => {
  expect(check({ id: 'a/two', precision: 'f32' }, { id: 'a/one', precision: 'q8' })).not.toThrow();
  expect(check({ id: 'a/one', precision: null })).not.toThrow();
});

it('refuses one for another model or precision', () => {
  expect(check({ id: 'a/two', precision: 'q8' })).toThrow('was made for a/one');
  expect(check({ id: 'a/one', precision: 'f32' })).toThrow('Give --precision q8');
});
