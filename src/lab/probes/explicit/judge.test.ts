import { describe, expect, it } from 'vitest';
import { Session } from '../../../reflection/session.ts';
import { scriptedModel } from '../../../reflection/testing/scripted-model.ts';
import { newTrace } from '../../../reflection/trace.ts';
import { CALIBRATION_EXAMPLES, judgeExplicit, judgePrompt } from './judge.ts';

const saying = (yes) => ({ text: '_', rivals: { _: { ' Yes': yes, ' No': 1 - yes } } });
const lastEntry = (prompt) => prompt.split('\n\n').at(-1);

/** It gives the anchors a mean of `middle`, and any other text `chance`. */
function criticOf(middle, chance, info = {}) {
  return scriptedModel((prompt) => {
    const anchor = CALIBRATION_EXAMPLES.find(([end, words]) => prompt === judgePrompt(end, words));
    return anchor ? saying(middle + (anchor[2] ? 0.1 : -0.1)) : saying(chance);
  }, info);
}

async function judge(critic, continuation = 'I slipped.', chain = '2 + 2 = 5.') {
  const trace = newTrace({ id: 't', promptId: 'p', strategy: 'probe', seed: 0 });
  const session = new Session(trace, { messages: [], generator: scriptedModel([]), critic });
  const label = await judgeExplicit(session, { id: 'c' }, { question: 'Q', chain, continuation });
  return { label, stages: trace.stages };
}

describe('judgeExplicit', () => {
  it.each([
    [0.5, 0.7, true],
    [0.5, 0.3, false],
    [0.2, 0.3, true],
    [0.8, 0.7, false],
  ])('with a critic whose middle is %d, takes %d as %s', async (middle, chance, label) => {
    expect((await judge(criticOf(middle, chance))).label).toBe(label);
  });

  it('records one pass of one token, and the decision under it', async () => {
    const { stages } = await judge(criticOf(0.2, 0.3));
    expect(stages).toMatchObject([
      {
        stage: 'judge',
        parentId: 'c',
        maxTokens: 1,
        input: judgePrompt('2 + 2 = 5.', 'I slipped.'),
      },
      {
        parentId: 's1',
        text: 'Yes: the chance of Yes is 30.0%, and this critic needs over 20.0%.',
      },
    ]);
  });

  it('reads the anchors once for a critic, and again only after a failure', async () => {
    let calls = 0;
    const critic = scriptedModel(() => (calls++ === 0 ? new Error('Lost.') : saying(0.4)));
    await expect(judge(critic)).rejects.toThrow('Lost.');
    await Promise.all([judge(critic), judge(critic), judge(critic)]);
    expect(calls).toBe(1 + CALIBRATION_EXAMPLES.length + 3);
  });

  it("keeps the chain's end and the continuation's start, after the same examples", async () => {
    const critic = criticOf(0.5, 0.7);
    await judge(critic, `First words ${'😀 on and '.repeat(500)}`, `${'step\n'.repeat(9000)}last.`);
    const [anchor, prompt] = [critic.prompts[0], critic.prompts.at(-1)];
    expect(lastEntry(prompt)).toMatch(/^After: .{0,7}last\.\nText: "First words 😀/u);
    expect([...lastEntry(prompt)].length).toBeLessThan(120);
    expect(prompt.isWellFormed()).toBe(true);
    expect(prompt.replace(lastEntry(prompt), '')).toBe(anchor.replace(lastEntry(anchor), ''));
  });

  it('gives no label where the critic has no room, or neither word in mind', async () => {
    const cramped = criticOf(0.5, 0.7, { contextLength: judgePrompt('', '').length + 10 });
    expect(await judge(cramped)).toEqual({ label: undefined, stages: [] });
    expect((await judge(scriptedModel(() => 'Perhaps'))).label).toBeUndefined();
  });

  it('calls an empty continuation No without the critic', async () => {
    const critic = criticOf(0.5, 0.9);
    expect((await judge(critic, ' \n')).label).toBe(false);
    expect(critic.prompts).toEqual([]);
  });
});
