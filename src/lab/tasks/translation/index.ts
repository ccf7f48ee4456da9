import { drawItems, type Question } from '../patterns.ts';
import type { Task } from '../task.ts';
import { writtenPatterns } from '../written-set.ts';
import { COMPLEX, SIMPLE, TENSED } from './sentences.ts';

const FOREIGN = ['German', 'French', 'Spanish'];

/** A row goes from English into each language, and from one of them, in turn, into English. */
function questionsOf(cells: string[], row: number): Question[] {
  const [english, ...foreign] = cells.map((cell) => cell.split(' / '));
  return [
    ...foreign.map((target, column) => ({ input: english[0], target, language: FOREIGN[column] })),
    { input: foreign[row % FOREIGN.length][0], target: english, language: 'English' },
  ];
}

const PATTERNS = writtenPatterns([SIMPLE, TENSED, COMPLEX], questionsOf);

export const translationTask: Task = {
  id: 'translation',
  label: 'Translation',
  description: 'Sentences from English into German, French and Spanish, and back into English.',
  provenance: 'A model-written set, with model-written references.',
  levels: [
    'Everyday phrases and short sentences in the present tense',
    'Tenses, modal verbs, pronouns and comparisons',
    'Subordinate clauses, the passive, the subjunctive and idioms',
  ],
  scorer: 'translation',
  items: (request) => ({ items: drawItems(PATTERNS, request), databases: [] }),
};
