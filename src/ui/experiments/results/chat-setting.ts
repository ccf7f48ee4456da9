import type { ModelSpec } from '../../../engine/spec.ts';
import type { Experiment } from '../../../lab/experiments/experiment.ts';
import type { ArmSummary } from '../../../lab/experiments/summary.ts';
import type { ModelChoice } from '../../../lab/runs/run.ts';
import { STRATEGIES } from '../../../reflection/strategies/index.ts';
import type { Preferences } from '../../../store/settings/preferences.ts';

export interface ChatSetting {
  preferences: Partial<Preferences>;
  generator: ModelSpec;
  critic: ModelSpec | null;
}

/** What chat must be set to in order to answer as this arm did, or why it cannot. */
export function chatSettingOf(
  { models, critic }: Pick<Experiment, 'models' | 'critic'>,
  { strategy, settings, modelIndex }: Pick<ArmSummary, 'strategy' | 'settings' | 'modelIndex'>,
  adapt: (model: ModelChoice) => ModelSpec | null,
): ChatSetting | { obstacle: string } {
  const { feedback, signal = 'doubt', ...others } = settings;
  if (signal !== 'doubt') {
    return {
      obstacle: `Chat cannot use this arm: its ${signal} gate is only a control for experiments.`,
    };
  }
  if (feedback === 'sql') {
    return {
      obstacle:
        'Chat cannot use this arm: its feedback comes from running SQL, and chat has no database.',
    };
  }
  if (!STRATEGIES.some(({ id }) => id === strategy)) {
    return { obstacle: `Chat cannot use this arm: this version has no strategy "${strategy}".` };
  }
  if (STRATEGIES.some(({ id, hearsOracle }) => id === strategy && hearsOracle)) {
    return {
      obstacle:
        'Chat cannot use this arm: it was told which answers were wrong, and chat has no known answers.',
    };
  }
  // The plain draft has no use for a critic.
  const wanted = [models[modelIndex], ...(critic && strategy !== 'none' ? [critic] : [])];
  const specs = wanted.map(adapt);
  const folder = wanted.find((_, index) => !specs[index]);
  if (folder) {
    return {
      obstacle: `Chat cannot use this arm: ${folder.id} is a folder, which this browser cannot load.`,
    };
  }
  return {
    preferences: { strategy, ...others, ...(feedback && { feedback }) },
    generator: specs[0]!,
    critic: specs.at(1) ?? null,
  };
}
