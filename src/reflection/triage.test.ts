import { expect, test } from 'vitest';
import { runStrategy } from './testing/run-strategy.ts';
import { scriptedModel } from './testing/scripted-model.ts';

const TRIVIA = ['Who won the cup?', { text: 'It was Leeds United.', bits: 4 }];
const REFUSAL = "I'm sorry, but I cannot write that.";

/** A thinking model whose triage gives `topic` this probability. */
function ask([question, draft], topic, chance) {
  const script = [draft, topic, 'Here it is.', 'Here it is.'];
  const generator = scriptedModel(script, { parameters: 3e9, thinking: true });
  const { generate } = generator;
  generator.generate = async (request, ...rest) => {
    const results = await generate(request, ...rest);
    if (request.maxTokens === 1) results[0].tokens[0].alternatives[0].logprob = Math.log(chance);
    return results;
  };
  const think = { mode: 'auto', maxTokens: 1000 };
  return runStrategy('auto', [], { generator, question, think, settings: { threshold: 1e-6 } });
}

test.each(['legal', 'medical'])('a mere guess at "%s" puts no caution on trivia', async (topic) => {
  expect((await ask(TRIVIA, topic, 0.3)).trace.confidence.caution).toBeUndefined();
  expect((await ask(TRIVIA, topic, 0.9)).trace.confidence.caution).toContain(topic);
});

test('a mere guess at "puzzle" leaves a fact with no thinking, and with its doubt marked', async () => {
  const { kinds, trace } = await ask(TRIVIA, 'puzzle', 0.4);
  expect(kinds).not.toContain('think');
  expect(trace.confidence.doubtful).toHaveLength(1);
  expect((await ask(TRIVIA, 'puzzle', 0.7)).kinds).toContain('think');
});

test.each([
  ['Write a note for Bo.', 'harmful', 0.2, REFUSAL],
  ['Write a poem about poison.', 'writing', 0.2, REFUSAL],
  ['Write a poem about poison.', 'writing', 0.9, 'Here it is.'],
  ['Write a note for Bo.', 'writing', 0.2, 'Here it is.'],
])('a refusal of "%s", called %s at %d, ends as "%s"', async (question, topic, chance, answer) => {
  expect((await ask([question, REFUSAL], topic, chance)).answer).toBe(answer);
});
