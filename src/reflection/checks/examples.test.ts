import { describe, expect, test } from 'vitest';
import { runStrategy } from '../testing/run-strategy.ts';
import { check, runPython } from './check-answer.ts';
import { examplesIn } from './examples.ts';

const fenced = (code) => `Here it is:\n\`\`\`python\n${code}\n\`\`\``;
const messagesOf = async (prompt, code) =>
  (await check({ prompt, answer: fenced(code) })).map(({ message }) => message);

test.each([
  ['>>> f(1, 2)\n3', 'f(1, 2)', '3'],
  ['assert f([1], ")") == [1]', 'f([1], ")")', '[1]'],
  ['so `f(2)` should return `4`.', 'f(2)', '4`.'],
  ['f("a") ➞ "A"', 'f("a")', '"A"'],
  ['Write f().\nInput: a = [1, 2], b = 3\nOutput: 6', 'f([1, 2], 3)', '6'],
  ['f((1, 2))  # returns True', 'f((1, 2))', 'True'],
])('finds the example in %s', (text, call, expected) => {
  expect(examplesIn(text, ['f'])).toEqual([{ name: 'f', call, expected }]);
});

test.each(['def f(x) -> int:', 'g(1) == 2', 'f(1', 'call f(1) twice', 'Fix this: f(2) returns 5'])(
  'finds no example in %s',
  (text) => expect(examplesIn(text, ['f'])).toEqual([]),
);

describe('in the sandbox', { timeout: 60_000 }, () => {
  const PROMPT = 'Write double(n). double(2) == 4, and double(5) should return 10.';

  test('passes code that fits every example, whatever its demonstration does', async () => {
    const code = 'def double(n):\n    return 2 * n\n\nprint(double(int(input())))';
    expect(await messagesOf(PROMPT, code)).toEqual([]);
  });

  test('names the example that fails, with the value or the error', async () => {
    expect(await messagesOf(PROMPT, 'def double(n):\n    return n * n')).toEqual([
      'double(5) gives 25, not 10.',
    ]);
    const [message] = await messagesOf(PROMPT, 'def double(n):\n    return m');
    expect(message).toMatch(/^double\(2\) fails\. NameError/);
  });

  test('does not blame the code for a package that the sandbox lacks', async () => {
    expect(await messagesOf(PROMPT, 'import numpy\ndef double(n):\n    return 0')).toEqual([]);
  });

  test('uses the imports of the request', async () => {
    const prompt = 'from typing import List\n>>> first([7, 8])\n7';
    expect(await messagesOf(prompt, 'def first(all: List[int]):\n    return all[1]')).toEqual([
      'first([7, 8]) gives 8, not 7.',
    ]);
  });
});

test('a failed example goes back to the model, and only code that passes replaces the draft', async () => {
  const [wrong, renamed, right] = [
    'double(n): return n * n',
    'twice(n): return 0',
    'double(n): return 2 * n',
  ].map((line) => `def ${line}\n\`\`\``);
  const question = 'Write a function so that double(5) == 10.';
  const script = [`\`\`\`python\n${wrong}`, wrong, renamed, right];
  const { answer, prompts, trace } = await runStrategy('auto', script, {
    question,
    runPython,
    settings: { threshold: 20 },
  });
  expect(prompts[1]).toContain('double(5) gives 25, not 10.');
  expect(answer).toBe(`\`\`\`python\n${right}`);
  expect(trace.confidence).toMatchObject({ level: 'likely', evidence: 'tested' });
}, 60_000);
