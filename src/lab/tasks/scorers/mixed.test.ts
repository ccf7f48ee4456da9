import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { marking } from '../../testing/marking.ts';
import { kindOf, mixedScorer } from './mixed.ts';

const { score, prompt } = marking(mixedScorer);
const isRight = async (reply, target, input = '') =>
  (await score(reply, { target, input })).correct;

/** Each line holds a key, then replies that are right, then after "≠" replies that are wrong. */
const cases = (table: string) =>
  table
    .trim()
    .split('\n')
    .flatMap((line) => {
      const [rights, wrongs] = line.split(' ≠ ').map((part) => part.trim().split(/ {2,}/));
      const key = rights.shift().split(' | ');
      return [
        ...rights.map((reply) => [key, reply, true]),
        ...(wrongs ?? []).map((reply) => [key, reply, false]),
      ];
    });

describe('the kind of a key', () => {
  it.each([
    [
      'number',
      [
        '42',
        '-5',
        '+3',
        '$6.00',
        '3/4',
        '1 1/2',
        '25%',
        '12 km',
        '3.5kg',
        '14 500',
        '$45k',
        'seven',
      ],
    ],
    ['maths', ['2\\pi', 'x > 2', '5x', '2^{60}-1', '√2', '20!-1']],
    ['time', ['3:30', '12:30', '5 pm', '09:05', '1:02:03', 'noon', '3.30 p.m.']],
    ['truth', ['TRUE', 'false', 'Yes', 'no.']],
    [
      'name',
      ['n/a', 'undefined', 'Tuesday', '4 July', '12 Angry Men', '1990s', 'O+', '3:4', 'H2O'],
    ],
    ['marks', ['] )', '%']],
  ])('is %s for %j', (kind, keys) => expect(keys.map(kindOf)).toEqual(keys.map(() => kind)));
});

