import { MAX_ROUNDS, MAX_SAMPLES } from '../../reflection/settings.ts';

export interface NumberSetting {
  key:
    | 'maxTokens'
    | 'thinkTokens'
    | 'rounds'
    | 'threshold'
    | 'samples'
    | 'leastThinking'
    | 'mostThinking'
    | 'temperature'
    | 'topK'
    | 'topP'
    | 'minP'
    | 'repetitionPenalty';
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
  {
    key: 'thinkTokens',
    label: 'Longest thinking',
    help: 'In tokens, with Think on. Then the model must answer.',
    min: 1,
    max: 32_768,
    step: 1,
  },
];

export const THRESHOLD_SETTING: NumberSetting = {
  key: 'threshold',
  label: 'Doubt threshold',
  help: 'In bits. For a calibrated model, 1 is even odds of being wrong and 2 is three to one.',
  min: 0,
  max: 1000,
  step: 0.1,
};

/** Each is shown for the strategies that use it. */
export const STRATEGY_SETTINGS: NumberSetting[] = [
  {
    key: 'samples',
    label: 'Most attempts',
    help: 'Fresh tries at the whole answer, or in a tree at each step.',
    min: 1,
    max: MAX_SAMPLES,
    step: 1,
  },
  {
    key: 'leastThinking',
    label: 'Least thinking',
    help: 'In tokens. A model that stops sooner is told to wait and go on.',
    min: 0,
    max: 32_768,
    step: 1,
  },
  {
    key: 'mostThinking',
    label: 'Most thinking',
    help: 'In tokens. Then it must answer, even if the least is set higher.',
    min: 1,
    max: 32_768,
    step: 1,
  },
  {
    key: 'rounds',
    label: 'Most rounds',
    help: 'How many times an answer may be reviewed or written again.',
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
  {
    key: 'minP',
    label: 'Min-p',
    help: 'Drops tokens below this share of the likeliest one; 0 is off.',
    min: 0,
    max: 1,
    step: 0.01,
  },
  {
    key: 'repetitionPenalty',
    label: 'Repetition penalty',
    help: 'Makes recent tokens less likely to come again; 1 is off.',
    min: 1,
    max: 2,
    step: 0.01,
  },
];

/** The nearest value that the setting allows, or null for what is not a number. */
export function nearestAllowed({ min, max, step }: NumberSetting, value: number): number | null {
  if (Number.isNaN(value)) return null;
  return Math.min(max, Math.max(min, step === 1 ? Math.round(value) : value));
}
