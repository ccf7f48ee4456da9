import type { PythonResult, PythonSandbox } from '../../../reflection/tools/python.ts';
import { NO_ANSWER, type Mark, type Protocol } from '../protocol.ts';
import { inputIn, outputIn } from './code-answer.ts';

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
