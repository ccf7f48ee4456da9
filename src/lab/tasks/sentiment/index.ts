import { drawItems } from '../patterns.ts';
import type { Task } from '../task.ts';
import { writtenPatterns } from '../written-set.ts';
import { IMPLIED, PLAIN, TURNED } from './reviews.ts';

const choices = ['positive', 'negative'];

const PATTERNS = writtenPatterns([PLAIN, TURNED, IMPLIED], (reviews) =>
  reviews.map((input, column) => ({ input, target: choices[column], choices })),
);

export const sentimentTask: Task = {
  id: 'sentiment',
  label: 'Sentiment',
  description: 'Is a short review positive or negative? Half are each.',
  provenance: 'A model-written, model-labelled set.',
  levels: [
    'The verdict is stated plainly',
    'Negation, contrast and comparison turn the verdict',
    'Sarcasm, understatement and verdicts that are only implied',
  ],
  scorer: 'label',
  items: (request) => ({ items: drawItems(PATTERNS, request), databases: [] }),
};
