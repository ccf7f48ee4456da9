import { expect, test } from 'vitest';
import { thoughtsOf } from '../../stages.ts';
import { runStrategy } from '../../testing/run-strategy.ts';
import { scriptedModel } from '../../testing/scripted-model.ts';

const PUZZLE = 'Al is older than Bo, and Cy is younger than Bo. Who is the youngest?';
const DRAFT = 'Al is above Bo. Therefore it is Al.';
/** Longer than one segment, at one token a character. */
const LONG = 'Let me see who is older. '.repeat(6);

/** A trial answer that starts with "!" is a confident one. */
function think(
  script,
  { mode = 'auto', maxTokens = 1000, question = PUZZLE, threshold = 1e-6 } = {},
) {
  const generator = scriptedModel(script, { thinking: true });
  const { generate } = generator;
  generator.generate = async (...given) => {
    const results = await generate(...given);
    if (results[0].text.startsWith('!'))
      for (const token of results[0].tokens) token.logprob = -0.01;
    return results;
  };
  const request = { generator, question, think: { mode, maxTokens }, settings: { threshold } };
  return runStrategy('auto', [], request).then((reply) => ({
    ...reply,
    prompts: generator.prompts,
  }));
}

test('a doubtful argument is thought about afresh, and the thinking ends at a confident trial', async () => {
  const { kinds, answer, prompts, trace } = await think([
    DRAFT,
    LONG,
    'Bo}',
    LONG,
    '!Cy}',
    'It is Cy.',
  ]);
  expect(kinds).toBe('draft check gate think trial think trial revise');
  expect(answer).toBe('It is Cy.');
  expect(prompts.slice(1).join()).not.toContain(DRAFT);
  // The thought goes on as if there had been no trial, and ends on the trial that was sure.
  expect(prompts[3]).not.toContain('boxed');
  expect(prompts[5]).toMatch(/older\.\n\n\*\*Final Answer\*\*\n\\boxed\{!Cy\}\n<\/think>\n\n$/);
  expect(thoughtsOf(trace).map(({ tokens }) => tokens.length)).toEqual([256]);
  expect(trace.confidence).toMatchObject({ level: 'unsure', evidence: 'thought' });
});

test('thinking that ends by itself needs no trial', async () => {
  const { kinds, answer } = await think([DRAFT, 'Cy is last.</think>', 'It is Cy.']);
  expect([kinds, answer]).toEqual(['draft check gate think revise', 'It is Cy.']);
});

test('an answer after a long thought that was never sure is only offered', async () => {
  const { kind, answer } = await think([DRAFT, LONG, 'Bo}', 'So Cy.</think>', 'It is Cy.']);
  expect([kind, answer]).toEqual(['offered', DRAFT]);
});

test('an answer after thinking that was cut off is only offered', async () => {
  const { kind, answer } = await think([DRAFT, LONG, 'It is Cy.'], { maxTokens: 128 });
  expect([kind, answer]).toEqual(['offered', DRAFT]);
});

test.each([
  ['the gate does not fire', DRAFT, { threshold: 20 }],
  ['thinking is off', DRAFT, { mode: 'off' }],
  ['a fact is asked for', 'It is Lima.', { question: 'What is the capital of Peru?' }],
])('the model does not think where %s', async (_, draft, options) => {
  const { kinds, answer } = await think([draft, 'The answer is correct.'], options);
  expect(kinds).not.toContain('think');
  expect(answer).toBe(draft);
});
