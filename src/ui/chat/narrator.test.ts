import fc from 'fast-check';
import { expect, test } from 'vitest';
import { stageOf, traceOf } from '../../store/testing/made-up.ts';
import { narrator } from './narrator.ts';

const streaming = (text: string) =>
  traceOf('t', [stageOf('s1', text, { endReason: null })], { outcome: null });

test('however the text arrives, each sentence is spoken once and whole', () => {
  const text = 'It costs **3.50** today. Is that a lot?\nはい。そうです';
  fc.assert(
    fc.property(fc.array(fc.nat(text.length)), (cuts) => {
      const narrate = narrator();
      const partial = cuts.sort((a, b) => a - b).map((cut) => streaming(text.slice(0, cut)));
      expect([...partial, traceOf('t', [stageOf('s1', text)])].flatMap(narrate)).toEqual([
        'It costs 3.50 today.',
        'Is that a lot?',
        'はい。',
        'そうです',
        'Reflection is off.',
      ]);
    }),
    { seed: 1 },
  );
});

test('a sentence is spoken as soon as the next begins', () => {
  expect(narrator()(streaming('One. Tw'))).toEqual(['One.']);
});

test('a critique is mentioned, and a revision is read out', () => {
  const stages = [
    stageOf('s1', 'Five.'),
    stageOf('s2', 'That is wrong.', { stage: 'critique' }),
    stageOf('s3', 'Four.', { stage: 'revise' }),
  ];
  expect(narrator()(traceOf('t', stages, { outcome: null }))).toEqual([
    'Five.',
    'The critic is reviewing the answer.',
    'Revision:',
    'Four.',
  ]);
});

test('thinking and attempts are mentioned once, and never read out', () => {
  const stages = [
    stageOf('s1', 'Hmm.', { stage: 'think' }),
    stageOf('s2', 'Five.'),
    stageOf('s3', 'Four.', { stage: 'sample' }),
    stageOf('s4', 'Six.', { stage: 'sample' }),
  ];
  expect(narrator()(traceOf('t', stages, { outcome: null }))).toEqual([
    'The model is thinking.',
    'Five.',
    'The question is being answered afresh.',
  ]);
});

test('of a held reply, only an answer that has passed is read out', () => {
  const stages = [stageOf('s1', 'Five. Or so.'), stageOf('s2', 'Four.', { stage: 'revise' })];
  const narrate = narrator(true);
  expect(narrate(traceOf('t', stages, { outcome: null }))).toEqual([]);
  expect(narrate(traceOf('t', stages, { answerId: 's2' }))).toEqual([
    'Four.',
    'Reflection is off.',
  ]);
  const outcome = { kind: 'stopped', reason: 'Five.' } as const;
  expect(narrator(true)(traceOf('t', stages, { outcome }))).toEqual([
    'This reply ended before its checks did, so it is held back.',
  ]);
});

test('both arms of a blind test sound the same: silence, then the answer', () => {
  const reflected = [
    stageOf('s1', 'Five.'),
    stageOf('s2', 'That is wrong.', { stage: 'critique' }),
    stageOf('s3', 'Four.', { stage: 'revise' }),
  ];
  const heard = (arm, stages) => {
    const fields = { blind: { arm, strategy: 'auto' }, answerId: stages.at(-1).id };
    const moments = [{ ...fields, outcome: null }, fields].map((each) =>
      traceOf('t', stages, each),
    );
    return moments.map(narrator());
  };
  expect(heard('reflected', reflected)).toEqual([[], ['Four.', expect.stringContaining('Blind')]]);
  expect(heard('plain', [stageOf('s1', 'Four.')])).toEqual(heard('reflected', reflected));
});
