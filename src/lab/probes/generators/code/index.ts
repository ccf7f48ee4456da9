import type { Generator } from '../../generator.ts';
import { seededGenerator, type Draft, type Maker } from '../seeded.ts';
import { inputProblem, outputProblem } from './chains.ts';
import type { Program } from './operation.ts';
import { LEVELS, type Level, type Writers } from './patterns.ts';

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
