import { describe, expect, it } from 'vitest';
import { answerOf } from '../../trace.ts';
import { mend } from './index.ts';
import { drafted } from '../testing/drafted.ts';

async function mending(...given: Parameters<typeof drafted>) {
  const { session, draft, model, trace } = await drafted(...given);
  const { mended } = await mend(session, draft, draft);
  return { answer: answerOf(trace), mended: mended.length, calls: model.prompts.length - 1 };
}

describe('edits by code', () => {
  it.each([
    ['Use lower case and no commas.', 'Red, Blue and `X, y`.', 'red blue and `X, y`.', 0],
    ['Write in all caps. No exclamation marks.', 'Go now!', 'GO NOW.', 2],
    [
      'No digits.',
      '21 men flew 1,250 miles in 1969.',
      'Twenty-one men flew one thousand two hundred and fifty miles in nineteen sixty-nine.',
      1,
    ],
    [
      'Use at most 8 words.',
      'Sure! Figs are very sweet. Dr. Lee grows them here.',
      'Figs are very sweet.',
      1,
    ],
    [
      'List two fruits.',
      'Here are three:\n\n1. Fig\n2. Pear\n3. Plum\n\nEnjoy!',
      '1. Fig\n2. Pear',
      1,
    ],
    ['Give two bullet points.', '1. Fig\n2. Pear\n3. Plum', '- Fig\n- Pear', 1],
    ['Use a numbered list.', 'Boil it. Drink it.', '1. Boil it.\n2. Drink it.', 1],
    ['No bullet points.', '- Boil it\n- Drink it', 'Boil it. Drink it.', 1],
    [
      'Write two paragraphs.',
      'It is hot. It is dry. We left.',
      'It is hot. It is dry.\n\nWe left.',
      1,
    ],
    [
      'Use two sentences and end with "Bye now".',
      'It is hot. It is dry.',
      'It is hot. Bye now.',
      1,
    ],
    [
      'Give JSON with the key "name".',
      'Here:\n```json\n{"Name": "a,}",}\n```\nOK?',
      '{"name": "a,}"}',
      1,
    ],
  ])('mends %j', async (question, draft, answer, mended) => {
    const result = await mending(question, [draft]);
    expect(result).toMatchObject({ answer, mended });
    if (mended > 0) expect(result.calls).toBe(0);
  });

  it("puts in the glossary's term", async () => {
    const glossary = [{ term: 'sign in', avoid: ['log in'] }];
    expect(await mending('How?', ['Log in first.'], { glossary })).toEqual({
      answer: 'Sign in first.',
      mended: 1,
      calls: 0,
    });
  });

  it('cuts a draft that ran out of tokens back only for a length rule', async () => {
    const cut = { text: 'Figs are sweet. They grow on', finishReason: 'token-limit' };
    expect((await mending('Use one sentence.', [cut])).answer).toBe('Figs are sweet.');
    expect(await mending('Use lower case.', [cut])).toMatchObject({ answer: cut.text, mended: 0 });
  });

  it.each([
    ['Use at most 3 words.', 'Figs are sweet, soft and purple.'],
    ['Use one sentence.', 'We add the two numbers. The answer is 5.'],
  ])('leaves the draft where %j could be kept only by maiming it', async (question, draft) => {
    expect(await mending(question, [draft])).toEqual({ answer: draft, mended: 0, calls: 4 });
  });
});

describe('steering', () => {
  it.each([
    [
      'Start with "In short".',
      ['Figs are sweet.', ', they are sweet.'],
      'In short, they are sweet.',
    ],
    [
      'Give three bullet points.',
      ['- Fig\n- Pear\n\nEnjoy!', ' Plum\n- Lime'],
      '- Fig\n- Pear\n- Plum',
    ],
    ['Give JSON with keys "a" and "b".', ['No.', ' 1}', ' 2} Done.'], '{"a": 1, "b": 2}'],
    [
      'Include the word "skin".',
      ['Figs are sweet.', ' is soft.'],
      'Figs are sweet. The skin is soft.',
    ],
    ['Use at most 3 words.', ['Figs are sweet and soft.', 'Figs are sweet.'], 'Figs are sweet.'],
  ])('mends %j', async (question, script, answer) => {
    expect(await mending(question, script)).toEqual({
      answer,
      mended: 1,
      calls: script.length - 1,
    });
  });

  it('restarts at a forbidden word with the next best token', async () => {
    const { session, draft, trace } = await drafted('Avoid the word "wet".', [
      'It is wet.',
      'amp.',
    ]);
    draft.tokens[6].alternatives.push({ id: 100, text: 'd', logprob: -1 });
    await mend(session, draft, draft);
    expect(answerOf(trace)).toBe('It is damp.');
  });

  it('sets aside a new answer that is only nearer, or that talks about the feedback', async () => {
    const script = ['Figs are sweet and soft.', 'Figs are not sweet.', 'The prompt asks.'];
    expect((await mending('Use at most 3 words.', script)).answer).toBe(script[0]);
  });

  it('never takes a required word that the model made nothing of', async () => {
    const script = ['Figs are sweet.', '.', '', '', ''];
    expect((await mending('Include the word "skin".', script)).answer).toBe(script[0]);
  });

  it('sets aside a version that brings a fault of another kind', async () => {
    const script = ['That would come to four in all.', '2 + 2 = 5'];
    expect((await mending('Use at most 3 words.', script)).answer).toBe(script[0]);
  });
});
