import { MAX_ROUNDS } from '../../reflection/settings.ts';

export interface NumberSetting {
  key: 'maxTokens' | 'rounds' | 'threshold' | 'temperature' | 'topK' | 'topP';
  label: string;
  help: string;
  min: number;
  max: number;
  step: number;
}

export const ANSWER_SETTINGS: NumberSetting[] = [
  {
    key: 'maxTokens',
    label: 'Longest answer',
    help: 'In tokens; one is about three quarters of a word.',
    min: 1,
    max: 32_768,
    step: 1,
  },
];

export const REFLECTION_SETTINGS: NumberSetting[] = [
  {
    key: 'threshold',
    label: 'Doubt threshold',
    help: 'In bits. Auto asks the critic when doubt is above this.',
    min: 0,
    max: 1000,
    step: 0.1,
  },
  {
    key: 'rounds',
    label: 'Most rounds',
    help: 'They end sooner when the critic finds nothing new.',
    min: 1,
    max: MAX_ROUNDS,
    step: 1,
  },
];

export const SAMPLING_SETTINGS: NumberSetting[] = [
  {
    key: 'temperature',
    label: 'Temperature',
    help: 'Higher is more varied. It never changes the doubt shown.',
    min: 0,
    max: 2,
    step: 0.05,
  },
  {
    key: 'topK',
    label: 'Top-k',
    help: 'Picks among this many likeliest tokens; 0 is all.',
    min: 0,
    max: 1000,
    step: 1,
  },
  {
    key: 'topP',
    label: 'Top-p',
    help: 'Picks among the tokens that hold this share; 1 is all.',
    min: 0.01,
    max: 1,
    step: 0.01,
  },
];

/** The nearest value that the setting allows, or null for what is not a number. */
export function nearestAllowed({ min, max, step }: NumberSetting, value: number): number | null {
  if (Number.isNaN(value)) return null;
  return Math.min(max, Math.max(min, step === 1 ? Math.round(value) : value));
}
