import type { ModelInfo, Sampling } from '../../engine/model.ts';
import {
  SAMPLING_KEYS,
  thinkingSampling,
  type ReflectionSettings,
} from '../../reflection/settings.ts';
import { findStrategy, STRATEGIES } from '../../reflection/strategies/index.ts';
import type { Strategy } from '../../reflection/strategy.ts';
import { DEFAULT_PREFERENCES, type Preferences } from '../settings/preferences.ts';
import { THOROUGH } from './effort.ts';

type Choice = Pick<Strategy, 'id' | 'label' | 'description' | 'uses'>;

const GATE_SETTINGS: Choice['uses'] = ['threshold', 'budget', 'budgetOf', 'signal'];
const auto = findStrategy('auto');
const thorough = { ...THOROUGH, uses: auto.uses.filter((key) => !GATE_SETTINGS.includes(key)) };

/** The strategies that chat offers, with Thorough after Auto. */
export const CHOICES: Choice[] = STRATEGIES.flatMap((strategy) =>
  strategy === auto ? [auto, thorough] : [strategy],
);

/** A later version may have stored a strategy that this one lacks. */
export function choiceOf(id: string): Choice {
  return CHOICES.find((choice) => choice.id === id) ?? auto;
}

interface Plan {
  strategy: string;
  settings: ReflectionSettings;
  /** Whether the threshold follows the budget, so that the reply counts against it. */
  isBudgeted: boolean;
}

/** The strategy and settings that a reply runs with, given the user's preferences. */
export function planOf(preferences: Preferences): Plan {
  // A reply that must be checked first needs its guideline judged, which Off would not do.
  const mustJudge = preferences.holdReplies && preferences.house.guideline.trim() !== '';
  const choice = choiceOf(
    mustJudge && preferences.strategy === 'none' ? 'verify' : preferences.strategy,
  );
  const { maxTokens, rounds, budget, budgetOf, samples, mostThinking, feedback } = preferences;
  const threshold = choice === thorough ? 0 : preferences.threshold;
  return {
    strategy: choice === thorough ? auto.id : choice.id,
    settings: {
      maxTokens,
      rounds,
      threshold,
      budget,
      budgetOf,
      signal: 'doubt',
      samples,
      leastThinking: Math.min(preferences.leastThinking, mostThinking),
      mostThinking,
      feedback,
    },
    isBudgeted: threshold === null && choice.uses.includes('budget'),
  };
}

/** The sampling parameters of the settings. A `thinker` takes only those that the user changed. */
export function samplingOf(preferences: Preferences, thinker?: ModelInfo): Sampling {
  const { temperature, topK, topP } = preferences;
  const changed = SAMPLING_KEYS.filter((key) => preferences[key] !== DEFAULT_PREFERENCES[key]);
  const own = Object.fromEntries(changed.map((key) => [key, preferences[key]]));
  return thinker ? thinkingSampling(thinker, own) : { temperature, topK, topP, ...own };
}
