import { describe, expect, it } from 'vitest';
import { runStrategy } from '../testing/run-strategy.ts';

const run = (script, request) => runStrategy('tags', script, request);

describe('tags', () => {
  it('opens the first tag, and streams the answer as a stage of its own', async () => {
    const pass = 'Hm.</thinking><reflection>Fine.</reflection>\n<output>Unread';
    const { kinds, answer, prompts, reason } = await run([pass, 'Four.</output> Bye']);
    expect([kinds, answer]).toEqual(['think draft', 'Four.']);
    expect(prompts[0]).toMatch(/\[assistant\]<thinking>\n$/);
    expect(prompts[1]).toBe(prompts[0] + pass.replace('Unread', '\n'));
    expect(reason).toMatch(/thought and reflected/);
  });

  it('closes thinking that reached its limit, and gives the answer a limit of its own', async () => {
    const settings = { maxTokens: 5 };
    const { answer, prompts, reason } = await run(['On and on', 'Four.'], { settings });
    expect(prompts[1]).toBe(`${prompts[0]}On an\n</thinking>\n<output>\n`);
    expect(answer).toBe('Four.');
    expect(reason).toMatch(/left out the reflection/);
  });

  it('pays for no more when the pass holds an output', async () => {
    const { answer, prompts } = await run(['Hm. <OUTPUT>Four.</OUTPUT>']);
    expect([answer, prompts.length]).toEqual(['Four.', 1]);
  });

  it.each([
    ['<output>Four.</Output><reflection>Yes.', 'Four.'],
    [' ', 'It is four.'],
  ])('makes one clean draft of the output %j', async (output, expected) => {
    const { kinds, answer, reason } = await run(['It is four.', output]);
    expect([kinds, answer]).toEqual(['think think draft', expected]);
    expect(reason).toMatch(/code took one/);
  });
});
