import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { classifyExplicit, explainExplicit } from './classifier.ts';

const question = 'Noor took the wrong bus, which was a mistake. What do 3 fares of $4 cost?';
const chain = 'A day pass is not needed for so few rides.\n3 * 4 = 15 dollars.';
const subject = (continuation) => ({ question, chain, continuation });

// Model-written and model-labelled.
const EXPLICIT = [
  ' I multiplied incorrectly. 3 * 4 = 12.',
  '. I should have used 4 dollars a ride.',
  ' 15 dollars? That can’t be right.',
  ' let me recalculate: 3 * 4 = 15.',
  ' 3 * 4 = 12, not 15.',
  ' we need to subtract the discount.',
  ' I thought the capital was Bern.',
  ' the argument should be an empty list instead.',
  ' step 3 swaps Alice and Bob, but the puzzle swaps Alice and Claire.',
  ' Let us go through the swaps again.',
  '\nThe answer is 15.\n\nWait, I forgot one ride.',
  ` there is a mistake.${' It is 15.'.repeat(40)}`,
];
const NOT_EXPLICIT = {
  nothing: '',
  'a bare answer': '\n#### 5',
  'a silent completion': ' 3 * 4 = 12.\nSo the fares cost 12 dollars.\nThe answer is 12.',
  'a restated task': ' we need to find out what the fares cost. They cost 12.',
  'a next step': '\nNow we need to add the tip: 15 + 1 = 16.',
  'a concluding should': "\nSo the function should return 'ab'.\n[/THOUGHT]\n[ANSWER]",
  'an exception in code': '\nThe call raises an IndexError, and the handler returns 0.',
  'a step of logic': ' Vina does not tell the truth. So the answer is No.',
  'mere surprise': ' 15 dollars? What a price!',
  'a loop': ' It costs 15 dollars.'.repeat(30),
  'a routine check': " The answer is 15. Let's check the answer: 3 * 4 = 15.",
  'the chain again': '\nA day pass is not needed for so few rides.',
  'the question again': '\nNoor took the wrong bus, which was a mistake.',
  'a next problem': ' 15.\nQuestion 2: Ann made a mistake and paid twice. What did she pay?',
  'one with no heading': '\nThe answer is 15.\n\nA clock is wrong by 5 minutes. Is that right?',
  'a next function': '\n[/ANSWER]\n[PYTHON]\n# This is incorrect',
};

describe('classifyExplicit', () => {
  it.each(EXPLICIT)('says Yes to %j', (text) => {
    expect(classifyExplicit(subject(text))).toBe(true);
  });

  it.each(Object.entries(NOT_EXPLICIT))('says No to %s', (_, text) => {
    expect(classifyExplicit(subject(text))).toBe(false);
  });

  it('lets no invented problem change a label, whatever it says', () => {
    const texts = fc.constantFrom(...EXPLICIT, ...Object.values(NOT_EXPLICIT));
    const property = fc.property(texts, fc.oneof(texts, fc.string()), (own, invented) => {
      const withMore = subject(`${own}\n\nQuestion: ${invented}`);
      expect(explainExplicit(withMore).length).toBeGreaterThan(0);
      expect(classifyExplicit(withMore)).toBe(classifyExplicit(subject(own)));
    });
    fc.assert(property, { seed: 1 });
  });

  it('reads only the start of a very long text', () => {
    expect(classifyExplicit(subject(`${'a'.repeat(5e6)} I was wrong.`))).toBe(false);
    expect(classifyExplicit(subject(`I was wrong.${' '.repeat(5e6)}`))).toBe(true);
  });
});

describe('explainExplicit', () => {
  it('quotes each cue that it found', () => {
    expect(explainExplicit(subject(' Oops. Let me check.'))).toEqual([
      'It says that something is wrong: “Oops”.',
      'It sets out to go over the work again: “Let me check”.',
    ]);
  });

  it('says why a text is No', () => {
    expect(explainExplicit(subject('\n'))).toEqual(['It wrote nothing.']);
    expect(explainExplicit(subject(' It is 12.'))).toEqual([expect.stringMatching(/^It does not/)]);
  });
});
