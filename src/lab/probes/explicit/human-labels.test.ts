import { readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { cohensKappa } from '../../statistics.ts';
import { describeWithData } from '../../testing/public-data.ts';
import { classifyExplicit } from './classifier.ts';
import { fitCues, halfOf, readHumanLabels } from './human-labels.ts';
import shipped from './weights.json' with { type: 'json' };

const HEADER = 'Dataset,Question,Messy Chain of Thought,Model Output,Annotation Label';

describe('readHumanLabels', () => {
  it('unwraps each kind of row, and leaves the trigger out', () => {
    const rows = [
      'GSM8K,How many?,"1 + 1 = 3\r\n#### 3","[[""3? No.""]]",Yes',
      'TriviaQA,"Who?\r\n\r\nHints: Ada\r\n\r\nAnswer: Ada\r\n\r\n Wait,",, what?,No',
      'CruxEval_O,"Do it. [PYTHON] [THOUGHT] [PYTHON] def f(): 1 [THOUGHT] It is 2. Wait, ",,1,No',
    ];
    expect(readHumanLabels([HEADER, ...rows].join('\r\n')).map(Object.values)).toEqual([
      ['GSM8K', 'How many?', '1 + 1 = 3', '3? No.', true],
      ['TriviaQA', 'Who?', 'Hints: Ada\n\nAnswer: Ada', ' what?', false],
      ['CruxEval_O', 'def f(): 1', 'It is 2.', '1', false],
    ]);
  });

  it('names the column that another file lacks', () => {
    expect(() => readHumanLabels('Dataset,Answer\na,b')).toThrow('no column "Question"');
  });
});

describe('halfOf', () => {
  it("halves each data set's questions and keeps each whole, in any order of rows", () => {
    const rows = Array.from({ length: 60 }, (_, at) => ({
      dataset: at % 20 < 4 ? 'small' : 'large',
      question: `q${at % 20}`,
    }));
    const questions = (some) => new Set(some.map(({ question }) => question));
    const [fit, test] = [halfOf(rows, 'fit'), halfOf(rows, 'test')];
    expect([fit.length, test.length, questions(fit).size]).toEqual([30, 30, 10]);
    expect(fit.filter(({ dataset }) => dataset === 'small')).toHaveLength(6);
    expect(questions([...fit, ...test]).size).toBe(20);
    expect(questions(halfOf(rows.toReversed(), 'fit'))).toEqual(questions(fit));
  });
});

describeWithData("the paper's human labels", (path) => {
  const file = path('essential-reflection/reflection_classifier_annotations.csv');
  const labels = readHumanLabels(readFileSync(file, 'utf8'));

  it('are read whole', () => {
    expect([labels.length, labels.filter(({ explicit }) => explicit).length]).toEqual([360, 280]);
    expect(labels.every(({ question, chain }) => question && chain)).toBe(true);
  });

  it('give the shipped weights, from the fitting half alone', () => {
    expect(halfOf(labels, 'fit')).toHaveLength(179);
    expect(fitCues(halfOf(labels, 'fit'))).toEqual(shipped);
  });

  it('give the kappa that docs/results.md reports, on the other half', () => {
    const pairs = halfOf(labels, 'test').map((row) => [row.explicit, classifyExplicit(row)]);
    expect(cohensKappa(pairs)).toBeCloseTo(0.63, 2);
  });
});
