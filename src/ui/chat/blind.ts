import type { Preferences } from '../../store/settings/preferences.ts';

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
