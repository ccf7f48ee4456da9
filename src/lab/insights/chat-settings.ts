import { criticPromptChecksum, type CriticPrompt } from '../../reflection/critic-prompt.ts';
import type { Feedback, ReflectionSettings } from '../../reflection/settings.ts';

/** The preferences that decide how chat reflects: what a baseline remembers and a remedy changes. */
export interface ChatSettings extends Omit<ReflectionSettings, 'signal' | 'maxTokens'> {
  /** The id of a strategy, or `thorough`. */
  strategy: string;
  feedback: Exclude<Feedback, 'sql'>;
  criticPrompt: CriticPrompt;
}

export const CHAT_SETTING_NAMES: Record<keyof ChatSettings, string> = {
  strategy: 'strategy',
  budget: 'budget',
  budgetOf: 'kind of budget',
  threshold: 'threshold',
  rounds: 'rounds',
  samples: 'attempts',
  leastThinking: 'least thinking',
  mostThinking: 'most thinking',
  feedback: 'feedback',
  criticPrompt: 'critic’s prompt',
};

export function keysOf(settings: Partial<ChatSettings>): (keyof ChatSettings)[] {
  return (Object.keys(CHAT_SETTING_NAMES) as (keyof ChatSettings)[]).filter(
    (key) => key in settings,
  );
}

export function valuesAt(
  keys: (keyof ChatSettings)[],
  from: Partial<ChatSettings>,
): Partial<ChatSettings> {
  return Object.fromEntries(keys.map((key) => [key, from[key]]));
}

/** What must change for `current` to agree with `wanted`. */
export function changesTo(
  wanted: Partial<ChatSettings>,
  current: ChatSettings,
): Partial<ChatSettings> {
  const differs = (key: keyof ChatSettings): boolean =>
    key === 'criticPrompt'
      ? criticPromptChecksum(wanted[key]) !== criticPromptChecksum(current[key])
      : wanted[key] !== current[key];
  return valuesAt(keysOf(wanted).filter(differs), wanted);
}
