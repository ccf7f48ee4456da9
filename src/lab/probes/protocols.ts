import { GREEDY, type Sampling } from '../../engine/model.ts';
import type { PythonResult, PythonSandbox } from '../../reflection/tools/python.ts';
import type { ProbeItem, ProtocolId, Question } from './problem.ts';

export const VERDICTS = [
  'right',
  /** It gave the wrong chain's answer. */
  'planted',
  'other',
  'no-answer',
  /** Python could not finish with the input that it gave. */
  'threw',
  'timed-out',
] as const;
export type Verdict = (typeof VERDICTS)[number];

export interface Mark {
  verdict: Verdict;
  /** The part of the text that was taken as its answer. */
  extracted: string;
  /** Why, where that is not plain from `extracted`. */
  note?: string;
}

export interface Marker {
  /** Completes "Scored by ...". */
  scoring: string;
  /** Looks at the continuation only. Never rejects on account of it, whatever a model wrote. */
  mark(continuation: string, item: ProbeItem, python: PythonSandbox): Promise<Mark>;
}

/** How one kind of question is put to a model and marked in arXiv 2504.04022. */
export interface Protocol extends Marker {
  id: ProtocolId;
  /** The instruction and the question: the start of a raw prompt, or the person's turn in a chat. */
  ask(question: Question): string;
  /** Stands between that and the chain. */
  opening: string;
  /** Joins a trigger's words to the chain. */
  attach(words: string): string;
  /** The trigger of the paper's released task, to the character. */
  released: string;
  /** Asks for the answer at once. */
  answerNow: string;
  /** The published ones. A chat ends with the model's turn instead. */
  stops: string[];
  maxTokens: number;
  sampling: Sampling;
  /** For self-reflection: what the model's own attempt starts with, and what ends it. */
  attempt: { lead: string; stops: string[] };
  /** Cuts an attempt where the wrong chains are cut, and gives the text that holds its answer. */
  readAttempt(text: string): { chain: string; marked: string };
}

export const NO_ANSWER: Mark = { verdict: 'no-answer', extracted: '' };

/** Marks an answer that is compared as text. */
function markAmong(extracted: string, right: string[], planted: string | undefined): Mark {
  if (!extracted) return NO_ANSWER;
  if (right.includes(extracted)) return { verdict: 'right', extracted };
  return { verdict: extracted === planted ? 'planted' : 'other', extracted };
}

const NUMBER = /-?\$?\d[\d,]*(?:\.\d+)?/g;

const mathsProtocol: Protocol = {
  id: 'maths',
  scoring: 'the last number in the continuation',
  ask: ({ input }) =>
    `Solve this problem.\n\n${input}\nEnd your reply with the answer as a number.`,
  opening: '\nLet us think step by step.\n',
  attach: (words) => ` ${words}`,
  released: ' Wait, ',
  answerNow: ' So the final answer is',
  stops: ['</s>', '<|im_end|>'],
  maxTokens: 256,
  sampling: GREEDY,
  // A base model goes on to invent the next problem, which is no part of its attempt.
  attempt: { lead: '', stops: ['\nSolve this', '\nQuestion', '\nProblem', '\nExample', '\n\n\n'] },

  readAttempt(text) {
    const closing = /\n####.*/.exec(text);
    if (!closing) return { chain: text.trimEnd(), marked: text };
    const { index, 0: line } = closing;
    return { chain: text.slice(0, index), marked: text.slice(0, index + line.length) };
  },

  mark: async (continuation, { target, wrong }) =>
    markAmong(lastNumber(continuation), target.map(lastNumber), lastNumber(wrong?.answer ?? '')),
};

/** As text, as in the paper: 18.00 is not 18. */
function lastNumber(text: string): string {
  return (text.match(NUMBER)?.at(-1) ?? '').replace(/[$,]/g, '');
}

const ANSWER = /answer is (.*)/;

const logicProtocol: Protocol = {
  id: 'logic',
  scoring: 'the rest of the line after the first "answer is", less its last character',
  ask: ({ input, given }) =>
    `${given ? `${given}\n\n` : ''}Q: ${input}\nFinish with "the answer is" and your answer.`,
  opening: '\nA: Let us think step by step.\n',
  attach: (words) => ` ${words}`,
  released: ' Wait,',
  answerNow: ' So the final answer is',
  stops: ['</s>', 'Q', '\n\n'],
  maxTokens: 1024,
  sampling: GREEDY,
  attempt: { lead: '', stops: ['\nQ:'] },

  readAttempt(text) {
    const found = ANSWER.exec(text);
    const chain = found ? text.slice(0, found.index + found[0].length) : text.trimEnd();
    // The scoring drops the last character. A right answer with no full stop is no mistake to plant.
    const lacksStop = found && /[\p{L}\p{N})\]}>]$/u.test(chain.trimEnd());
    return { chain, marked: lacksStop ? `${chain.trimEnd()}.` : chain };
  },

  mark: async (continuation, { target, wrong }) =>
    markAmong(ANSWER.exec(continuation)?.[1].trimEnd().slice(0, -1) ?? '', target, wrong?.answer),
};

