import { expect, it } from 'vitest';
import { surpriseAt } from '../../../lab/probes/surprise.ts';
import { markGiven } from '../../components/trace/doubt.ts';
import { noticeOf } from './describe.ts';

/** One letter for each token, with its surprise in bits. */
function tokensOf(bits) {
  return bits.map((each, id) => ({
    id,
    text: String.fromCharCode(97 + id),
    logprob: -each * Math.LN2,
    entropyBits: 0,
    alternatives: [{ id: 99, text: ' 7', logprob: Math.log(0.5) }],
  }));
}

function notice(bits, start, end) {
  const tokens = tokensOf(bits);
  const chain = { text: tokens.map(({ text }) => text).join(''), mistake: { start, end } };
  return noticeOf(tokens, chain, surpriseAt(tokens, chain));
}

const CHAIN = [9, 0, 1, 0, 2, 0, 0, 1, 0, 0];

it('says that a mistake was noticed only where it stands out', () => {
  expect(notice([...CHAIN, 6], 10, 11)).toEqual({
    kind: 'noticed',
    headline: 'It seems to have noticed.',
    evidence:
      'In the mistake, it gave “k” a chance of 1.6%, and expected “7” (50.0%). That is 6.0 bits of surprise, more than at 90% of the chain’s other tokens.',
  });
  expect(notice([0, 0, 1.5], 2, 3).kind).toBe('missed');
  expect(notice([9, 9, 0, 6], 3, 4).kind).toBe('unclear');
});

it('gives a long mistake no credit for having more tokens to peak in', () => {
  expect(notice([...CHAIN, 6, 0, 0, 0, 0, 0], 10, 16).kind).toBe('unclear');
});

it('tints what was read by surprise, and not by entropy', () => {
  const steps = markGiven(tokensOf([0.5, 1.5, 3, 5, 20])).map((mark) => /\d/.exec(mark.class)?.[0]);
  expect(steps).toEqual([undefined, '1', '2', '3', '4']);
});
