import { readdirSync, readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { marking } from '../../testing/marking.ts';
import { describeWithData } from '../../testing/public-data.ts';
import { labelScorer } from './label.ts';

const { score, problem, prompt } = marking(labelScorer);
const chosen = async (reply, item) => (await score(reply, item)).extracted;

describe('the label scorer', () => {
  it.each([
    ['POSITIVE', 'positive'],
    ['**Negative.**', 'negative'],
    ['It is not positive.', 'negative'],
    ["I don't think it is negative.", 'positive'],
    ['Not negative but positive', 'positive'],
    ['It is positive rather than negative.', 'positive'],
    ['It is not only positive, it glows.', 'positive'],
    ['The diner did not like it and is negative.', 'negative'],
    ['Negative. There are a few positive words.', 'negative'],
    ['The review is clearly negative, despite its positive opening.', 'negative'],
    ['The start is positive. Overall, the review is negative.', 'negative'],
    ['Positive. Wait, actually it is negative.', 'negative'],
    ['The answer is positive.\nOn reflection, the answer is negative.', 'negative'],
    ['Positive or negative? I would say positive.', 'positive'],
    ['<think>Positive.</think>Negative', 'negative'],
    ['It has positive and negative parts.', ''],
    ['Neither positive nor negative.', ''],
    ['positive/negative', ''],
    ['Positive\nNegative', ''],
    ['I am positively baffled.', ''],
    ['', ''],
    ['mixed, with some positive aspects', ''],
    ['It is ambivalent, but has positive notes.', ''],
    ['The review is mixed. The start is positive.', ''],
    ['Neutral, though it ends on a positive note.', ''],
    ['It is dreadful, despite the positive start.', ''],
    ['Mixed, but mostly positive.', 'positive'],
    ['Positive. A few feelings are mixed.', 'positive'],
    ['The text "The curry was not good" is negative.', 'negative'],
    ['The text “We were not let down” is positive.', 'positive'],
    ['It is not "positive".', 'negative'],
    ['Neutral. It is not negative.', ''],
    ['I cannot tell whether it is positive.', ''],
    ['I am not sure if it is positive.', ''],
    ['The answer is positive.\nWait, that is wrong. It is negative.', 'negative'],
  ])('reads %j as %j', async (reply, label) => {
    const item = { target: 'positive', choices: ['positive', 'negative'] };
    expect(await score(reply, item)).toMatchObject({
      extracted: label,
      correct: label === 'positive',
    });
  });

  it.each([
    ['No, it has no legs.', ['Yes', 'No'], 'No'],
    ['Yes, it is.', ['FALSE', 'TRUE'], 'TRUE'],
    ['Yes, it is.', ['FALSE', 'TRUE', 'unknown'], 'TRUE'],
    ['That is false.', ['Yes', 'No'], 'No'],
    ['Mixed, with some positive parts.', ['positive', 'mixed', 'negative'], 'mixed'],
    ['Yes, no doubt.', ['Yes', 'No'], 'Yes'],
    ['There is no way to tell.', ['Yes', 'No'], ''],
    ['Yes.', ['Yes', 'No', 'yes'], 'yes'],
    ['The argument is invalid.', ['valid', 'invalid'], 'invalid'],
    ['This is not spam.', ['spam', 'not_spam'], 'not_spam'],
    ['Very good, I think.', ['good', 'very good', 'bad'], 'very good'],
    ['Not good.', ['good', 'fair', 'bad'], ''],
    ['Three stars', ['1', '2', '3'], '3'],
    ['The answer is +', ['+', '-'], '+'],
    ['The answer is x < 2.', ['x > 2', 'x < 2'], 'x < 2'],
    ['The answer is A-.', ['A+', 'A-'], 'A-'],
    ['Step 1 is correct. The answer is incorrect.', ['correct', 'incorrect'], 'incorrect'],
    ['C++', ['C', 'C++', 'C#'], 'C++'],
  ])('reads %j among %j as %j', async (reply, choices, label) => {
    expect(await chosen(reply, { target: choices[0], choices })).toBe(label);
  });

  const LISTED = {
    input: 'Which one swims?\nOptions:\n(A) a hen\n(B) a trout\n(C) vitamin B',
    target: '(B)',
    choices: ['(A)', '(B)', '(C)', '(D)'],
  };
  const APART = {
    input: 'Which one swims?',
    target: 'B',
    choices: ['a hen', 'a trout', 'vitamin B'],
  };

  it.each([
    ['(B)', 'B'],
    ['b', 'B'],
    ['B) a trout', 'B'],
    ['ANSWER: A', 'A'],
    ['A. a hen', 'A'],
    ['\\boxed{\\text{C}}', 'C'],
    ['A trout swims.', 'B'],
    ['It must be vitamin B.', 'C'],
    ['(A) is wrong, and so is (C). The answer is (B) because it has fins.', 'B'],
    ['Option B is correct, while (A) lays eggs.', 'B'],
    ['(A) a hen\n(B) a trout\n(C) vitamin B', undefined],
    ['The answer is (A) or (B).', undefined],
    ['A fish, I think.', undefined],
    ['The answer is A, B, C', undefined],
    ['ANSWER: B, C', undefined],
    ['The answer is B and C.', undefined],
    ['The answer is A and B.', undefined],
    ['The answer is B/C', undefined],
    ['The answer is B, or maybe C.', undefined],
    ['B and C are both correct.', undefined],
    ['The answer is a trout, a hen or vitamin B.', undefined],
    ['The answer is (B), (A), and (C).', undefined],
    ['A trout swims. The answer is B, C.', undefined],
    ['\\boxed{A} or \\boxed{B}', undefined],
    ['The answer is B, not C.', 'B'],
    ['The answer is B, and C is wrong.', 'B'],
    ['The answer is B, C has no fins.', 'B'],
  ])('reads %j as option %s, wherever the options are given', async (reply, letter) => {
    for (const item of [LISTED, APART]) {
      const { extracted, correct } = await score(reply, item);
      expect([extracted[1], correct]).toEqual([letter, letter === 'B']);
    }
  });

  it('shows the options once', () => {
    expect(prompt(APART)).toBe(prompt(LISTED));
    expect(prompt(APART)?.match(/a trout/g)).toHaveLength(1);
  });

  it('says why an item cannot be marked', async () => {
    expect(await problem({ ...LISTED, choices: undefined, target: 'A Trout' })).toBeNull();
    expect(await problem({ ...LISTED, target: '(D)' })).toContain('not among the choices');
    expect(await problem({ ...APART, target: 'a pike' })).toContain('not among the choices');
    expect(await problem({ target: 'yes' })).toContain('fewer than two');
  });
});

describeWithData('the label scorer on BBH', (path) => {
  it('takes the right answer to each question, by letter or by text, and no other letter', async () => {
    const wrong = [];
    let [byText, missedByText] = [0, 0];
    for (const file of readdirSync(path('bbh')).filter((name) => name.endsWith('.json'))) {
      if (/dyck|sorting|arithmetic|counting/.test(file)) continue;
      const { examples } = JSON.parse(readFileSync(path(`bbh/${file}`), 'utf8'));
      const choices = [...new Set<string>(examples.map(({ target }) => target))];
      for (const example of examples) {
        const item = { ...example, choices };
        const other = choices.find((choice) => choice !== item.target);
        const right = await score(`The answer is ${item.target}.`, item);
        const rival = await score(`The answer is ${other}.`, item);
        if ((await problem(item)) || !right.correct || rival.correct) wrong.push(item.input);
        const text = item.input.split(`\n${item.target} `)[1]?.split('\n')[0];
        if (!text) continue;
        byText++;
        if (!(await score(text, item)).correct) missedByText++;
      }
    }
    expect(wrong).toEqual([]);
    // Text alone cannot tell apart two options that have the same words.
    expect(missedByText / byText).toBeLessThan(0.001);
  });
});
