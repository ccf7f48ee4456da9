import { seededGenerator, type Maker } from '../seeded.ts';
import { alphabetical, booleanExpression, ordering, truthTellers } from './deduction.ts';
import { lift, navigation, weekdays } from './moving.ts';
import { coin, counting, swaps } from './tracking.ts';

const SETTERS = {
  ordering,
  'truth-tellers': truthTellers,
  'boolean-expression': booleanExpression,
  alphabetical,
  swaps,
  coin,
  counting,
  navigation,
  weekdays,
  lift,
};

function makersOf(size: number): Record<string, Maker> {
  return Object.fromEntries(
    Object.entries(SETTERS).map(([name, set]) => [`${name}-${size}-steps`, set(size)]),
  );
}

export const logicGenerator = seededGenerator(
  {
    id: 'logic',
    label: 'Logic',
    description: 'Puzzles of ordering, tracking and truth, reasoned to a wrong conclusion.',
    protocol: 'logic',
  },
  [
    ['Two steps', makersOf(2)],
    ['Four steps', makersOf(4)],
    ['Six steps', makersOf(6)],
  ],
);
