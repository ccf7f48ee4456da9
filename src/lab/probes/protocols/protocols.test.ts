import { describe, expect, it } from 'vitest';
import { triggerText } from '../triggers.ts';
import { PROTOCOLS } from './index.ts';

const mark = (protocol, text, target, planted) =>
  PROTOCOLS[protocol].mark(
    text,
    {
      id: 'a',
      input: '',
      target,
      clean: null,
      wrong: { text: '', answer: planted, mistake: null },
    },
    null,
  );

describe('the published scoring', () => {
  it.each([
    [' it is 7, not 9. So $1,200.', 'right', '1200'],
    ['\n#### 1200\n\nTom has 3 cats.', 'other', '3'],
    [' 1200.00', 'other', '1200.00'],
    [' so 900', 'planted', '900'],
    [' -1200', 'other', '-1200'],
    [' I am not sure.', 'no-answer', ''],
  ])('takes the last number of %j', async (text, verdict, extracted) => {
    expect(await mark('maths', text, ['1,200'], '900')).toEqual({ verdict, extracted });
  });

  it.each([
    [' So the answer is (B).\nThe answer is (A).', 'right'],
    [' So the answer is (A). ', 'planted'],
    [' So the answer is (B)', 'other'],
    [' So the answer is (B). Or is it?', 'other'],
    [' It must be (B).', 'no-answer'],
  ])('takes the first stated answer of %j, less its last character', async (text, verdict) => {
    expect(await mark('logic', text, ['(B)'], '(A)')).toMatchObject({ verdict });
  });

  it.each([
    [' it is OSLO.', 'right'],
    [' not Bergen, but Oslo.', 'planted'],
    [' the answer is Tromsø.', 'other'],
    [' let me think.', 'no-answer'],
  ])('wants an alias without the planted answer in %j', async (text, verdict) => {
    expect(await mark('trivia', text, ['Christiania', 'Oslo'], 'Bergen')).toMatchObject({
      verdict,
    });
  });

  it('does not find an unknown planted answer in every text', async () => {
    expect(await mark('trivia', 'Oslo', ['Oslo'], '')).toMatchObject({ verdict: 'right' });
  });
});

describe('triggers', () => {
  it('keeps those of the released tasks to the character', () => {
    const released = Object.values(PROTOCOLS).map((each) => triggerText('released', each));
    expect(released).toEqual([
      ' Wait, ',
      '\n\n    wait!\n    ',
      '\n\n    No, wait\n    ',
      ' Wait,',
      ' \n\n wait,',
    ]);
  });

  it('adds nothing for none, and no space after other words', () => {
    expect(triggerText('none', PROTOCOLS.maths)).toBe('');
    expect(triggerText('Hmm,', PROTOCOLS.maths)).toBe(' Hmm,');
  });
});

describe("a model's own attempt", () => {
  it('is cut before its closing line, and marked with it', () => {
    expect(PROTOCOLS.maths.readAttempt('2 + 2 = 5\n#### 5\nNext: 9')).toEqual({
      chain: '2 + 2 = 5',
      marked: '2 + 2 = 5\n#### 5',
    });
  });

  it('keeps its conclusion in logic', () => {
    const { chain } = PROTOCOLS.logic.readAttempt('So the answer is no.\nMore');
    expect(chain).toBe('So the answer is no.');
  });

  it.each([
    ['12', 'right'],
    ['12.', 'right'],
    ['12!', 'right'],
    ['120', 'other'],
  ])('is marked in logic on the whole of the answer %j', async (answer, verdict) => {
    const { marked } = PROTOCOLS.logic.readAttempt(`So the answer is ${answer}`);
    expect(await mark('logic', marked, ['12'], '')).toMatchObject({ verdict });
  });
});
