import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { findEquations } from '../../../reflection/checks/arithmetic/equations.ts';
import { evaluate, STRICT } from '../../../reflection/checks/arithmetic/expression.ts';
import { describeWithData } from '../../testing/public-data.ts';
import { wordProblemsGenerator } from '../generators/word-problems.ts';
import { placeOf, type WrongChain } from '../problem.ts';
import {
  bracketed,
  calculate,
  numbersIn,
  slipsIn,
  wrongNotes,
  wrongSums,
} from '../testing/sums.ts';
import { problemFromEquation } from './program.ts';
import { corruptSolution } from './rewrite.ts';

const QUESTION =
  'A crate holds 25 jars at $60 each. The buyer has a $40 voucher. What is left to pay?';
const SOLUTION = `The jars cost 25 * $60 = $<<25*60=1500>>1,500.
From that $1,500 there is $1,500 - $40 = $<<1500-40=1460>>1,460 left to pay.
#### 1,460`;

const kindsOf = (chains: WrongChain[]) =>
  chains.map(({ mistake }) => `${mistake!.kind}, ${placeOf(mistake!)}`);

function planted(question: string, solution: string, kind: string) {
  const chains = corruptSolution(question, solution, 1);
  const chain = chains[kindsOf(chains).indexOf(kind)];
  return chain && bracketed(chain);
}