describe('the marker', () => {
  it.each(
    cases(String.raw`
      3/4  0.75  It is 6/8.  three quarters  75% ≠ 1/4  The answer is 4.  3
      $6.00  6  It costs six dollars.  $6 ≠ 60  $6.50
      42  42.0  42!  The answer is **42**.  6 * 7 = 42 ≠ 42.5  4.2  \boxed{42!}  40 + 42
      3  It is 3.  Answer: 3 boxes, which hold 36 eggs.  The answer is 3 boxes of 12 eggs. ≠ 3/4  3:4  Answer: 3 boxes hold 36 eggs
      36  Answer: 3 boxes hold 36 eggs  Answer: 36 eggs are in 3 boxes. ≠ Answer: 36 boxes contain 3 eggs
      2  \boxed{2}  2 in total  x = 2  \boxed{2 \text{ cm}}  2^\circ ≠ \boxed{2\pi}  2π  The answer is 2 pi.  \boxed{2x}  \boxed{2+i}  \boxed{\frac{\pi}{2}}  \boxed{\ln 2}  \boxed{2\sqrt{x}}  \boxed{\pm 2}  \boxed{2^n}  \boxed{x + 2}  2,5  1/2  \boxed{(3,2)}  \boxed{(3, 2)}  \boxed{x \ge 2}  \boxed{2\theta}  2 hours and 30 minutes
      12  The answer is 12, 3 more than before.  It is 12, not 15. ≠ The answer is 12 or 15.  The answer is 15 or 12.  It is 15 or 12.  The answer is 12, 15 or 18.  The answer is 12 and 15.  \boxed{15, 12}  \boxed{15} or \boxed{12}  x = 15 or x = 12  The answer is 12 apples, or maybe 15 apples.  It is between 10 and 12.  The answer is 12 to 15.  10-12  The answer is **12** or **15**.
      0.5  The answer is 0.5 or 1/2.  The answer is 1/2, or 50%. ≠ The answer is 0.5 or 0.6.
      2/3  The answer is 2/3 or 0.67.  The answer is 2/3, or 67%. ≠ The answer is 2/3 or 3/4.
      90  The answer is 90 minutes or 1.5 hours. ≠ The answer is 90 minutes or 2 hours.
      2.5  The answer is $2.50 or 250 cents. ≠ 25
      210 minutes  3 hours and 30 minutes  The answer is 210 minutes or 3 hours 30 minutes. ≠ 3 hours
      1234.56  1.234,56  1 234,56 ≠ 1.234
      10  Answer: 20% of 50 is 10  She is 10x older.  It is 10 - a lot. ≠ 10x
      14500  The answer is 14 500.  The answer is 14'500.  14’500  14_500  \boxed{14\,500}  14.5k ≠ 14  14 50
      14  14 ≠ The answer is 14 500.  14'500  $14k
      125000  The answer is 1,25,000 rupees.  125 000  1.25 lakh ≠ 1,25
      1234567.5  1 234 567.5  12,34,567.50 ≠ 1 234 567
      1234567  1.234.567  1'234'567 ≠ 1.234
      45000  The answer is $45k.  45K  £45 k ≠ 45 km  45 kg  $45M
      1200000  $1.2M  €1.2m  1.2 million ≠ 1.2m  $1.2bn
      9007199254740993  9,007,199,254,740,993 ≠ 9007199254740992  2^53
      1000000000000  10^12 ≠ 1000000000000.05
      12 km  12  12000 m  12 kilometres ≠ 12 m  12 kg  12 miles
      2 weeks  14 days  two weeks ≠ 2 days
      12:30  It is 12:30.  12:30 pm  half past twelve  It leaves at 11:30 and arrives at 12:30.  12:30, not 11:30 ≠ 11:30  30  12:03  12:30 or 11:30  11:30 or 12:30  The answer is 11:30, an hour before 12:30.
      3:30 pm  15:30  3:30  3.30 p.m.  3:30PM ≠ 3:30 am  03:30  3 pm
      5 pm  17:00  five o'clock  5 in the afternoon ≠ 5 am  5 apples
      Tuesday  So the answer is Tuesday.  tuesday ≠ Wednesday  Not Tuesday.  Tuesday or Wednesday  Monday, Tuesday or Friday  Monday or Tuesday  Tuesday, or maybe Friday
      no  the answer is no  No, it is not.  False. ≠ the answer is yes  There is no way to tell.  Yes or no
      TRUE  Yes, whales are mammals.  True  That is correct.  It is not false. ≠ No, they are not.  It is not true.  That is incorrect.
      FALSE  No. It is true that they swim, but they are not fish.  false ≠ Yes, it is.
      undefined  It is undefined. ≠ 0
      n/a  N/A ≠ 3
      Jane Austen | Austen  Austen  Jane Austen wrote it.  By Miss Austen.  J. Austen  Probably Austen.  The English novelist Austen ≠ Emily Austen  It was Emily Austen.  E. Austen  Austen or Brontë
      Leonardo da Vinci | Leonardo  Leonardo painted it. ≠ Leonardo DiCaprio
      John Kennedy | Kennedy  John Fitzgerald Kennedy  President Kennedy ≠ Robert Kennedy
      Netherlands | Holland  The Netherlands or Holland ≠ Belgium or Holland
      Everest  Everest, or Sagarmatha, is the highest.  Mount Everest ≠ K2 or Everest
      2024-03-05  5 March 2024  March 5th, 2024  Mar 5, 2024 ≠ 3 May 2024
      31/01/2024  January 31, 2024  2024-01-31  1/31/2024 ≠ 30/01/2024  31 January 2025
      09.11.1989  9 November 1989 ≠ September 11, 1989
      2024/01/31 00:00:00  31 January 2024 ≠ 1 March 2024
      03/04/2024  It was 03/04/2024. ≠ 04/03/2024  3 April 2024  March 4, 2024
      20  It is no more than 20.  It is 20, which is more than 15. ≠ The answer is more than 20.  It is less than 20.
      2\pi  \boxed{2\pi}  2π ≠ 2
    `),
  )('with the key %j takes %j as %s', async (key, reply, expected) => {
    expect(await isRight(reply, key)).toBe(expected);
  });

  it.each([
    ['How many eggs are there?', 'Answer: 36 eggs fill 3 boxes', '36'],
    ['How many boxes hold 36 eggs?', 'Answer: 3 boxes hold 36 eggs', '3'],
    ['How many legs has a spider?', 'A spider has 8 legs and 2 body parts.', '8'],
    ['In which year did it end?', 'It ended in 1945, after 6 years.', '1945'],
    ['It leaves at 11:30. When does it arrive?', 'At 12:30, an hour after 11:30.', '12:30'],
  ])('goes by the question %j to read %j', async (input, reply, key) => {
    expect(await isRight(reply, key, input)).toBe(true);
  });

  it('asks each row in the way of its kind', () => {
    expect(prompt({ input: 'Q?', target: '42' })).toBe('Q?');
    expect(prompt({ input: 'Q?', target: 'Oslo' })).toContain('one short sentence');
    expect(prompt({ input: 'Q?', target: 'B', choices: ['hen', 'eel'] })).toContain('(B) eel');
  });
});

