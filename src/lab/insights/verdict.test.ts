import { expect, test } from 'vitest';
import { createRandom } from '../../engine/random.ts';
import { drawArm } from './blind.ts';
import { balanceOf } from './rates.ts';
import { rateOf } from './estimates.ts';
import {
  REPAIRED,
  ratedBlind,
  repliesOf,
  WORSENED,
  times,
  type Turn,
} from './testing/made-up-chat.ts';
import { blindFindingOf, blindResultsOf, findingOf, ratingsNeeded } from './verdict.ts';

const tested = (reflected: [number, number], plain: [number, number]) => [
  ...ratedBlind('reflected', ...reflected),
  ...ratedBlind('plain', ...plain),
];

test.each<[string, Turn[]]>([
  ['never-reflected', times(50)],
  ['cannot-tell', times(8, REPAIRED)],
  ['cannot-tell', [...times(12, REPAIRED), ...times(8, WORSENED)]],
  ['helps', [...times(12, REPAIRED), ...times(1, WORSENED)]],
  ['harms', [...times(1, REPAIRED), ...times(12, WORSENED)]],
  ['cannot-tell', tested([8, 0], [0, 8])],
  ['liked-more', tested([25, 5], [12, 18])],
  // The checks favour every reflected turn of these two, and the blind thumbs outrank them.
  ['liked-less', tested([12, 18], [25, 5])],
  ['liked-no-more', tested([490, 10], [490, 10])],
])('%s (%#)', (finding, turns) => {
  const replies = repliesOf(turns);
  expect(findingOf(blindResultsOf(replies), balanceOf(replies))).toBe(finding);
});

test('with no true gap, a look after each of 1,000 ratings seldom finds one', () => {
  const random = createRandom(1);
  const isFooled = () => {
    const arms = [0, 1].map(() => ({ ups: 0, count: 0 }));
    for (let rating = 0; rating < 1000; rating++) {
      const arm = arms[Number(random.float() < 0.5)];
      arm.count++;
      arm.ups += Number(random.float() < 0.6);
      const finding = blindFindingOf(...arms.map(({ ups, count }) => rateOf(ups, count)));
      if (finding === 'liked-more' || finding === 'liked-less') return true;
    }
    return false;
  };
  const fooled = Array.from({ length: 500 }, isFooled).filter(Boolean).length;
  expect(fooled / 500).toBeLessThan(0.08);
});

test('only the thumb that was given blind counts', () => {
  const blind = { arm: 'plain', strategy: 'auto' } as const;
  const { plain } = blindResultsOf(
    repliesOf([
      { blind, reveal: { at: 1, thumb: null }, thumbs: { draft: 'up' } },
      { blind, reveal: { at: 1, thumb: 'down' }, thumbs: { draft: 'up' } },
      { blind, outcome: 'stopped', thumbs: { draft: 'up' } },
    ]),
  );
  expect(plain).toMatchObject({
    turns: { length: 3 },
    satisfaction: { hits: 0, count: 1 },
    meanMs: { count: 2 },
  });
});

test('the win rate is what comparing every pair gives', () => {
  const { winRate, timeGap, plain, reflected } = blindResultsOf(repliesOf(tested([7, 3], [4, 9])));
  const grade = ({ thumb }) => Number(thumb === 'up');
  const pairs = reflected.rated.flatMap((a) =>
    plain.rated.map((b) => (1 + grade(a) - grade(b)) / 2),
  );
  expect(winRate.value).toBeCloseTo(pairs.reduce((a, b) => a + b) / pairs.length);
  expect(timeGap.value).toBe(2000);
});

test('the ratings needed are the textbook’s, and never fewer than twice those that failed', () => {
  expect(ratingsNeeded(blindResultsOf([]))).toEqual({ gap: 0.2, ratings: 330 });
  expect(ratingsNeeded(blindResultsOf(repliesOf(tested([18, 2], [2, 18])))).ratings).toBe(80);
});

test('the coin is fair', () => {
  const plain = Array.from({ length: 4000 }, drawArm).filter((arm) => arm === 'plain').length;
  // Eight standard deviations.
  expect(Math.abs(plain - 2000)).toBeLessThan(250);
});
