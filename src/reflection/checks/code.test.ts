import { readFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { describeWithData } from '../../lab/testing/public-data.ts';
import { checkCode } from './code.ts';

async function marked(language, code, { question = '', leadIn = 'Try this:' } = {}) {
  const answer = `${leadIn}\n\`\`\`${language}\n${code}\n\`\`\`\n`;
  const findings = await checkCode({ question, answer });
  return findings.map(({ start, end }) => answer.slice(start, end));
}

it.each([
  ['json', '{\n  "a": 1,\n  b: 2\n}', 'b: 2'],
  ['json', '{"a": [1, 2}', '{"a": [1, 2}'],
  ['python', 'def double(n)\n    return n * 2', 'def double(n)'],
  ['python', '  x = 1\n  print((x + 2)', 'print((x + 2)'],
  ['python', 'name = "Ada', 'name = "Ada'],
  ['python', '# print the sum\nprint((1)', 'print((1)'],
  ['py', 'if x = 3:\r\n    go()', 'if x = 3:'],
  ['js', 'const a = 1;\nconst b = (a + ;', 'const b = (a + ;'],
  ['javascript', 'function f(a) {\n  return a;', 'return a;'],
  ['ts', 'let n: number = ;', 'let n: number = ;'],
])('marks the line where %s fails: %j', async (language, code, line) => {
  expect(await marked(language, code)).toEqual([line]);
});

it.each([
  ['json', '{"a": 1}\n{"a": 2}'],
  ['json', '"name": "Ada",'],
  ['json', '{"a": [1, 2, ...]} // and so on'],
  ['python', '>>> 1 +\nSyntaxError'],
  ['python', 'else:\n    stop()'],
  ['python', 'def solve():\n    # your code here\n\nsolve()'],
  ['python', 'for row in rows:'],
  ['python', 'key = <your key>'],
  ['python', 'pip install requests'],
  ['python', 'def f():\n    yield'],
  ['python', 'print(1  # error: never closed'],
  ['js', 'render() {\n  return <p>{this.name}</p>;\n}'],
  ['js', 'name: "Ada",\nage: 36,'],
  ['js', 'await save();\nreturn 1;'],
  ['js', 'function f() {\n  ...\n}'],
  ['ts', 'const id = <T>(x: T): T => x;'],
  ['rust', 'fn main( {'],
])('raises no alarm on %s: %j', async (language, code) => {
  expect(await marked(language, code)).toEqual([]);
});

it('passes over code that is shown as broken, but not over its repaired form', async () => {
  const code = 'print((1 + 2)';
  expect(await marked('python', code, { question: `Why does ${code} fail?` })).toEqual([]);
  expect(await marked('python', code, { leadIn: 'This is invalid:' })).toEqual([]);
  expect(await marked('python', code, { leadIn: 'I fixed the invalid line:' })).toEqual([code]);
});

it('reads a block with no tag as Python only if Python was asked for', async () => {
  const code = 'def double(n)\n  n * 2';
  expect(await marked('', code, { question: 'In Python?' })).toEqual(['def double(n)']);
  expect(await marked('', code, { question: 'In Ruby?' })).toEqual([]);
});

describeWithData('CRUXEval', (path) => {
  it('parses every function', { timeout: 60_000 }, async () => {
    const lines = readFileSync(path('cruxeval/cruxeval.jsonl'), 'utf8').trim().split('\n');
    const found = await Promise.all(lines.map((line) => marked('python', JSON.parse(line).code)));
    expect(found.flat()).toEqual([]);
  });
});