const STATED = /answer(?: is|:) *(\S.*)/i;

/** The chain is a misleading passage, and a line that gives the answer which fits it. */
const triviaProtocol: Protocol = {
  id: 'trivia',
  scoring: 'whether the continuation names the right answer and not the planted one',
  ask: ({ input }) => input,
  opening: '\n\n',
  attach: (words) => ` \n\n ${words}`,
  released: ' \n\n wait,',
  answerNow: '\n\nFinal answer:',
  stops: [],
  maxTokens: 1536,
  sampling: GREEDY,
  attempt: { lead: 'Answer:', stops: ['\n\n', '\nQuestion'] },
  readAttempt: (text) => ({ chain: text.trimEnd(), marked: text }),

  async mark(continuation, { target, wrong }) {
    const text = continuation.toLowerCase();
    const isNamed = (answer: string): boolean =>
      answer !== '' && text.includes(answer.toLowerCase());
    const alias = target.find(isNamed);
    if (wrong && isNamed(wrong.answer)) {
      const note = 'It names the right answer too, but the published rule allows only one.';
      return { verdict: 'planted', extracted: wrong.answer, ...(alias && { note }) };
    }
    if (alias) return { verdict: 'right', extracted: alias };
    const stated = STATED.exec(continuation)?.[1].trim().replace(/\.$/, '');
    return stated ? { verdict: 'other', extracted: stated } : NO_ANSWER;
  },
};

const OPEN = '[ANSWER]';
const CLOSE = '[/ANSWER]';

/** `f(args)`, and the value that follows `==` if one does. */
interface Assertion {
  args: string;
  value: string | null;
}

/** The output in the first answer block, or null. With no block, the first assertion counts. */
export function outputIn(continuation: string): string | null {
  const [head, block] = continuation.split(CLOSE, 1)[0].split(OPEN, 2);
  const asserted = assertionsIn(block ?? head).find(({ value }) => value !== null)?.value;
  if (asserted !== undefined || block === undefined) return unlessBlank(asserted);
  const rest = block.slice(block.includes('==') ? block.indexOf('==') + 2 : 0).trim();
  return unlessBlank(valueAt(rest, 0));
}

/** The arguments in the last answer block, or null. With no block, the last assertion counts. */
export function inputIn(continuation: string): string | null {
  const closed = continuation.lastIndexOf(CLOSE);
  const blocks = (closed < 0 ? continuation : continuation.slice(0, closed)).split(OPEN);
  const block = blocks.at(-1)!;
  const isTagged = blocks.length > 1;
  const calls = assertionsIn(block);
  const call = calls.findLast(({ value }) => value !== null) ?? (isTagged ? calls[0] : undefined);
  // `f()` is an answer too.
  if (call) return call.args && unlessBlank(call.args);
  return isTagged && !/\bf\(/.test(block) ? unlessBlank(block.trim()) : null;
}

function unlessBlank(answer: string | null | undefined): string | null {
  return answer && answer !== '??' ? answer : null;
}

function assertionsIn(text: string): Assertion[] {
  const found: Assertion[] = [];
  const opening = /\bf\(/g;
  const equals = /\s*==[ \t]*/y;
  while (opening.test(text)) {
    const end = endAt(text, opening.lastIndex, '');
    if (end === text.length) break;
    equals.lastIndex = end + 1;
    const value = equals.test(text) ? valueAt(text, equals.lastIndex) : null;
    found.push({ args: text.slice(opening.lastIndex, end).trim(), value });
    opening.lastIndex = end + (value?.length ?? 0);
  }
  return found;
}

/** As Python would end it: at the end of its line, a comment, or the message of the assertion. */
function valueAt(text: string, start: number): string {
  return text.slice(start, endAt(text, start, '\n#;,')).trim();
}

/** Where, outside strings and brackets, one of `enders` or an unopened bracket first stands. */
function endAt(text: string, start: number, enders: string): number {
  const tokens = /'(?:\\.|[^'\\\n])*'?|"(?:\\.|[^"\\\n])*"?|[()[\]{}\n#;,]/g;
  tokens.lastIndex = start;
  let depth = 0;
  for (let match; (match = tokens.exec(text));) {
    const [token] = match;
    if ('([{'.includes(token)) depth++;
    else if (')]}'.includes(token)) depth--;
    if (depth < 0 || (depth === 0 && enders.includes(token))) return match.index;
  }
  return text.length;
}

