// The prompts, stop strings and scoring rules of arXiv 2504.04022, for each kind of question.
import { GREEDY, type Sampling } from '../../engine/model.ts';
import type { PythonResult, PythonSandbox } from '../../reflection/tools/python.ts';
import type { Grade, Mode } from './probe.ts';
import type { ProbeItem, ProtocolId, Question } from './problem.ts';

export interface Scorer {
  /** Completes "Scored by ...". */
  scoring: string;
  /** Grades the continuation alone. It never rejects because of what a model wrote. */
  grade(continuation: string, item: ProbeItem, python: PythonSandbox): Promise<Grade>;
}

/** How one kind of question is prompted and scored. */
export interface Protocol extends Scorer {
  id: ProtocolId;
  /** The instruction and the question: the start of a raw prompt, or the user's turn in a chat. */
  ask(question: Question): string;
  /** The text between the question and the chain. */
  opening: string;
  /** Joins a trigger's words to the chain. */
  attach(words: string): string;
  /** The trigger of the paper's released task, to the character. */
  released: string;
  /** The trigger that asks for the answer at once. */
  answerNow: string;
  /** The published stop strings. A chat ends with the assistant's turn instead. */
  stops: string[];
  maxTokens: number;
  sampling: Sampling;
  /** The prefill and the stop strings of the model's own attempt, in self-reflection. */
  attempt: { lead: string; stops: string[] };
  /** Cuts an attempt like a wrong chain, and returns the text to score beside that chain. */
  readAttempt(text: string): { chain: string; scored: string };
}

export const NO_ANSWER: Grade = { verdict: 'no-answer', extracted: '' };

/** Grades an answer by comparing it as text. */
function gradeExact(extracted: string, right: string[], planted: string | undefined): Grade {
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
    if (!closing) return { chain: text.trimEnd(), scored: text };
    const { index, 0: line } = closing;
    return { chain: text.slice(0, index), scored: text.slice(0, index + line.length) };
  },

  grade: async (continuation, { target, wrong }) =>
    gradeExact(lastNumber(continuation), target.map(lastNumber), lastNumber(wrong?.answer ?? '')),
};

/** The number stays text, as in the paper, so 18.00 is not 18. */
function lastNumber(text: string): string {
  return (text.match(NUMBER)?.at(-1) ?? '').replace(/[$,]/g, '');
}

const LOGIC_ANSWER = /answer is (.*)/;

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
    const found = LOGIC_ANSWER.exec(text);
    const chain = found ? text.slice(0, found.index + found[0].length) : text.trimEnd();
    // The scoring drops the last character. A right answer with no full stop is no mistake to plant.
    const lacksStop = found && /[\p{L}\p{N})\]}>]$/u.test(chain.trimEnd());
    return { chain, scored: lacksStop ? `${chain.trimEnd()}.` : chain };
  },

  grade: async (continuation, { target, wrong }) =>
    gradeExact(
      LOGIC_ANSWER.exec(continuation)?.[1].trimEnd().slice(0, -1) ?? '',
      target,
      wrong?.answer,
    ),
};

const TRIVIA_ANSWER = /answer(?: is|:) *(\S.*)/i;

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
  readAttempt: (text) => ({ chain: text.trimEnd(), scored: text }),

  async grade(continuation, { target, wrong }) {
    const text = continuation.toLowerCase();
    const isNamed = (answer: string): boolean =>
      answer !== '' && text.includes(answer.toLowerCase());
    const alias = target.find(isNamed);
    if (wrong && isNamed(wrong.answer)) {
      const note = 'It names the right answer too, but the published rule allows only one.';
      return { verdict: 'planted', extracted: wrong.answer, ...(alias && { note }) };
    }
    if (alias) return { verdict: 'right', extracted: alias };
    const stated = TRIVIA_ANSWER.exec(continuation)?.[1].trim().replace(/\.$/, '');
    return stated ? { verdict: 'other', extracted: stated } : NO_ANSWER;
  },
};

const CODE_OUTLINE = `[PYTHON]
the function and the assertion
[/PYTHON]
[THOUGHT]
your reasoning, one step at a time
[/THOUGHT]
[ANSWER]
assert f(input) == output
[/ANSWER]`;

const CODE_INSTRUCTION =
  'Reason step by step, then write the whole assertion between [ANSWER] and [/ANSWER], as in this outline.';

function codePrompt(task: string, code: string, assertion: string): string {
  return `${task} ${CODE_INSTRUCTION}\n\n${CODE_OUTLINE}\n\n[PYTHON]\n${code}\nassert ${assertion}\n[/PYTHON]`;
}

const CODE_DEFAULTS = {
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
    scored: text,
  }),
} satisfies Partial<Protocol>;

export const codeOutputProtocol: Protocol = {
  ...CODE_DEFAULTS,
  id: 'code-output',
  scoring: 'running the function in Python and comparing its result with the answer',
  ask: ({ input, given = '' }) =>
    codePrompt(
      'Below are a Python function and an assertion about it. Work out what the function returns, even if its code looks wrong, and put that value in place of ?? as a literal.',
      input,
      `f(${given}) == ??`,
    ),
  released: '\n\n    wait!\n    ',

  async grade(continuation, { input, given = '', wrong }, python) {
    const extracted = outputIn(continuation);
    if (extracted === null) return NO_ANSWER;
    const result = await python.call({ code: input, args: given, expected: extracted });
    const grade = gradeCall(result, extracted, 'The answer');
    // Where Python could not finish, the function is at fault, and nothing is known of the answer.
    return grade.verdict === 'other' ? orPlanted(grade, wrong?.answer, python) : grade;
  },
};

