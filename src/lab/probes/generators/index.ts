import { badInput } from '../../../engine/fault.ts';
import type { Generator } from './generator.ts';
import { codeInputGenerator, codeOutputGenerator } from './code.ts';
import { logicGenerator } from './logic.ts';
import { triviaGenerator } from './trivia.ts';
import { wordProblemsGenerator } from './word-problems.ts';

export const GENERATORS: readonly Generator[] = [
  wordProblemsGenerator,
  codeOutputGenerator,
  codeInputGenerator,
  logicGenerator,
  triviaGenerator,
];

export function findGenerator(id: string): Generator {
  const generator = GENERATORS.find((candidate) => candidate.id === id);
  if (generator) return generator;
  const known = GENERATORS.map((candidate) => candidate.id).join(', ');
  throw badInput(`There is no probe task "${id}". Choose one of: ${known}.`);
}
