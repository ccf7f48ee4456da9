import { seededGenerator } from '../seeded.ts';
import { MANY_STEPS } from './many-steps.ts';
import { makersOf } from './story.ts';
import { THREE_STEPS } from './three-steps.ts';
import { TWO_STEPS } from './two-steps.ts';

export const wordProblemsGenerator = seededGenerator(
  {
    id: 'word-problems',
    label: 'Word problems',
    description: 'School maths stories, with one mistake carried through to a wrong answer.',
    protocol: 'maths',
  },
  [
    ['Two steps with small whole numbers', makersOf(TWO_STEPS)],
    ['Three steps with larger numbers', makersOf(THREE_STEPS)],
    ['Four or five steps, with rates, percentages and fractions', makersOf(MANY_STEPS)],
  ],
);
