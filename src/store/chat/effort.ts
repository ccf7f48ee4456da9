import type { Preferences } from '../settings/preferences.ts';

/** Chat's name for `auto` with a threshold of 0. Choosing it leaves the user's budget unchanged. */
export const THOROUGH = {
  id: 'thorough',
  label: 'Thorough',
  description: 'Gives every reply a second thought, however sure the model is. Slower.',
};

/** The labels repeat those of the strategies, so that the first screen need not load them. */
export const EFFORTS = [
  { id: 'none', label: 'Off', description: 'The first draft is the answer.' },
  { id: 'auto', label: 'Auto', description: 'Checks what it can, and thinks again when in doubt.' },
  THOROUGH,
];

type BlindTestPreferences = Pick<Preferences, 'blindTest' | 'strategy' | 'holdReplies'>;

/** Why a blind test cannot include replies with these preferences, or null if it can. */
export function obstacleToBlindTest({
  strategy,
  holdReplies,
}: BlindTestPreferences): string | null {
  if (strategy === 'none') return 'reflection is off';
  // Half of the replies would lose the repairs that let them pass.
  return holdReplies ? 'replies are held until they pass their checks' : null;
}

export function isTestingBlind(preferences: BlindTestPreferences): boolean {
  return preferences.blindTest && obstacleToBlindTest(preferences) === null;
}
