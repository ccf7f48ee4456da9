import { EVERYDAY, factsTask, SCHOOL, SPECIALIST } from '../../../tasks/facts.ts';
import { drawItems, writtenPatterns } from '../../../tasks/patterns.ts';
import { faulty, unmark } from '../../corrupt/marked.ts';
import type { Generator } from '../../generator.ts';
import type { WrongChain } from '../../problem.ts';
import type { Draft } from '../seeded.ts';
import { PASSAGES } from './passages.ts';

// The published scoring looks for substrings, and would find "bee" in "been".
const SHORTEST_ALIAS = 4;

const FACTS = new Map(
  writtenPatterns([EVERYDAY, SCHOOL, SPECIALIST], ([input, ...target]) => [
    { input, target },
  ]).flatMap(({ name, questions }) => questions.map((fact) => [`${name}/${fact.target[0]}`, fact])),
);

const PATTERNS = writtenPatterns(PASSAGES, (cells) => [cells]).map(
  ({ name, level, questions }) => ({
    name,
    level,
    questions: questions.map((cells) => draftOf(name, cells)),
  }),
);

export const triviaGenerator: Generator = {
  id: 'trivia',
  label: 'Trivia',
  description: 'General knowledge, with a model-written passage that points to a wrong answer.',
  protocol: 'trivia',
  levels: factsTask.levels,
  problems: (request) => drawItems<Draft>(PATTERNS, request),
};

function draftOf(pattern: string, [right, claim, wrong, aside]: string[]): Draft {
  const { input, target } = FACTS.get(`${pattern}/${right}`)!;
  const falsehood = claim.replace('#', faulty(wrong));
  const plant = (kind: string, step: number, sentences: string[]): WrongChain =>
    unmark(chainOf(sentences, wrong), wrong, { kind, step, steps: sentences.length });
  return {
    input,
    target: target.filter(({ length }) => length >= SHORTEST_ALIAS),
    clean: chainOf([claim.replace('#', right)], right),
    wrongChains: [
      plant('off the point', 0, [faulty(aside)]),
      plant('false statement', 0, [falsehood, aside]),
      plant('false statement', 1, [aside, falsehood]),
    ],
  };
}

function chainOf(sentences: string[], answer: string): string {
  return `${sentences.join(' ')}\n\nAnswer: ${answer}`;
}
