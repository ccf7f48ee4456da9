import { mathsTask } from '../maths.ts';
import { MANY_STEPS } from './many-steps.ts';
import { ONE_STEP } from './one-step.ts';
import { TWO_STEPS } from './two-steps.ts';

export const wordProblemsTask = mathsTask(
  {
    id: 'word-problems',
    label: 'Word problems',
    description: 'School maths stories, where the model must work out which sums to do.',
    scorer: 'number',
  },
  [
    ['One step', ONE_STEP],
    ['Two steps, or a number that does not matter', TWO_STEPS],
    ['Three or more steps, with rates, money, percentages and fractions', MANY_STEPS],
  ],
);
