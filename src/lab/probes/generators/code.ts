import type { WrongChain } from '../problem.ts';
import {
  isTame,
  literal,
  nameFor,
  type MistakeKind,
  type Move,
  type Program,
  type Step,
  type Value,
} from './code-operations.ts';
import { LEVELS, type Level, type Writers } from './code-programs.ts';
import { seededGenerator, type Draft, type Generator, type Maker } from './generator.ts';

/** A numbered line of a chain. With no move, the value stays as it is. */
interface Line {
  lead: string;
  move: Move | null;
}

interface Lapse extends Line {
  kind: MistakeKind;
}

/** How a chain goes, and the lapses that each of its lines invites. */
interface Route {
  opening: string;
  start: Value;
  lines: (Line & { move: Move; lapses: Lapse[] })[];
  conclusion: string;
  /** Null where the answer is too odd to be sure of. */
  isRight(answer: Value): boolean | null;
}

/** Runs the function forwards. */
function outputProblem({ code, argument, start, steps }: Program): Draft | null {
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
function inputProblem({ code, argument, steps }: Program): Draft | null {
  const output = resultOf(argument, steps);
  if (output === null) return null;
  return problemOf(code, output, {
    opening: `The function must return ${literal(output)}, so work backwards from that.`,
    start: output,
    lines: steps.toReversed().map((step) => {
      const line = lineOf(step, backwards);
      const redone: Lapse = { kind: 'not undone', lead: line.lead, move: step.operation };
      return { ...line, lapses: [redone, ...line.lapses] };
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

function lineOf(step: Step, direct: (step: Step) => Step): Route['lines'][number] {
  const { about: lead, operation: move } = direct(step);
  const lapses = Object.entries(move.mistakes()).map(([kind, change]): Lapse => ({
    kind: kind as MistakeKind,
    lead,
    move: { ...move, ...change },
  }));
  lapses.push({ kind: 'omitted step', lead, move: null });
  if (step.otherBranch) {
    const { about, operation } = direct(step.otherBranch);
    lapses.push({ kind: 'wrong branch', lead: about, move: operation });
  }
  return { lead, move, lapses };
}

function resultOf(start: Value, steps: Step[]): Value | null {
  const moves = steps.map(({ operation }) => operation);
  return valuesAlong(start, moves)?.at(-1) ?? null;
}

/** The start and the value after each move, or null if one is not tame. */
function valuesAlong(start: Value, moves: (Move | null)[]): Value[] | null {
  const values = [start];
  for (const move of moves) {
    const next = move ? move.run(values.at(-1)!) : values.at(-1);
    if (!isTame(next)) return null;
    values.push(next);
  }
  return values;
}

function problemOf(code: string, given: Value, route: Route): Draft | null {
  const clean = write(route, route.lines);
  if (!clean || !route.isRight(clean.answer)) return null;
  const chains = new Map<string, WrongChain>();
  for (const [step, { lapses }] of route.lines.entries()) {
    const changesType = nameFor(clean.values[step]) !== nameFor(clean.values[step + 1]);
    for (const lapse of lapses) {
      // These two would hand the next line a value of the wrong type.
      if (changesType && ['omitted step', 'not undone'].includes(lapse.kind)) continue;
      const chain = wrongChain(route, step, lapse);
      // Two kinds can come to the same words, and then the first names them.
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

function wrongChain(route: Route, step: number, lapse: Lapse): WrongChain | null {
  const lines: Line[] = route.lines;
  const written = write(route, lines.with(step, lapse));
  if (!written || route.isRight(written.answer) !== false) return null;
  const { text, answer, values } = written;
  const { lead, move } = route.lines[step];
  const rows = text.split('\n');
  const row = rows[step + 1];
  const rowEnd = rows.slice(0, step + 2).join('\n').length;
  // The mark runs from the first thing that is wrong: the lead, the move, or only its result.
  const from =
    lapse.lead !== lead
      ? row.indexOf(lapse.lead)
      : lapse.move?.says !== move.says
        ? row.indexOf(lead) + `${lead}, `.length
        : row.lastIndexOf(literal(values[step + 1]));
  const span = { start: rowEnd - row.length + from, end: rowEnd - '.'.length };
  const mistake = { kind: lapse.kind, step, steps: lines.length, ...span };
  return { text, answer: literal(answer), mistake };
}

interface Written {
  text: string;
  answer: Value;
  values: Value[];
}

function write({ opening, start, conclusion }: Route, lines: Line[]): Written | null {
  const moves = lines.map(({ move }) => move);
  const values = valuesAlong(start, moves);
  if (!values) return null;
  const sentences = lines.map(({ lead, move }, at) => {
    const [before, after] = [literal(values[at]), literal(values[at + 1])];
    return move
      ? `${lead}, ${move.says}: ${move.code(before)} is ${after}.`
      : `${lead}, there is nothing to do: it stays ${after}.`;
  });
  const answer = values.at(-1)!;
  const numbered = sentences.map((sentence, at) => `${at + 1}. ${sentence}`);
  const text = [opening, ...numbered, `${conclusion} ${literal(answer)}.`].join('\n');
  return { text, answer, values };
}

function codeGenerator(
  about: Omit<Generator, 'levels' | 'problems'>,
  writersOf: (level: Level) => Writers,
  pose: (program: Program) => Draft | null,
): Generator {
  // Problems are told apart by `input`, and one function serves many, so `given` joins it for the draw.
  const makerOf =
    (write: Writers[string]): Maker =>
    (random) => {
      const program = write(random);
      const draft = program && pose(program);
      return draft && { ...draft, input: `${draft.input}\n${draft.given}` };
    };
  const seeded = seededGenerator(
    about,
    LEVELS.map((level) => [
      level.description,
      Object.fromEntries(
        Object.entries(writersOf(level)).map(([name, write]) => [name, makerOf(write)]),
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