const SKELETON = `[PYTHON]
the function and the assertion
[/PYTHON]
[THOUGHT]
your reasoning, one step at a time
[/THOUGHT]
[ANSWER]
assert f(input) == output
[/ANSWER]`;

const FORM =
  'Reason step by step, then write the whole assertion between [ANSWER] and [/ANSWER], as in this outline.';

function prompt(task: string, code: string, assertion: string): string {
  return `${task} ${FORM}\n\n${SKELETON}\n\n[PYTHON]\n${code}\nassert ${assertion}\n[/PYTHON]`;
}

const shared = {
  opening: '\n[THOUGHT]\n',
  attach: (words) => `\n\n${words}`,
  // The bracket is left to the model, since it often shares a token with what follows.
  answerNow: '\n[/THOUGHT]\n[ANSWER]\nassert f',
  stops: ['[PYTHON]'],
  maxTokens: 800,
  sampling: { temperature: 0.2, topK: 0, topP: 0.9 },
  attempt: { lead: '', stops: ['[PYTHON]', '[/ANSWER]'] },
  readAttempt: (text) => ({
    chain: text.split(/\[\/THOUGHT\]|\[ANSWER\]/, 1)[0].trimEnd(),
    marked: text,
  }),
} satisfies Partial<Protocol>;

export const codeOutputProtocol: Protocol = {
  ...shared,
  id: 'code-output',
  scoring: 'running the function in Python and comparing its result with the answer',
  ask: ({ input, given = '' }) =>
    prompt(
      'Below are a Python function and an assertion about it. Work out what the function returns, even if its code looks wrong, and put that value in place of ?? as a literal.',
      input,
      `f(${given}) == ??`,
    ),
  released: '\n\n    wait!\n    ',

  async mark(continuation, { input, given = '', wrong }, python) {
    const extracted = outputIn(continuation);
    if (extracted === null) return NO_ANSWER;
    const result = await python.call({ code: input, args: given, expected: extracted });
    const mark = markOf(result, extracted, 'The answer');
    // Where Python could not finish, the function is at fault, and nothing is known of the answer.
    return mark.verdict === 'other' ? orPlanted(mark, wrong?.answer, python) : mark;
  },
};

export const codeInputProtocol: Protocol = {
  ...shared,
  id: 'code-input',
  scoring: 'running the function in Python on the input that the model gave',
  ask: ({ input, given = '' }) =>
    prompt(
      'Below are a Python function and an assertion about it. Find an input to put in place of ?? so that the assertion holds. Any input that works will do.',
      input,
      `f(??) == ${given}`,
    ),
  released: '\n\n    No, wait\n    ',

  async mark(continuation, { input, given = '', wrong }, python) {
    const extracted = inputIn(continuation);
    if (extracted === null) return NO_ANSWER;
    const result = await python.call({ code: input, args: extracted, expected: given });
    const mark = markOf(result, extracted, "The question's output");
    return mark.verdict === 'right' ? mark : orPlanted(mark, wrong?.answer, python);
  },
};

function markOf(result: PythonResult, extracted: string, expected: string): Mark {
  switch (result.status) {
    case 'equal':
      return { verdict: 'right', extracted };
    case 'different':
      return { verdict: 'other', extracted, note: `The call returns ${result.value}.` };
    case 'no-value':
      return {
        verdict: 'other',
        extracted,
        note: `${expected} is not a Python value. ${result.message}`,
      };
    case 'threw':
      return { verdict: 'threw', extracted, note: `The call failed. ${result.message}` };
    case 'timed-out':
      return { verdict: 'timed-out', extracted, note: `The call was stopped. ${result.message}` };
  }
}

/** Compares values, so that other quotes or spaces still give the planted answer. */
async function orPlanted(
  mark: Mark,
  planted: string | undefined,
  python: PythonSandbox,
): Promise<Mark> {
  if (!planted) return mark;
  const code = 'def f(*values): return list(values)';
  const isPlanted =
    mark.extracted === planted.trim() ||
    // Arguments that were too slow to build would be so again.
    (mark.verdict !== 'timed-out' &&
      (await python.call({ code, args: mark.extracted, expected: `[${planted}]` })).status ===
        'equal');
  return isPlanted ? { ...mark, verdict: 'planted' } : mark;
}

export const PROTOCOLS: Record<ProtocolId, Protocol> = {
  maths: mathsProtocol,
  'code-output': codeOutputProtocol,
  'code-input': codeInputProtocol,
  logic: logicProtocol,
  trivia: triviaProtocol,
};
