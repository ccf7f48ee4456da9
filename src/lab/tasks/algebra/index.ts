import { mathsTask } from '../maths.ts';
import { ADVANCED } from './advanced.ts';
import { FIRST_STEPS } from './first-steps.ts';
import { LINEAR } from './linear.ts';

export const algebraTask = mathsTask(
  {
    id: 'algebra',
    label: 'Algebra',
    description: 'Equations and expressions, whose answers can be written in many equal ways.',
    scorer: 'symbolic',
  },
  [
    ['One-step equations, substitution and like terms', FIRST_STEPS],
    ['Linear equations, inequalities, slopes and brackets', LINEAR],
    ['Quadratics, simultaneous equations, functions, surds and complex numbers', ADVANCED],
  ],
);
