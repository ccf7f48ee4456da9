import { describe, expect, it } from 'vitest';
import { marking } from '../../testing/marking.ts';
import { constraintsScorer } from './constraints.ts';

const RULES = [
  { kind: 'count', of: 'words', most: 3 },
  { kind: 'without', marks: 'commas' },
];
const { score, problem } = marking(constraintsScorer, { target: JSON.stringify(RULES) });

describe('the constraints scorer', () => {
  it('needs every rule, and gives the share that was kept', async () => {
    expect(await score('Rain is wet.')).toMatchObject({ value: 1, correct: true });
    expect(await score('Wet, cold rain.')).toMatchObject({
      value: 0.5,
      correct: false,
      note: 'The reply has 1 comma, but must have none.',
    });
    expect(await score(' ')).toMatchObject({
      value: 0,
      correct: false,
      note: 'The reply is empty.',
    });
  });

  it.each([
    ['Rain falls from grey clouds.', undefined],
    ['Cats purr and chase mice.', 'The reply is not on the subject.'],
    ['Describe rain. Rain!', 'The reply says next to nothing beyond the words of the request.'],
    ['Rain falls from grey clouds. Rain falls from grey clouds.', 'The reply repeats a sentence.'],
  ])('holds %j to its subject', async (reply, note) => {
    const target = JSON.stringify([{ kind: 'about', words: ['rain', 'drops'] }]);
    expect((await score(reply, { input: 'Describe rain.', target })).note).toBe(note);
  });

  it('takes one rule, or one target for each rule', async () => {
    const targets = RULES.map((rule) => JSON.stringify(rule));
    expect((await score('Wet, cold rain.', { target: targets })).value).toBe(0.5);
    expect((await score('Wet, cold rain.', { target: targets[0] })).value).toBe(1);
  });

  it.each([
    ['be brief', 'It is not JSON'],
    ['[]', 'at least one rule'],
    ['[{"kind": "json"}, {"kind": "rhyme"}]', 'rule 2, "kind"'],
    ['[{"kind": "count", "of": "words"}]', '"least", "most" or both'],
    ['[{"kind": "count", "of": "words", "least": 5, "most": 2}]', 'cannot be above'],
    ['[{"kind": "include", "phrase": "a", "time": 2}]', 'rule 1, "time"'],
    ['[{"kind": "start", "phrase": " "}]', 'cannot be empty'],
  ])('explains what is wrong with the target %s', async (target, fault) => {
    expect(await problem({ target })).toContain(fault);
  });
});
