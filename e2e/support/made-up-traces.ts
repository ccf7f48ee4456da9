import { stageOf, tokensOf, traceOf } from '../../src/reflection/testing/made-up.ts';
import type { Stage, StageKind } from '../../src/reflection/trace.ts';

// Traces that the tiny model cannot write, on: three boxes of 8 pens, of which 5 are given away.

const words = (text: string) => text.split(/(?=[ .])/);
const said = (kind: StageKind, id: string, parentId: string | null, text: string, value?: number) =>
  stageOf(kind, words(text), { id, parentId, input: 'The question', value });
const noted = (kind: StageKind, parentId: string, text: string) =>
  stageOf(kind, [], { model: null, parentId, text, latencyMs: 0 });
const adopted = (parentId: string, text: string): Stage =>
  stageOf('revise', [], { parentId, lead: tokensOf(words(text)), latencyMs: 0 });

const FIRST = 'The boxes hold 3 × 8 = 24 pens.\n';
const [WRONG, RIGHT] = [21, 19].map((left) => `Giving 5 away leaves 24 - 5 = ${left}.\n`);
const FAULT = '24 - 5 is 19, not 21.';
const draft = said('draft', 'draft', null, FIRST + WRONG);
const start = draft.text.indexOf('21');

export const THOUGHT = traceOf(
  [
    said(
      'think',
      'think',
      null,
      '<thinking>\nThree boxes of 8 make 24. Then 5 go.\n</thinking>\n' +
        '<reflection>\n19 and 5 make 24 again, so that holds.\n</reflection>',
    ),
    said('draft', 'draft', 'think', 'There are 19 pens.'),
  ],
  { answerId: 'draft', outcome: { kind: 'kept', reason: 'The model thought, then answered.' } },
);

export const VOTE = traceOf(
  [
    draft,
    said('sample', 'one', 'draft', FIRST + RIGHT),
    said('sample', 'two', 'draft', '8 + 8 + 8 = 24, and 24 - 5 = 18.'),
    said('sample', 'three', 'draft', 'Two full boxes are 16 pens, and the third has 3, so 19.'),
    said('sample', 'mended', 'two', '8 + 8 + 8 = 24, and 24 - 5 = 19.'),
    noted('tally', 'draft', '19: 3 votes\n21: 1 vote (the draft)'),
    adopted('tally', FIRST + RIGHT),
  ],
  {
    answerId: 'revise',
    findings: [{ stageId: 'draft', check: 'arithmetic', message: FAULT, start, end: start + 2 }],
    outcome: { kind: 'revised', reason: 'Three fresh attempts outvoted the draft.' },
  },
);

export const TREE = traceOf(
  [
    draft,
    said('step', 'a', 'draft', FIRST, 0.84),
    said('step', 'b', 'draft', 'There are 3 + 8 = 11 pens in all.\n', 0.22),
    said('step', 'c', 'draft', 'Each of the three boxes has 8 pens.\n', 0.71),
    said('rate', 'rate', 'a', 'Yes'),
    said('step', 'a1', 'a', WRONG, 0),
    noted('check', 'a1', FAULT),
    said('step', 'a2', 'a', RIGHT, 0.9),
    said('step', 'c1', 'c', 'One box loses 5, which leaves 3 in it.\n', 0.66),
    said('step', 'c2', 'c', 'That is 8 - 5 = 3 pens.\n', 0.31),
    said('step', 'a21', 'a2', 'So there are 19 pens.', 0.93),
    said('step', 'c11', 'c1', 'So there are 3 pens.', 0.28),
    adopted('a21', `${FIRST}${RIGHT}So there are 19 pens.`),
  ],
  { answerId: 'revise', outcome: { kind: 'revised', reason: 'Another path has fewer faults.' } },
);