describe('corruptSolution', () => {
  it('gives the seven corruptions, with notes that stay true but for the slip', () => {
    const chains = corruptSolution(QUESTION, SOLUTION, 1);
    expect(new Set(kindsOf(chains)).size).toBe(7);
    for (const chain of chains) {
      expect(wrongNotes(chain.text)).toBe(slipsIn(chain));
      expect(numbersIn(chain.text).at(-1)).toBe(Number(chain.answer));
      expect(chain.text).not.toMatch(/####|1,?460/);
    }
  });

  it('changes a number wherever the prose names it, in the same style', () => {
    expect(planted(QUESTION, SOLUTION, 'wrong starting number, first')).toMatch(
      /^The jars cost \[(50|75)\] \* \$60 = \$<<\1\*60=\d{4}>>(\d,\d00)\.\nFrom that \$\2 there is \$\2 - /,
    );
  });

  it('leaves a step out by dropping its line, its sum or its last term', () => {
    const question = 'Ann has 18 figs, buys 9 and eats 5. How many are left?';
    const lines = 'She gets 18 + 9 = 27 figs.\nShe has 27 - 5 = 22 figs left.';
    expect(planted(question, lines, 'omitted step, first')).toBe(
      'She has [18] - 5 = 13 figs left.',
    );
    expect(planted(question, lines, 'omitted step, last')).toBe(
      'She gets 18 + 9 = 27 figs.\nShe has [27] figs left.',
    );
    expect(planted(question, 'She has 18 + 9 - 5 = <<18+9-5=22>>22.', 'omitted step, only')).toBe(
      'She has [18 + 9] = <<18+9=27>>27.',
    );
  });

  it('marks where an omitted result is missed, and not what follows from it', () => {
    const question = 'Ann has 18 figs, buys 9 and eats 5. How many are left?';
    const solution = 'She gets 27 because 18 + 9 = 27.\nShe keeps 22 because 27 - 5 = 22.';
    expect(planted(question, solution, 'omitted step, first')).toBe(
      'She keeps 13 because [18] - 5 = 13.',
    );
  });

  it('follows numbered steps, sums in words, and a result named before its sum', () => {
    const question = 'Ann has 9 figs and eats 7, then buys 6. How many has she now?';
    const solution = '1. She keeps 2 because 9 - 7 = 2.\n2. Then 2 plus 6 is 8.\nThe answer is 8.';
    expect(planted(question, solution, 'arithmetic slip, first')).toMatch(
      /^1\. She keeps (\d) because 9 - 7 = \[\1\]\.\n2\. Then \1 plus 6 is (\d+)\.\nThe answer is \2\.$/,
    );
  });

  it.each([
    ['is also a given', 'Ann has 9 figs and Bo has 5 more. Cy has 14.', '9 + 5 = 14\n14 + 14 = 28'],
    ['may be a constant', 'Ann buys 5 and 7 dozen.', '5 + 7 = 12\n12 * 12 = 144'],
    ['is named in words', 'Ann has 6, 5 and 20.', '6 + 5 = 11\nWith the eleven, 11 + 20 = 31'],
    ['feeds unwritten working', 'Ann has 6 and 8.', '6 + 8 = 14\nA half of it is 7.\n14 + 7 = 21'],
  ])('spoils only the last step where the first result %s', (_, question, solution) => {
    const places = corruptSolution(question, solution, 1).map(({ mistake }) => placeOf(mistake!));
    expect(new Set(places)).toEqual(new Set(['last']));
  });

  it.each([
    ['nothing', ''],
    ['no sum', 'It is plainly 12.\n#### 12'],
    ['a wrong sum', '25 * 60 = 1400'],
    ['another answer than its last sum', '25 * 60 = 1500\n#### 1300'],
    ['too many steps', 'So 25 + 60 = 85. '.repeat(41)],
    ['too much text', `${'So. '.repeat(3000)}25 + 60 = 85`],
  ])('gives no chain for a solution with %s', (_, solution) => {
    expect(corruptSolution(QUESTION, solution, 1)).toEqual([]);
  });

  it('carries every mistake through plain sums', () => {
    const problems = wordProblemsGenerator.problems({ level: null, seed: 5, count: 40 });
    for (const { input, clean, target } of problems) {
      const chains = corruptSolution(input, clean!, 2);
      expect(chains).not.toEqual([]);
      for (const chain of chains) {
        expect(chain.answer).not.toBe(target[0]);
        expect(numbersIn(chain.text).at(-1)).toBe(Number(chain.answer));
        expect(wrongSums(chain.text)).toBe(slipsIn(chain));
      }
    }
  });

  it('marks a span inside the chain, whatever surrounds the sums', () => {
    const piece = fc.constantFrom(
      ...[
        '25 + 60 = 85',
        '85*2=<<85*2=170>>170',
        '<<',
        '>>',
        '=',
        '\n',
        '\r\n',
        ' ',
        '⟦',
        '$',
        '(',
        'so ',
        '85',
        '\n#### ',
      ],
    );
    fc.assert(
      fc.property(fc.array(piece, { maxLength: 12 }), (pieces) => {
        for (const { text, mistake } of corruptSolution(QUESTION, pieces.join(''), 1)) {
          expect(text.slice(mistake!.start, mistake!.end)).toMatch(/\d$/);
        }
      }),
      { seed: 1, numRuns: 300 },
    );
  });
});

describe('problemFromEquation', () => {
  it('writes a line for each operation, and the seven corruptions', () => {
    const { clean, wrongChains } = problemFromEquation('', '( 90.0 - ( 6.0 * 4.0 ) )', '66.0', 1)!;
    expect(clean).toBe('Multiplying gives 6 * 4 = 24.\nSo the answer is 90 - 24 = 66.');
    expect(new Set(kindsOf(wrongChains)).size).toBe(7);
  });

  it('has a clean chain and no wrong one for a bare number', () => {
    expect(problemFromEquation('', '8.0', '8', 1)).toEqual({
      clean: 'So the answer is 8.',
      wrongChains: [],
    });
  });

  it.each([
    ['2 + 3', '6'],
    ['8', '9'],
    ['', '0'],
    ['2 +', '2'],
    ['( 2 + 3', '5'],
    ['2 ^ 3', '8'],
    ['5 / ( 1 / 0 )', '0'],
    ['2 + 3', 'five'],
    [`${'('.repeat(9000)}1${')'.repeat(9000)}`, '1'],
  ])('refuses equation %# with the answer given', (equation, answer) => {
    expect(problemFromEquation('', equation, answer, 1)).toBeNull();
  });

  it('keeps the order of operations, and plants only wrong answers', () => {
    const term = fc.tuple(fc.constantFrom('+', '-', '*'), fc.integer({ min: 2, max: 30 }));
    fc.assert(
      fc.property(fc.array(term, { minLength: 1, maxLength: 4 }), (terms) => {
        const equation = `50 ${terms.flat().join(' ')}`;
        const answer = `${calculate(equation)}`;
        const { wrongChains } = problemFromEquation('', equation, answer, 1)!;
        expect(wrongChains.map((chain) => chain.answer)).not.toContain(answer);
      }),
      { seed: 1 },
    );
  });
});

describeWithData('corruption of public problems', (path) => {
  const wrongInProse = (text: string) =>
    findEquations(text).filter(
      ({ expression, result }) => Math.abs(evaluate(expression, STRICT) - result.value) > 1e-6,
    ).length;

  it(
    'spoils nine GSM8K solutions in ten, with no false sum but the slip',
    { timeout: 180_000 },
    () => {
      const lines = readFileSync(path('gsm8k/test.jsonl'), 'utf8').trim().split('\n');
      const spoilt = lines.filter((line) => {
        const { question, answer } = JSON.parse(line);
        const chains = corruptSolution(question, answer, 1);
        const [notes, prose] = [wrongNotes(answer), wrongInProse(answer)];
        for (const chain of chains) {
          const { text, mistake } = chain;
          expect(Number(chain.answer), text).not.toBe(numbersIn(answer).at(-1));
          // A note such as <<36=36>> holds no sum, so it stays true.
          const hasNote = /<<[^=<]*\d[-+*/)][^<]*>>$/.test(text.slice(0, mistake!.start));
          expect(wrongNotes(text), text).toBe(notes + (hasNote ? slipsIn(chain) : 0));
          expect(wrongInProse(text), text).toBeLessThanOrEqual(prose + slipsIn(chain));
        }
        return chains.length > 0;
      });
      expect(spoilt.length / lines.length).toBeGreaterThan(0.9);
    },
  );

  it('spoils every SVAMP problem but two', { timeout: 60_000 }, () => {
    const rows = JSON.parse(readFileSync(path('svamp/SVAMP.json'), 'utf8'));
    const spoilt = rows.filter(({ Body, Equation, Answer }) => {
      const chains = problemFromEquation(Body, Equation, `${Answer}`, 1)?.wrongChains ?? [];
      for (const chain of chains) {
        expect(Number(chain.answer)).not.toBe(Answer);
        expect(wrongSums(chain.text), chain.text).toBe(slipsIn(chain));
      }
      return chains.length > 0;
    });
    expect(spoilt).toHaveLength(998);
  });
});