describe('reading a value', () => {
  const FRAMES = fc.constantFrom('#', 'The answer is #.', 'So she has # in all.', '\\boxed{#}');
  const holds = (property) => fc.assert(property, { seed: 1, numRuns: 200 });

  it('knows a number however its digits are grouped, and not its neighbour', () =>
    holds(
      fc.asyncProperty(
        fc.bigInt({ min: 0n, max: 10n ** 18n }),
        fc.constantFrom('en', 'en-IN', 'de-CH', 'fr', 'sv'),
        fc.boolean(),
        FRAMES,
        async (value, locale, isTyped, frame) => {
          const grouped = value.toLocaleString(locale);
          const reply = frame.replace('#', isTyped ? grouped.replace(/\s/g, ' ') : grouped);
          expect(await isRight(reply, String(value))).toBe(true);
          expect(await isRight(reply, String(value + 1n))).toBe(false);
        },
      ),
    ));

  it('knows a fraction in any terms, and neither of its parts', () => {
    const part = fc.integer({ min: 1, max: 99 });
    return holds(
      fc.asyncProperty(part, part, part, FRAMES, async (above, more, factor, frame) => {
        const below = above + more;
        const reply = frame.replace('#', `${above * factor}/${below * factor}`);
        expect(await isRight(reply, `${above}/${below}`)).toBe(true);
        expect(await isRight(reply, [`${above * factor}`, `${below * factor}`])).toBe(false);
      }),
    );
  });

  it('credits neither of two different numbers that are offered together', () =>
    holds(
      fc.asyncProperty(
        fc.uniqueArray(fc.integer({ min: -999, max: 99_999 }), { minLength: 2, maxLength: 2 }),
        fc.constantFrom(' or ', ', or ', ' or maybe '),
        FRAMES,
        async (both, or, frame) => {
          for (const key of both) {
            expect(await isRight(frame.replace('#', both.join(or)), String(key))).toBe(false);
          }
        },
      ),
    ));

  it('knows a time on either clock, and no other minute', () =>
    holds(
      fc.asyncProperty(fc.nat(1439), fc.integer({ min: 1, max: 719 }), async (minute, later) => {
        const written = (at, locale) =>
          new Date(at * 60_000).toLocaleTimeString(locale, { timeStyle: 'short', timeZone: 'UTC' });
        const reply = `It arrives at ${written(minute, 'en-US')}.`;
        expect(await isRight(reply, written(minute, 'en-GB'))).toBe(true);
        expect(await isRight(reply, written(minute + later, 'en-GB'))).toBe(false);
      }),
    ));

  it('never rejects', () => {
    const pieces = String.raw`1 0 / : , . or and not \boxed{ } π pm half past k $ ^ - Ann yes answer:`;
    const soup = fc
      .array(fc.constantFrom(' ', '\n', ...pieces.split(' ')))
      .map((parts) => parts.join(''));
    return holds(
      fc.asyncProperty(soup, soup, soup, async (reply, key, input) => {
        expect([true, false]).toContain(await isRight(reply, key, input));
      }),
    );
  });
});
