import { describe, expect, it } from 'vitest';
import { createRandom } from '../../engine/random.ts';
import { expandArms } from './arms.ts';
import { summarise } from './summary.ts';
import { choice, madeUpRun } from './testing/made-up-run.ts';

/** The first items are fixed, the next are broken, and the rest stay wrong. */
function changing(count, fixes, breaks, rest = {}) {
  const credit = ({ item, arm }) =>
    Number(arm === 1 ? item < fixes : item >= fixes && item < fixes + breaks);
  return madeUpRun({ count, credit, ...rest }).summary;
}

describe('the verdict', () => {
  it('waits for a first item', () => {
    const { experiment } = madeUpRun({ count: 1, credit: () => 1 });
    expect(summarise(experiment, []).verdict.kind).toBe('empty');
  });

  it('gives the score of a draft that ran alone', () => {
    expect(changing(20, 0, 7, { arms: expandArms([]) }).verdict.sentence).toBe(
      'The plain draft scored 35.0% on 20 items (95% interval 18.1% to 56.7%), with no other arm to compare.',
    );
  });

  it('names a winner, its gain and its cost', () => {
    expect(changing(200, 30, 6).verdict).toMatchObject({
      kind: 'arm-won',
      arm: 'rounds',
      sentence: expect.stringMatching(
        /^rounds beat the plain draft by 12\.0 points on 200 items \(95% interval \+6\.\d to \+1[78]\.\d\), at 2\.00 times the compute\.$/,
      ),
    });
  });

  it('says so when reflection harms', () => {
    const { kind, sentence } = changing(200, 6, 30).verdict;
    expect(kind).toBe('draft-won');
    expect(sentence).toMatch(/^Reflection did not pay: the plain draft won.* lost 12\.0 points/);
  });

  it('does not blame reflection for a weaker model', () => {
    const models = [choice('a/large'), choice('a/small')];
    const credit = ({ item, model }) => Number(item < (model === 0 ? 60 : 20));
    const { verdict } = madeUpRun({ count: 100, models, arms: expandArms([]), credit }).summary;
    expect(verdict.sentence).toMatch(
      /^The first model did best: large: none won.*small: none, lost 40/,
    );
  });

  it('says how many items a small run would need, and that many settle it', () => {
    const { kind, sentence, itemsNeeded } = changing(40, 5, 3).verdict;
    expect([kind, itemsNeeded]).toEqual(['too-small', 620]);
    expect(sentence).toBe(
      'This run is too small to tell: on 40 items, rounds is 5.0 points ahead of the plain draft at 2.00 times the compute, and it would take about 620 items to show a gap that size.',
    );
    expect(changing(640, 80, 48).verdict.kind).toBe('arm-won');
  });

  it('tells a small run with no change from a large one', () => {
    expect(changing(20, 0, 0).verdict.sentence).toMatch(/too small.* level with .*gap of 2 points/);
    const { kind, sentence, itemsNeeded } = changing(1000, 2, 2).verdict;
    expect([kind, itemsNeeded]).toEqual(['level', null]);
    expect(sentence).toMatch(/^No arm gained as much as 2 points: the best, rounds, is level with/);
  });

  it.each(['number', 'translation'])('calls a gain in one pattern uneven (%s)', (scorer) => {
    const credit = ({ item, arm }) => Number(arm === 1 && item % 10 === 0);
    const { arms, verdict } = madeUpRun({ count: 200, patterns: 10, scorer, credit }).summary;
    expect(arms[1].comparison.pValue).toBeLessThan(0.001);
    expect(verdict).toMatchObject({ kind: 'uneven', itemsNeeded: null });
    expect(verdict.sentence).toMatch(/10\.0 points ahead.*uneven across the 10 patterns/);
    expect(madeUpRun({ count: 200, scorer, credit }).summary.verdict.kind).toBe('arm-won');
  });

  it('asks more of the best of several arms, but not for arms that never reflect', () => {
    const arms = expandArms(['rounds'], { rounds: [1, 2, 3] });
    expect(changing(50, 6, 0, { arms }).verdict.kind).toBe('too-small');
    const outcome = ({ arm }) => ({ reflected: arm === 1 });
    expect(changing(50, 6, 0, { arms, outcome }).verdict.kind).toBe('arm-won');
  });
});

describe('where reflection makes no difference on average', () => {
  const RUNS = 400;
  const shareDecided = (design) =>
    Array.from({ length: RUNS }, (_, seed) => madeUpRun(design(createRandom(seed))).summary).filter(
      ({ verdict }) => verdict.kind.endsWith('-won'),
    ).length / RUNS;

  it('the best of three arms is seldom called a winner', () => {
    const arms = expandArms(['rounds'], { rounds: [1, 2, 3] });
    const design = (random) => ({ count: 60, arms, credit: () => random.int(0, 1) });
    expect(shareDecided(design)).toBeLessThan(0.05);
  });

  it('nor is an arm that helps on some of eight patterns and harms on others', () => {
    const design = (random) => {
      const chances = Array.from({ length: 8 }, () => 0.1 + 0.8 * random.float());
      const credit = ({ item, arm }) => Number(random.float() < (arm ? chances[item % 8] : 0.5));
      return { count: 200, patterns: 8, credit };
    };
    // 5%, and two standard errors of this many runs.
    expect(shareDecided(design)).toBeLessThan(0.072);
  });
});
