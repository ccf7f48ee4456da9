import { expect, it } from 'vitest';
import { runStrategy } from '../testing/run-strategy.ts';
import { scriptedModel } from '../testing/scripted-model.ts';

const question = 'A box has 17 pens and a jar has 26. 3 are lost. How many pens are left?';
const DRAFT = 'In all, 17 + 26 = 43. Then 43 + 3 = 46. So 46 pens.';

async function escalate(script) {
  const critic = scriptedModel(script, { id: 'test/critic' });
  return { ...(await runStrategy('escalate', [DRAFT], { question, critic })), critic };
}

it("takes the critic's answer, written blind, and says where the two part", async () => {
  const theirs = 'First 26 + 17 = 43. Left are 43 - 3 = 40.';
  const { answer, trace, critic, reason } = await escalate([theirs]);
  expect([answer, reason]).toEqual([theirs, 'The critic answered afresh: 40, not 46.']);
  expect(critic.prompts[0]).not.toContain('46');
  expect(trace.stages.find(({ stage }) => stage === 'compare').text).toContain(
    'the draft has "Then 43 + 3 = 46." and the critic has "Left are 43 - 3 = 40."',
  );
});

it("repairs the critic's sums with the critic", async () => {
  expect((await escalate(['Left are 43 - 3 = 41 pens.', 'pens.'])).answer).toMatch(/= 40 pens/);
});

it.each([
  ['agrees', 'It is 46.'],
  ['was empty', ''],
  ['was never finished', { text: 'It is 12 and', finishReason: 'token-limit' }],
])('keeps the draft where the critic %s', async (why, theirs) => {
  const { answer, reason } = await escalate([theirs]);
  expect([answer, reason.includes(why)]).toEqual([DRAFT, true]);
});

it('says that it needs a second model', async () => {
  const { kinds, reason } = await runStrategy('escalate', [DRAFT]);
  expect([kinds, reason]).toEqual(['draft', 'There is no second model to ask. Choose a critic.']);
});
