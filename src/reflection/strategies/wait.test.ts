import { describe, expect, it } from 'vitest';
import { runStrategy } from '../testing/run-strategy.ts';
import { scriptedModel } from '../testing/scripted-model.ts';

const run = (script, leastThinking, mostThinking, request = {}) =>
  runStrategy('wait', script, { settings: { leastThinking, mostThinking }, ...request });

describe('wait, with no thinking mode', () => {
  it('takes a reply that needed no forcing as the answer', async () => {
    const { kinds, answer, prompts } = await run(['It is 4.'], 5, 50);
    expect([kinds, answer, prompts.length]).toEqual(['think draft', 'It is 4.', 1]);
  });

  it('says "Wait," until the least is spent, in prompts that extend each other', async () => {
    const { answer, prompts, reason } = await run(['4.', ' 5.', ' no, 6.', 'Six.'], 20, 50);
    expect(prompts[2]).toBe(`${prompts[0]}4.\n\nWait, 5.\n\nWait,`);
    expect(prompts[3].startsWith(`${prompts[2]} no, 6.[user]`)).toBe(true);
    expect(answer).toBe('Six.');
    expect(reason).toMatch(/26 tokens.*2 times/);
  });

  it('forces the answer at the most, even where the least is greater', async () => {
    const { trace, answer, reason } = await run(['4.', ' on and on', 'Four.'], 99, 12);
    expect([trace.stages[1].text, answer]).toEqual([' on', 'Four.']);
    expect(reason).toMatch(/12 tokens.*made to answer/);
  });

  it('gives up when waiting brings nothing new', async () => {
    const silent = await run(['It is 4.', ''], 99, 200);
    expect([silent.answer, silent.prompts.length]).toEqual(['It is 4.', 2]);
    const looping = await run(['4.', ' hm.', ' hm.\nhm.', 'Four.'], 99, 200);
    expect(looping.prompts[3]).toContain('4.\n\nWait, hm.[user]');
    expect(looping.reason).toMatch(/no more to add/);
  });

  it('waits only so many times', async () => {
    const { prompts } = await run((prompt) => ` ${prompt.length}.`, 9000, 9000);
    expect(prompts).toHaveLength(18);
  });
});

describe('wait, with a thinking mode', () => {
  const info = { thinking: true };

  it('holds the closing tag back until the least is spent', async () => {
    const script = ['4.\n</think>Four.', ' it is 5.\n</think>', 'Five.'];
    const { answer, prompts } = await run(script, 10, 50, { info });
    expect(prompts[2]).toMatch(/\]<think>\n4\.\nWait, it is 5\.\n<\/think>\n\n$/);
    expect(answer).toBe('Five.');
  });

  it('drops thinking that spills over a forced close', async () => {
    const { answer } = await run(['On and on', 'and on.</think>Four.'], 0, 5, { info });
    expect(answer).toBe('Four.');
  });

  it('does not open a tag that the template opened', async () => {
    const generator = scriptedModel(['Hm.</think>', 'Four.'], info);
    generator.render = async () => '<think>\n';
    await run([], 0, 50, { generator });
    expect(generator.prompts).toEqual(['<think>\n', '<think>\nHm.\n</think>\n\n']);
  });

  it('turns thinking off where none is allowed', async () => {
    const { kinds, kind, prompts } = await run(['Four.'], 0, 0, { info });
    expect([kinds, kind]).toEqual(['draft', 'unreflected']);
    expect(prompts[0]).toMatch(/<think><\/think>$/);
  });
});
