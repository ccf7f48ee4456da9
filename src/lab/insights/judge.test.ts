import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { runStrategy } from '../../reflection/testing/run-strategy.ts';
import { scriptedModel } from '../../reflection/testing/scripted-model.ts';
import {
  agreementWith,
  compare,
  describeTrust,
  judgeTrace,
  preferenceBy,
  selfAgreement,
  verdictOf,
} from './judge.ts';

const messages = [{ role: 'user', content: 'Capital of France?' }];
const contest = { messages, draft: 'Lyon', revision: 'Paris' };

/** Gives nine to one on the letter that `pick` names. */
function judgeWho(pick: (prompt: string) => string, info = {}) {
  const model = scriptedModel(() => ' it is right.', info);
  const [requests, { generate }] = [[], model];
  return Object.assign(model, {
    requests,
    generate: (request, ...rest) => (requests.push(request), generate(request, ...rest)),
    score: async (prompt, letter) => ({
      tokens: [{ logprob: Math.log(letter.trim() === pick(prompt) ? 0.09 : 0.01) }],
    }),
  });
}
const knowing = (prompt: string) => (prompt.includes('A:\nParis') ? 'A' : 'B');

describe('the judge', () => {
  it('reads both orders blind and in the background, and keeps its reasons', async () => {
    const judge = judgeWho(knowing);
    const { trace } = await runStrategy('critique', ['Lyon', 'Wrong.', 'Paris']);
    const judgement = await judgeTrace(judge, trace, messages);
    expect(judgement).toMatchObject({ draftId: 's1', revisionId: 's3', obstacle: null });
    const common = { winner: 'revision', revisionChance: expect.closeTo(0.9) };
    expect(judgement.readings).toEqual([
      { ...common, first: 'draft', reason: 'Answer B, because it is right.' },
      { ...common, first: 'revision', reason: 'Answer A, because it is right.' },
    ]);
    expect(judge.requests.every(({ background }) => background)).toBe(true);
    expect(judge.prompts.join()).not.toMatch(/draft|revision/i);
  });

  it('has no verdict where it follows the order', async () => {
    const judge = judgeWho(() => 'A');
    expect(verdictOf(await compare(judge, contest))).toBeNull();
  });

  it('drops the turn before to fit its window, and never cuts an answer', async () => {
    const earlier = [{ role: 'assistant', content: 'x'.repeat(300) }, ...messages];
    const within = async (contextLength: number) => {
      const judge = judgeWho(knowing, { contextLength });
      const { obstacle } = await compare(judge, { ...contest, messages: earlier });
      return [obstacle, judge.prompts[0]?.includes('xxx')];
    };
    expect(await within(900)).toEqual([null, true]);
    expect(await within(400)).toEqual([null, false]);
    expect(await within(200)).toEqual(['too-long', undefined]);
  });

  it('gives nothing to save when it is stopped', async () => {
    const stopped = compare(judgeWho(knowing), contest, AbortSignal.abort());
    await expect(stopped).rejects.toMatchObject({ code: 'cancelled' });
  });
});

describe('agreement', () => {
  const SIDE = { d: 'draft', r: 'revision' };
  /** Each word is the winners of the two orders, then the side that the user preferred. */
  const rowsOf = (words: string) =>
    words
      .trim()
      .split(' ')
      .map(([a, b, preferred], at) => ({
        traceId: String(at),
        readings: [{ winner: SIDE[a] }, { winner: SIDE[b] }],
        preferred: SIDE[preferred] ?? null,
      }));
  const withPerson = (rows) => agreementWith(rows, ({ preferred }) => preferred);

  it.each([
    ['rrr '.repeat(9), /^Too few/],
    ['dr '.repeat(12), /^Do not trust.*comes first/],
    ['dr rr '.repeat(9), /^Do not trust.*at chance/],
    ['rr '.repeat(12), /steadily wrong/],
    // Both always favour the revision: full agreement, and all of it by chance.
    ['rrr '.repeat(30), /against your thumbs it is at chance/],
    ['rrd ddr '.repeat(9), /less than guessing/],
    ['rrr ddd '.repeat(9), /more often than chance/],
  ])('says in plain words what %# comes to', (words, sentence) => {
    const rows = rowsOf(words);
    expect(describeTrust(selfAgreement(rows), withPerson(rows), 1)).toMatch(sentence);
  });

  it('takes the chance level from both leanings, over the pairs that have both', () => {
    const { agreed, compared, chance } = withPerson(rowsOf('rrr rrr rrd ddd drr rr'));
    expect([agreed.length, compared.length, chance]).toEqual([3, 4, 0.5]);
    expect(withPerson(rowsOf('rrr rrr rrr rrd')).chance).toBe(0.75);
  });

  it('never puts a judge with one fixed verdict above chance', () => {
    const people = fc.array(fc.constantFrom('rrr', 'rrd'), { minLength: 10, maxLength: 80 });
    const isAtChance = (words) => withPerson(rowsOf(words.join(' '))).standing === 'at';
    fc.assert(fc.property(people, isAtChance), { seed: 1 });
  });

  it.each([
    [{ s1: 'down' }, 'revision'],
    [{ s1: 'up', s3: 'down' }, 'draft'],
    [{ s1: 'up', s3: 'up' }, null],
    [{ s2: 'up' }, null],
  ])('reads the thumbs %o as %s', (given, side) => {
    const thumbs = Object.entries(given).map(([stageId, thumb]) => ({
      traceId: 't',
      stageId,
      thumb,
    }));
    expect(preferenceBy(thumbs)({ traceId: 't', draftId: 's1', revisionId: 's3' })).toBe(side);
  });
});
