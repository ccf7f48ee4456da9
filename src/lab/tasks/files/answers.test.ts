import { describe, expect, it } from 'vitest';
import { findScorer } from '../scorers/index.ts';
import { file, jsonLines, read } from './testing/reading.ts';

const csv = (text) => read(file('quiz.csv', text));

describe('the key of a multiple-choice question', () => {
  it.each([
    'Question,A,B,C,D,Answer\nCapital?,Rome,,Paris,Bern,C',
    'Question,A,B,C,D,Answer\nCapital?,Rome,,Paris,Bern,3',
    'Question,B,A,Answer\nCapital?,Paris,Rome,B',
    'Question,A,B,C,Answer\nCapital?,Rome,Paris,B,B',
    'Question,Option 1,Option 2,Option 3,Answer\nCapital?,Rome,Paris,Bern,2',
    'Question,Option 0,Option 1,Option 2,Answer\nCapital?,Rome,Paris,Bern,1',
    'Question,choice1,choice2,label\nCapital?,Rome,Paris,1\nSwims?,eel,hen,0',
    'Question,Answer A,Answer B,Answer C,Correct Answer\nCapital?,Rome,Paris,Bern,B',
    'Question,Answer 1,Answer 2,Answer 3,Correct Answer\nCapital?,Rome,Paris,Bern,2',
    `question,choices,answer\nCapital?,"['Rome', '', 'Paris', 'Bern']",2`,
    'question,answer\n"Capital?\nA) Rome\nB) Paris",B',
    'question,answer\n"Capital?\nA. Rome\nB. Paris",(b)',
  ])('is Paris in %j', async (text) => {
    const { scorer, listed } = await csv(text);
    expect(scorer).toBe('label');
    const mark = async (reply) => (await findScorer(scorer).score(reply, listed[0])).correct;
    expect(await Promise.all(['Paris', 'Rome', 'Bern'].map(mark))).toEqual([true, false, false]);
  });

  it('is found among options on one line', async () => {
    const { listed } = await csv('question,answer\nCapital? a) Rome b) Paris,b');
    expect(listed).toMatchObject([{ target: 'b', choices: ['(A)', '(B)'] }]);
  });

  it.each(['B', '2'])('is a bad row where %s names a blank option', async (key) => {
    const { problems } = await csv(`Question,A,B,C,Answer\nCapital?,Rome,,Paris,${key}`);
    expect(problems).toMatchObject([{ line: 2, message: expect.stringContaining('blank') }]);
  });

  it('is not looked for among speakers, or further answers', async () => {
    const talk = await read(jsonLines({ question: 'A: Tea?\nB: Please.\nAgreed?', answer: 'yes' }));
    expect(talk.listed[0].choices).toEqual(['no', 'yes']);
    const more = await csv('Question,Answer,Answer 2,Answer 3\nSeason?,autumn,fall,harvest');
    expect(more).toMatchObject({ scorer: 'aliases', targets: ['autumn'] });
  });
});
