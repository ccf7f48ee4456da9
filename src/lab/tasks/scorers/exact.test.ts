import { readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { marking } from '../../testing/marking.ts';
import { describeWithData } from '../../testing/public-data.ts';
import { exactScorer } from './exact.ts';

const { score, problem } = marking(exactScorer);

describe('the exact scorer', () => {
  it.each([
    ['Ant, Bee, Cat.', 'ant bee cat'],
    ['A comes first.\nThe answer is: **ant bee cat**\nAnything else?', 'ant bee cat'],
    ['Sorted:\n1. ant\n2. bee\n3. cat', 'ant bee cat'],
    ['In order: "ant", "bee", "cat"', 'ant bee cat'],
    ['```\nant\n```', 'ant'],
    ['So the answer is `]>}`.', '] > }'],
    ['<answer>> )</answer>', '> )'],
    ['1,200', '1200'],
    ['one\ntwo', 'one\ntwo'],
    ['Answer: 4', 'Answer: 4'],
    ['"', '"'],
  ])('takes %j for %j', async (reply, target) => {
    expect(await score(reply, { target: ['other', target] })).toMatchObject({
      value: 1,
      correct: true,
    });
  });

  it.each([
    ['ant cat bee', 'ant bee cat'],
    ['ant bee cat dog', 'ant bee cat'],
    ['The answer is ant.\nNo, the answer is bee.', 'ant'],
    ['] } >', '] > }'],
    ['[ ] )', '] )'],
    ['-5', '5'],
    ['1.5', '15'],
    ['a b', 'a*b'],
    ['', ''],
  ])('refuses %j for %j', async (reply, target) => {
    expect(await score(reply, { target })).toMatchObject({ value: 0, correct: false });
  });

  it('needs a target', async () => {
    expect(await problem({ target: ' ' })).toContain('empty');
    expect(await problem({ target: ')' })).toBeNull();
  });
});

describeWithData('the exact scorer on BBH', (path) => {
  it.each(['word_sorting', 'dyck_languages'])('tells the answers of %s apart', async (name) => {
    const { examples } = JSON.parse(readFileSync(path(`bbh/${name}.json`), 'utf8'));
    for (const [row, item] of examples.entries()) {
      for (const { target } of [item, examples.at(row - 1)]) {
        const { correct } = await score(`So the answer is ${target}.`, item);
        expect(correct).toBe(target === item.target);
      }
    }
  });
});
