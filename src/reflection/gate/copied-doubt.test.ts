import { expect, it } from 'vitest';
import { stageOf } from '../testing/made-up.ts';
import { withCopiedDoubt } from './copied-doubt.ts';

const draft = stageOf('draft', ['It', ' was', [' Ed', 5], ['vard', 3], ' in', [' 1850', 4], '.']);

function bitsOf(sketches, input = '[assistant]It was Edvard in 1850.[user]Again') {
  const revision = stageOf('revise', sketches, { input, parentId: 'critique' });
  return withCopiedDoubt({ stages: [draft, revision] }, revision).map((token) => token.entropyBits);
}

it('gives a copied word its first doubt, and leaves a new word its own', () => {
  expect(bitsOf(['It', ' was', ' Ed', 'vard', ' in', [' 1900', 1], '.'])).toEqual([
    0, 0, 5, 3, 0, 1, 0,
  ]);
});

it('follows a word into another case and other tokens', () => {
  expect(bitsOf(['EDVARD', ',', ' 18', '50'])).toEqual([5, 0, 4, 0]);
});

it('keeps a doubt that has grown', () => {
  expect(bitsOf([['Ed', 6], 'vard'])).toEqual([6, 3]);
});

it('leaves an answer that was written without the draft in view', () => {
  expect(bitsOf(['It', ' was', ' Ed', 'vard'], '[user]Who?[assistant]')).toEqual([0, 0, 0, 0]);
});
