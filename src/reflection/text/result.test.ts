import fc from 'fast-check';
import { expect, test } from 'vitest';
import { agreementOf, tidyResult } from './result.ts';

const compare = (request, printed, answer, isRounded = false) =>
  agreementOf(answer, { text: tidyResult(printed), isRounded }, request);

test.each([
  ['542.6999999999999', '542.7'],
  ['5.327868852459016', '5.32787'],
  ['123456.78912345678', '123456.79'],
  ['166.0', '166'],
  ['10.05', '10.05'],
  ["['basil', 'beans']", 'basil, beans'],
  ['2027-03-01 00:00:00', '1 March 2027'],
  ['1.2345678901234e-07', '1.2345678901234e-07'],
  ['01.0.3', '01.0.3'],
])('tidies %s', (printed, tidy) => expect(tidyResult(printed)).toBe(tidy));

test.each([
  ['17 x 24', '408', 'That is 408.', 'agrees'],
  ['17 x 24', '408', 'That is 408.4.', 'differs'],
  ['224 lb in kg', '101.6048117', 'About 101.6 kg.', 'agrees'],
  ['224 lb in kg', '101.6048117', 'About 101.145 kg.', 'differs'],
  ['20 / 3', '6.6666666667', 'It is 7.', 'differs'],
  ['452 € minus 29 Prozent', '320.92', 'Das sind 320,92 €.', 'agrees'],
  ['452 € minus 29 Prozent', '320.92', 'Das sind 320,48 €.', 'differs'],
  ['12 x 1000.5', '12006.0', 'It comes to $12,006.00.', 'agrees'],
  ['tip and share of 80', '12', 'The tip is $12 and each pays $23.', 'agrees'],
  ['80 plus 15%', '12', '15% of 80 is 12.\nSo you pay 92.', 'mentions'],
  ['5 - 9', '-4', 'It is 4.', 'differs'],
  ['17:29 plus 4h 31min', '22:00', 'You arrive at 10:00 PM.', 'agrees'],
  ['17:29 plus 4h 31min', '22:00', 'You arrive at 10:00 AM.', 'differs'],
  ['17:29 plus 4h 31min', '22:00', 'It is 22:00 less ten minutes. You get in at 21:50.', 'differs'],
  ['weekday of 21 October 2024', 'Monday', 'October 21, 2024, is a Monday.', 'agrees'],
  ['weekday of 21 October 2024', 'Monday', 'We start from Monday. So it is a Friday.', 'differs'],
  ['weekday of 21 October 2024', 'Monday 21 October 2024', 'That is 21 October 2024.', 'differs'],
  ['8 weeks from today', 'Friday 20 September 2024', 'It will be September 20th.', 'agrees'],
  ['8 weeks from today', 'Friday 20 September 2024', 'It is September 20, 2023.', 'differs'],
  ['8 weeks from today', 'Friday 20 September 2024', 'It is Monday, September 20.', 'differs'],
  ['in 19 weeks', '2024-12-06', 'From December 6, 2024, it is December 6, 2025.', 'differs'],
  ['in 8 Wochen', '2024-09-20', 'Das ist der 20. September 2024.', 'agrees'],
  ['en 8 semanas', '2024-09-20', 'Es el 20 de octubre de 2024.', 'differs'],
  ['sort 3 1.5 2', '[1.5, 2, 3]', 'Sorted, 3, 1.5 and 2 are:\n1. 1.5\n2. 2\n3. 3', 'agrees'],
  ['sort 3 1.5 2', '[1.5, 2, 3]', 'They are 2, 1.5, 3.', 'differs'],
  ['sort mint, basil', "['basil', 'mint']", 'Basil, then mint.', 'agrees'],
])('%s: %s against "%s" %s', (request, printed, answer, expected) => {
  expect(compare(request, printed, answer)).toBe(expected);
});

test('a more exact answer agrees with a program only if that rounded', () => {
  expect(compare('100 lb in kg', '45', 'It is 45.36 kg.', true)).toBe('agrees');
  expect(compare('100 lb in kg', '45', 'It is 45.36 kg.')).toBe('differs');
});

test('an amount of money agrees with itself, and not with one that is a cent more', () => {
  fc.assert(
    fc.property(fc.integer({ min: 1, max: 1e8 }), (cents) => {
      const say = (count) =>
        `You pay $${(count / 100).toLocaleString('en', { minimumFractionDigits: 2 })}.`;
      const printed = String(cents / 100);
      expect(compare('', printed, say(cents))).toBe('agrees');
      expect(compare('', printed, say(cents + 1))).toBe('differs');
    }),
    { seed: 1 },
  );
});
