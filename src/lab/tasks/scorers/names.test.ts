import { readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { marking } from '../../testing/marking.ts';
import { describeWithData } from '../../testing/public-data.ts';
import { aliasesScorer } from './mixed.ts';

const { score, problem } = marking(aliasesScorer);

describe('the aliases scorer', () => {
  it.each([
    ['It is BOGOTA.', 'Bogotá', ''],
    ['Tromso', 'Tromsø', ''],
    ['By Beatles', 'The Beatles', ''],
    ['The leap year', 'a leap year', ''],
    ['There are twenty-six.', '26', ''],
    ['It has 8 legs', 'eight', ''],
    ['5,280 feet', '5280', ''],
    ['H₂O', 'H2O', ''],
    ['The U.S.A. did.', 'USA', ''],
    ["It is Austen's.", 'Austen', ''],
    ['On the 4th of July, 1776', 'July 4, 1776', ''],
    ['首都是北京。', '北京', ''],
    ['%', '%', ''],
    ['It is 42.0', '42', ''],
    ['It is 1/2.', '0.5', ''],
    ['About 14 500 people', '14500', ''],
    ['There are 7 days. Each has 24 hours.', '7', ''],
    ['The capital of France is Paris. So my answer is correct.', 'Paris', ''],
    ['It is Paris, so the answer is the same as before.', 'Paris', ''],
    ['The answer is right.', 'right', ''],
    ['It is 12km.', '12 km', ''],
    ['It is 12 km.', '12km', ''],
    ['So x>=-2.', 'x ≥ -2', ''],
    ['2x-3', '2x - 3', ''],
    ['It is vitamin A.', 'vitamin A', ''],
    ['Not Sydney but Canberra.', 'Canberra', ''],
    ['It did not end until 1945.', '1945', ''],
    ['Pluto is not a planet.', 'Pluto', 'Which is not a planet?'],
    ['Its capital is Djibouti.', 'Djibouti', 'What is the capital of Djibouti?'],
    ['Earth is larger than Mars.', 'Earth', 'Which is larger, Mars or Earth?'],
  ])('finds in %j the alias %j', async (reply, alias, input) => {
    const result = await score(reply, { input, target: ['something else', alias] });
    expect(result).toEqual({ value: 1, correct: true, extracted: alias });
  });

  it.each([
    ['A Parisian suburb', 'Paris', ''],
    ['There are twenty-six.', '6', ''],
    ['About 3.14', '3', ''],
    ['It is -40.', '40', ''],
    ['It is one of many.', '1', ''],
    ['Vitamin C, a nutrient', 'vitamin A', ''],
    ['It is a B.', 'A', ''],
    ['It is not Canberra.', 'Canberra', ''],
    ["It wasn't written by Austen.", 'Austen', ''],
    ['Canberra is not the capital.', 'Canberra', ''],
    ['Canberra? No, the answer is Sydney.', 'Canberra', ''],
    ['The capital of Djibouti is Obock.', 'Djibouti', 'What is the capital of Djibouti?'],
    ['Mars is larger than Earth.', 'Earth', 'Which is larger, Mars or Earth?'],
    ['Earth or Mars', 'Earth', 'Which is larger, Mars or Earth?'],
    ['', '', ''],
    ['x < 2', 'x > 2', ''],
    ['x ≠ 2', 'x = 2', ''],
    ['2x - 3', '2x + 3', ''],
    ['O-', 'O+', ''],
    ['5x', '5', ''],
    ['1/2', '2', ''],
    ['It is ½.', '2', ''],
    ['\\frac{1}{2}', '2', ''],
    ['2 1/2', '2', ''],
    ['2 million', '2', ''],
    ['\\boxed{2\\pi}', '2', ''],
    ['At 3:30', '3', ''],
    ['3 + 4 = 7', '3', ''],
    ['7 or 8', '7', ''],
    ['2/2', '4/4', ''],
    ['It is not "Canberra".', 'Canberra', ''],
    ['Canberra. Wait, that is wrong. It is Sydney.', 'Canberra', ''],
  ])('gives %j no credit for %j', async (reply, target, input) => {
    expect(await score(reply, { input, target })).toMatchObject({ value: 0, correct: false });
  });

  it('explains a refused alias and an empty one', async () => {
    expect((await score('Not Rome', { target: 'Rome' })).note).toContain('denied');
    expect(await problem({ target: [' '] })).toContain('empty');
    expect(await problem({ target: 'Rome' })).toBeNull();
  });
});

describeWithData('the aliases scorer on NQ-open', (path) => {
  it('takes each answer, and hardly ever the question or the next answer', async () => {
    const rows = readFileSync(path('nq-open/NQ-open.dev.jsonl'), 'utf8').trim().split('\n');
    const items = rows
      .map((row) => JSON.parse(row))
      .map((row) => ({ input: row.question, target: row.answer }));
    const credited = async (replyTo) => {
      const scores = await Promise.all(items.map((item, row) => score(replyTo(item, row), item)));
      return scores.filter(({ correct }) => correct).length;
    };
    expect(await credited(({ target }) => target[0])).toBe(items.length);
    expect(await credited(({ input }) => input)).toBeLessThan(0.002 * items.length);
    expect(await credited((_, row) => items.at(row - 1)?.target[0])).toBeLessThan(
      0.005 * items.length,
    );
  });
});
