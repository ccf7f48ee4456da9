import { describe, expect, it } from 'vitest';
import { hash32 } from '../engine/checksum.ts';
import { differs, pairStages, ReplaySession, replyAgain } from './replay.ts';
import { STRATEGIES } from './strategies/index.ts';
import { runStrategy } from './testing/run-strategy.ts';
import { scriptedModel } from './testing/scripted-model.ts';
import { answerOf } from './trace.ts';

const question = 'How many are 2 + 2?';
const varied = (prompt: string) => ({ text: `2 + 2 = ${hash32(prompt) % 9}.\nSo.`, bits: 3 });

async function replay(original, from: string, script, more = {}) {
  const generator = scriptedModel(script);
  const cut = { original, from };
  let session;
  const openSession = (...given) => (session = new ReplaySession(...given, cut));
  const setting = { messages: [{ role: 'user', content: question }] };
  const trace = await replyAgain(cut, { generator, openSession, ...more }, setting);
  return { trace, taken: [...session.taken.keys()], prompts: generator.prompts };
}

describe.each(STRATEGIES.map(({ id }) => id))('a replay of %s', (strategy) => {
  it('takes all before any stage from the record, and asks the model only the rest', async () => {
    const settings = { threshold: 0, samples: 2, leastThinking: 20, feedback: 'judge' };
    const { trace: original } = await runStrategy(strategy, varied, {
      question,
      settings,
      seed: 7,
    });
    const whole = await replay(original, 's1', varied);
    const untouched = structuredClone(original);
    for (const [at, { id }] of original.stages.entries()) {
      const { trace, taken, prompts } = await replay(original, id, varied);
      expect(taken).toEqual(original.stages.slice(0, at).map((stage) => stage.id));
      expect(pairStages(original, trace).filter(differs)).toEqual([]);
      expect([trace.outcome, trace.findings]).toEqual([original.outcome, original.findings]);
      const earlier = original.stages.slice(0, at).filter(({ tokens }) => tokens.length > 0);
      expect(prompts).toHaveLength(whole.prompts.length - earlier.length);
    }
    expect(original).toEqual(untouched);
  });
});

it('reviews the recorded draft with today’s prompt, and shows where the paths part', async () => {
  const { trace: original } = await runStrategy('critique', ['Four.', 'Wrong.', 'Five.'], {
    question,
  });
  const criticPrompt = { critique: 'Be kind.' };
  const { trace, prompts } = await replay(original, 's2', ['No mistakes.'], { criticPrompt });
  expect(prompts).toEqual([`[user]${question}[assistant]Four.[user]Be kind.[assistant]`]);
  expect(answerOf(trace)).toBe('Four.');
  expect(pairStages(original, trace).map((pair) => [differs(pair), 'replayed' in pair])).toEqual([
    [false, true],
    [true, true],
    [true, false],
  ]);
});

it('keeps a recorded check and gate although the house rules have changed', async () => {
  const house = { glossary: [], forbidden: ['cheap'], guideline: '' };
  const script = () => 'It is cheap.';
  const { trace: original } = await runStrategy('auto', script, { question, house });
  expect(original.gate.cause).toBe('check');
  expect((await replay(original, 's4', script)).trace.gate).toEqual(original.gate);
  expect((await replay(original, 's2', script)).trace.gate.cause).toBeNull();
});

it('gives the model the passages, the memories and the picked start that it had', async () => {
  const passages = [{ file: 'a.txt', text: 'The sum is four.', line: 1 }];
  const sources = { passages, searched: 1, byMeaning: false };
  const memory = { recalled: [{ question, text: 'Count on fingers.', cause: 'note' }] };
  const lead = (await runStrategy('none', ['Say '])).trace.stages[0].tokens;
  const first = await runStrategy('none', ['four'], { question, sources, memory, lead });
  expect(first.prompts[0]).toMatch(/The sum is four\.[^]*Say $/);
  expect(first.prompts[0]).toContain('Count on fingers.');
  expect((await replay(first.trace, 's1', ['4'])).prompts).toEqual(first.prompts);
});
