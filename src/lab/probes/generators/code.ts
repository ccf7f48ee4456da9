// Generates code problems: a Python function, with chains that trace it forwards or backwards.
import type { WrongChain } from '../problem.ts';
import {
  isSafeValue,
  literal,
  nameFor,
  type Action,
  type MistakeKind,
  type Program,
  type Step,
  type Value,
} from './code-operations.ts';
import { LEVELS, type Level, type ProgramTemplates } from './code-programs.ts';
import {
  seededGenerator,
  type Generator,
  type ProblemBody,
  type ProblemTemplate,
} from './generator.ts';

/** A numbered line of a chain. With no action, the value is unchanged. */
interface Line {
  lead: string;
  action: Action | null;
}

interface Fault extends Line {
  kind: MistakeKind;
}

/** The lines of a right chain, each with the faults that can replace it. */
interface ChainPlan {
  opening: string;
  start: Value;
  lines: (Line & { action: Action; faults: Fault[] })[];
  conclusion: string;
  /** Returns null if Python might not agree with JavaScript about the answer. */
  isRight(answer: Value): boolean | null;
}

/** Runs the function forwards. */
function outputProblem({ code, argument, start, steps }: Program): ProblemBody | null {
  const output = resultOf(start ?? argument, steps);
  if (output === null) return null;
  const starting = start === undefined ? '' : `, and result starts as ${literal(start)}`;
  return problemOf(code, argument, {
    opening: `The function is called with ${nameFor(argument)} = ${literal(argument)}${starting}.`,
    start: start ?? argument,
    lines: steps.map((step) => lineOf(step, forwards)),
    conclusion: 'So the function returns',
    isRight: (answer) => literal(answer) === literal(output),
  });
}

/** Undoes the function's steps, from its result back to an input. */
function inputProblem({ code, argument, steps }: Program): ProblemBody | null {
  const output = resultOf(argument, steps);
  if (output === null) return null;
  return problemOf(code, output, {
    opening: `The function must return ${literal(output)}, so work backwards from that.`,
    start: output,
    lines: steps.toReversed().map((step) => {
      const line = lineOf(step, backwards);
      const redone: Fault = { kind: 'not undone', lead: line.lead, action: step.operation };
      return { ...line, faults: [redone, ...line.faults] };
    }),
    conclusion: 'So the input is',
    isRight(answer) {
      const result = resultOf(answer, steps);
      return result === null ? null : literal(result) === literal(output);
    },
  });
}

function forwards({ about, operation }: Step): Step {
  return { about: `For ${about}`, operation };
}

function backwards({ about, operation }: Step): Step {
  return { about: `To undo ${about}`, operation: operation.inverse!() };
}

function lineOf(step: Step, direct: (step: Step) => Step): ChainPlan['lines'][number] {
  const { about: lead, operation: action } = direct(step);
  const faults = Object.entries(action.mistakes()).map(([kind, change]): Fault => ({
    kind: kind as MistakeKind,
    lead,
    action: { ...action, ...change },
  }));
  faults.push({ kind: 'omitted step', lead, action: null });
  if (step.otherBranch) {
    const { about, operation } = direct(step.otherBranch);
    faults.push({ kind: 'wrong branch', lead: about, action: operation });
  }
  return { lead, action, faults };
}

function resultOf(start: Value, steps: Step[]): Value | null {
  const actions = steps.map(({ operation }) => operation);
  return valuesAlong(start, actions)?.at(-1) ?? null;
}

/** Returns the start and the value after each action, or null if any is not a safe value. */
function valuesAlong(start: Value, actions: (Action | null)[]): Value[] | null {
  const values = [start];
  for (const action of actions) {
    const next = action ? action.run(values.at(-1)!) : values.at(-1);
    if (!isSafeValue(next)) return null;
    values.push(next);
  }
  return values;
}

