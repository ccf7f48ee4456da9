import type { Strategy } from '../strategy.ts';

export const none: Strategy = {
  id: 'none',
  label: 'Off',
  description: 'The plain draft, with no reflection.',
  uses: [],
  reflect: async () => ({ kind: 'unreflected', reason: 'Reflection is off.' }),
};
