import { drawItems } from '../patterns.ts';
import type { Task } from '../task.ts';
import { writtenPatterns } from '../written-set.ts';
import { EVERYDAY, SCHOOL, SPECIALIST } from './questions.ts';

const PATTERNS = writtenPatterns([EVERYDAY, SCHOOL, SPECIALIST], ([input, ...target]) => [
  { input, target },
]);

export const factsTask: Task = {
  id: 'facts',
  label: 'Facts',
  description: 'General knowledge questions with short answers that do not change.',
  provenance: 'A model-written set, with model-written answers and aliases.',
  levels: ['What a child knows', 'What school teaches', 'What a keen quiz player knows'],
  scorer: 'aliases',
  items: (request) => ({ items: drawItems(PATTERNS, request), databases: [] }),
};