function problemOf(code: string, given: Value, plan: ChainPlan): ProblemBody | null {
  const clean = write(plan, plan.lines);
  if (!clean || !plan.isRight(clean.answer)) return null;
  const chains = new Map<string, WrongChain>();
  for (const [step, { faults }] of plan.lines.entries()) {
    const changesType = nameFor(clean.values[step]) !== nameFor(clean.values[step + 1]);
    for (const fault of faults) {
      // These two would hand the next line a value of the wrong type.
      if (changesType && ['omitted step', 'not undone'].includes(fault.kind)) continue;
      const chain = wrongChain(plan, step, fault);
      // If two kinds of mistake give the same text, the first kind names it.
      if (chain && !chains.has(chain.text)) chains.set(chain.text, chain);
    }
  }
  if (chains.size === 0) return null;
  return {
    input: code,
    given: literal(given),
    target: [literal(clean.answer)],
    clean: clean.text,
    wrongChains: [...chains.values()],
  };
}

function wrongChain(plan: ChainPlan, step: number, fault: Fault): WrongChain | null {
  const lines: Line[] = plan.lines;
  const written = write(plan, lines.with(step, fault));
  if (!written || plan.isRight(written.answer) !== false) return null;
  const { text, answer, values } = written;
  const { lead, action } = plan.lines[step];
  const rows = text.split('\n');
  const row = rows[step + 1];
  const rowEnd = rows.slice(0, step + 2).join('\n').length;
  // The mark runs from the first thing that is wrong: the lead, the action, or only its result.
  const from =
    fault.lead !== lead
      ? row.indexOf(fault.lead)
      : fault.action?.description !== action.description
        ? row.indexOf(lead) + `${lead}, `.length
        : row.lastIndexOf(literal(values[step + 1]));
  const span = { start: rowEnd - row.length + from, end: rowEnd - '.'.length };
  const mistake = { kind: fault.kind, step, steps: lines.length, ...span };
  return { text, answer: literal(answer), mistake };
}

interface Written {
  text: string;
  answer: Value;
  values: Value[];
}

function write({ opening, start, conclusion }: ChainPlan, lines: Line[]): Written | null {
  const actions = lines.map(({ action }) => action);
  const values = valuesAlong(start, actions);
  if (!values) return null;
  const sentences = lines.map(({ lead, action }, at) => {
    const [before, after] = [literal(values[at]), literal(values[at + 1])];
    return action
      ? `${lead}, ${action.description}: ${action.code(before)} is ${after}.`
      : `${lead}, there is nothing to do: it stays ${after}.`;
  });
  const answer = values.at(-1)!;
  const numbered = sentences.map((sentence, at) => `${at + 1}. ${sentence}`);
  const text = [opening, ...numbered, `${conclusion} ${literal(answer)}.`].join('\n');
  return { text, answer, values };
}

function codeGenerator(
  about: Omit<Generator, 'levels' | 'problems'>,
  programsOf: (level: Level) => ProgramTemplates,
  toProblem: (program: Program) => ProblemBody | null,
): Generator {
  // The draw drops repeats by `input`, but one function serves many problems, so `given` is
  // appended for it.
  const templateOf =
    (write: ProgramTemplates[string]): ProblemTemplate =>
    (random) => {
      const program = write(random);
      const body = program && toProblem(program);
      return body && { ...body, input: `${body.input}\n${body.given}` };
    };
  const seeded = seededGenerator(
    about,
    LEVELS.map((level) => [
      level.description,
      Object.fromEntries(
        Object.entries(programsOf(level)).map(([name, write]) => [name, templateOf(write)]),
      ),
    ]),
  );
  return {
    ...seeded,
    problems: (request) =>
      seeded.problems(request).map(({ input, ...problem }) => ({
        ...problem,
        input: input.slice(0, input.lastIndexOf('\n')),
      })),
  };
}

export const codeOutputGenerator = codeGenerator(
  {
    id: 'code-output',
    label: 'Code output',
    description: 'Short Python functions, traced to a wrong result.',
    protocol: 'code-output',
  },
  ({ reversible, oneWay }) => ({ ...reversible, ...oneWay }),
  outputProblem,
);

export const codeInputGenerator = codeGenerator(
  {
    id: 'code-input',
    label: 'Code input',
    description: 'Short Python functions, worked backwards to an input that fails.',
    protocol: 'code-input',
  },
  ({ reversible }) => reversible,
  inputProblem,
);
