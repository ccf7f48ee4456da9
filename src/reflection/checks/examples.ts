// Runs the Python in an answer against the examples that the request gives.
import { fencedBlocks, type FencedBlock } from '../text/markup.ts';
import type { PythonExample, PythonResult } from '../tools/python.ts';
import type { Finding } from '../trace.ts';
import type { Subject } from './check.ts';

type Example = Omit<PythonExample, 'code'> & { name: string };

export interface TestReport {
  passed: number;
  failure?: Finding;
}

const MAX_EXAMPLES = 12;
const MAX_CALLS = 100;
const MAX_CALL_LENGTH = 2000;

const DEFINITION = /^def (\w+)\(/gm;
const IMPORT = /^(?:from [\w.]+ )?import [\w., *]+$/gm;
const INPUT_AND_OUTPUT = /^[ \t]*Input: ?(.+)\n[ \t]*Output: ?(.+)/gim;
const BRACKET_OR_STRING = /"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|[()]/g;
// What stands between a call and its value, in a test, a comment or a sentence.
const GIVES =
  /^`?[ \t]*(?:#[ \t]*)?(?:=+>|-+>|[➞→]|==?|(?:(?:should|must|will|would) )?(?:returns?|gives?|be|is|equals?|prints?|outputs?|yields?)\b:?)[ \t]*`?/i;
// In a request to debug, "f(2) returns 5" is the complaint, and only what it should be is an example.
const COMPLAINS = /\b(?:bug\w*|fix|debug|wrong|broken|instead|but|why|incorrect\w*|expected)\b/i;
const DESCRIBES = /^`?[ \t]*(?:#[ \t]*)?(?:returns|gives|is|equals|prints|outputs|yields)\b/i;

export async function checkExamples(subject: Subject): Promise<Finding[]> {
  const { failure } = await runExamples(subject);
  return failure ? [failure] : [];
}

/** Stops at the first failure, because each example may run until its time is up. */
export async function runExamples({ question, answer, runPython }: Subject): Promise<TestReport> {
  const blocks = fencedBlocks(answer).filter(
    ({ language, closed, code }) =>
      closed &&
      /^(?:python3?|py|)$/.test(language) &&
      namesIn(code).length > 0 &&
      // The answer may quote the user's faulty code in order to explain it.
      !question.includes(code.trim()),
  );
  // The request's own imports count, since an answer may only complete its code.
  const code = [...(question.match(IMPORT) ?? []), ...blocks.map((block) => block.code)].join('\n');
  let passed = 0;
  if (!runPython) return { passed };
  for (const { name, ...example } of examplesIn(question, namesIn(code))) {
    // A sandbox that will not start is no fault of the answer.
    const result = await runPython({ code, ...example }).catch(() => null);
    if (!result) break;
    if (result.status === 'no-value') continue;
    if (result.status !== 'equal') {
      const block = blocks.findLast((each) => namesIn(each.code).includes(name))!;
      return { passed, failure: findingFor(block, name, describeFailure(example.call, result)) };
    }
    passed++;
  }
  return { passed };
}

function namesIn(code: string): string[] {
  return Array.from(code.matchAll(DEFINITION), ([, name]) => name);
}

/** Each call of one of these functions that the text follows with a value. */
export function examplesIn(text: string, names: string[]): Example[] {
  const calls = [...text.matchAll(/(?<![\w.]|def )(\w+)\(/g)]
    .filter(([, name]) => names.includes(name))
    .slice(0, MAX_CALLS);
  const isComplaint = COMPLAINS.test(text);
  const examples = calls.flatMap(({ 1: name, index }): Example[] => {
    const rest = text.slice(index, index + MAX_CALL_LENGTH);
    const call = rest.slice(0, lengthOfCall(rest));
    const [line, nextLine = ''] = rest.slice(call.length).split('\n');
    if (!call || (isComplaint && DESCRIBES.test(line))) return [];
    const isDoctest = text.endsWith('>>> ', index) && !line.trim();
    const link = GIVES.exec(line)?.[0];
    const expected = (isDoctest ? nextLine : link ? line.slice(link.length) : '').trim();
    return expected ? [{ name, call, expected }] : [];
  });
  return [...examples, ...listedIn(text, names)].slice(0, MAX_EXAMPLES);
}

/** Examples that are an input and an output, where the text names just one of the functions. */
function listedIn(text: string, names: string[]): Example[] {
  const [name, other] = new Set(names.filter((each) => text.includes(`${each}(`)));
  if (!name || other) return [];
  return Array.from(text.matchAll(INPUT_AND_OUTPUT), ([, input, expected]) => {
    // The answer's parameters may have other names.
    const call = `${name}(${input.trim().replace(/(^|, )\w+ = /g, '$1')})`;
    return { name, call, expected };
  });
}

/** The length of the call that opens a text, or 0 if its bracket never closes. */
function lengthOfCall(text: string): number {
  let depth = 0;
  for (const { 0: mark, index } of text.matchAll(BRACKET_OR_STRING)) {
    if (mark === '(') depth++;
    else if (mark === ')' && --depth === 0) return index + 1;
  }
  return 0;
}

function describeFailure(call: string, result: PythonResult): string {
  if ('value' in result) return `${call} gives ${result.value}.`;
  return `${call} fails. ${result.message.replace(/\.?$/, '.')}`;
}

function findingFor({ code, start }: FencedBlock, name: string, message: string): Finding {
  const heading = `def ${name}`;
  const from = start + code.lastIndexOf(`${heading}(`);
  return { check: 'examples', message, start: from, end: from + heading.length };
}
