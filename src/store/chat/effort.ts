import type { Preferences } from '../settings/preferences.ts';

/** A chat's own name for `auto` with a threshold of 0. It leaves the budget as the person set it. */
export const THOROUGH = {
  id: 'thorough',
  label: 'Thorough',
  description: 'Gives every reply a second thought, however sure the model is. Slower.',
};

/** Worded here, so that the first screen loads no strategy. */
export const EFFORTS = [
  { id: 'none', label: 'Off', description: 'The first draft is the answer.' },
  { id: 'auto', label: 'Auto', description: 'Thinks again when a check fails or it is in doubt.' },
  THOROUGH,
];

type Asked = Pick<Preferences, 'blindTest' | 'strategy' | 'holdReplies'>;

/** Why a blind test takes no turns just now, or null where nothing is in its way. */
export function obstacleToBlindTest({ strategy, holdReplies }: Asked): string | null {
  if (strategy === 'none') return 'reflection is off';
  // Half of the replies would lose the repairs that let them pass.
  return holdReplies ? 'replies are held until they pass their checks' : null;
}

export function isTestingBlind(preferences: Asked): boolean {
  return preferences.blindTest && obstacleToBlindTest(preferences) === null;
}