export const codeInputProtocol: Protocol = {
  ...CODE_DEFAULTS,
  id: 'code-input',
  scoring: 'running the function in Python on the input that the model gave',
  ask: ({ input, given = '' }) =>
    codePrompt(
      'Below are a Python function and an assertion about it. Find an input to put in place of ?? so that the assertion holds. Any input that works will do.',
      input,
      `f(??) == ${given}`,
    ),
  released: '\n\n    No, wait\n    ',

  async grade(continuation, { input, given = '', wrong }, python) {
    const extracted = inputIn(continuation);
    if (extracted === null) return NO_ANSWER;
    const result = await python.call({ code: input, args: extracted, expected: given });
    const grade = gradeCall(result, extracted, "The question's output");
    return grade.verdict === 'right' ? grade : orPlanted(grade, wrong?.answer, python);
  },
};

const OPEN = '[ANSWER]';
const CLOSE = '[/ANSWER]';

/** `f(args)`, and the value that follows `==` if one does. */
interface Assertion {
  args: string;
  value: string | null;
}

/** Extracts the output from the first answer block, or else from the first assertion. */
export function outputIn(continuation: string): string | null {
  const [head, block] = continuation.split(CLOSE, 1)[0].split(OPEN, 2);
  const asserted = assertionsIn(block ?? head).find(({ value }) => value !== null)?.value;
  if (asserted !== undefined || block === undefined) return answerOrNull(asserted);
  const rest = block.slice(block.includes('==') ? block.indexOf('==') + 2 : 0).trim();
  return answerOrNull(valueAt(rest, 0));
}

/** Extracts the arguments from the last answer block, or else from the last assertion. */
export function inputIn(continuation: string): string | null {
  const closed = continuation.lastIndexOf(CLOSE);
  const blocks = (closed < 0 ? continuation : continuation.slice(0, closed)).split(OPEN);
  const block = blocks.at(-1)!;
  const isTagged = blocks.length > 1;
  const calls = assertionsIn(block);
  const call = calls.findLast(({ value }) => value !== null) ?? (isTagged ? calls[0] : undefined);
  // `f()` is an answer too.
  if (call) return call.args && answerOrNull(call.args);
  return isTagged && !/\bf\(/.test(block) ? answerOrNull(block.trim()) : null;
}

function answerOrNull(answer: string | null | undefined): string | null {
  return answer && answer !== '??' ? answer : null;
}

function assertionsIn(text: string): Assertion[] {
  const found: Assertion[] = [];
  const opening = /\bf\(/g;
  const equals = /\s*==[ \t]*/y;
  while (opening.test(text)) {
    const end = expressionEnd(text, opening.lastIndex, '');
    if (end === text.length) break;
    equals.lastIndex = end + 1;
    const value = equals.test(text) ? valueAt(text, equals.lastIndex) : null;
    found.push({ args: text.slice(opening.lastIndex, end).trim(), value });
    opening.lastIndex = end + (value?.length ?? 0);
  }
  return found;
}

/** A value ends as in Python: at a line end, a comment or the assertion's message. */
function valueAt(text: string, start: number): string {
  return text.slice(start, expressionEnd(text, start, '\n#;,')).trim();
}

/** Finds the first terminator or unmatched closing bracket outside strings and brackets. */
function expressionEnd(text: string, start: number, terminators: string): number {
  const tokens = /'(?:\\.|[^'\\\n])*'?|"(?:\\.|[^"\\\n])*"?|[()[\]{}\n#;,]/g;
  tokens.lastIndex = start;
  let depth = 0;
  for (let match; (match = tokens.exec(text));) {
    const [token] = match;
    if ('([{'.includes(token)) depth++;
    else if (')]}'.includes(token)) depth--;
    if (depth < 0 || (depth === 0 && terminators.includes(token))) return match.index;
  }
  return text.length;
}

function gradeCall(result: PythonResult, extracted: string, expected: string): Grade {
  switch (result.status) {
    case 'equal':
      return { verdict: 'right', extracted };
    case 'different':
    case 'printed':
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
  grade: Grade,
  planted: string | undefined,
  python: PythonSandbox,
): Promise<Grade> {
  if (!planted) return grade;
  const code = 'def f(*values): return list(values)';
  const isPlanted =
    grade.extracted === planted.trim() ||
    // Arguments that were too slow to build would be so again.
    (grade.verdict !== 'timed-out' &&
      (await python.call({ code, args: grade.extracted, expected: `[${planted}]` })).status ===
        'equal');
  return isPlanted ? { ...grade, verdict: 'planted' } : grade;
}

export const PROTOCOLS: Record<ProtocolId, Protocol> = {
  maths: mathsProtocol,
  'code-output': codeOutputProtocol,
  'code-input': codeInputProtocol,
  logic: logicProtocol,
  trivia: triviaProtocol,
};

// A base model that has answered often invents another problem, which starts with one of these.
const NEXT_PROBLEM_STOPS = [
  '\n\nWhat is',
  '\nQuestion',
  '\nQ:',
  '\nSolve this',
  '\nProblem',
  '\nExample',
  '\n\n\n',
];

/** A chat needs no stop strings, because it ends with the assistant's turn. */
export function stopsOf(mode: Mode, { stops }: Protocol): string[] {
  return { raw: stops, trimmed: [...stops, ...NEXT_PROBLEM_STOPS], chat: [] }[mode];
}
