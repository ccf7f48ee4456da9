import { changesTo, keysOf, valuesAt, type ChatSettings } from './chat-settings.ts';

export interface Remedy {
  label: string;
  changes: Partial<ChatSettings>;
}

/** An alert that the person has answered. It then counts only the replies that come after. */
export interface Handled extends Remedy {
  at: number;
  /** What the changed settings were. */
  before: Partial<ChatSettings>;
}

/** The step of the budget's slider in the settings. */
const STEP_PERCENT = 5;

export const DISMISS: Remedy = { label: 'Dismiss', changes: {} };
export const TURN_OFF: Remedy = { label: 'Turn reflection off', changes: { strategy: 'none' } };

export function followsBudget({ strategy, threshold }: ChatSettings): boolean {
  return strategy === 'auto' && threshold === null;
}

export function autoWithinBudget(settings: ChatSettings): Remedy {
  return {
    label: settings.strategy === 'auto' ? 'Let the threshold follow the budget' : 'Switch to Auto',
    changes: changesTo({ strategy: 'auto', threshold: null }, settings),
  };
}

/** One step down: from any strategy to Auto, to half its budget, to the checks alone, to nothing. */
export function reflectLess(settings: ChatSettings): Remedy {
  if (settings.strategy === 'verify') return TURN_OFF;
  if (!followsBudget(settings)) return autoWithinBudget(settings);
  const percent = Math.floor(Math.round(settings.budget * 100) / 2 / STEP_PERCENT) * STEP_PERCENT;
  return percent > 0
    ? { label: `Lower the budget to ${percent}%`, changes: { budget: percent / 100 } }
    : { label: 'Only repair what the checks find', changes: { strategy: 'verify' } };
}

export function raiseBudget(share: number): Remedy {
  const percent = Math.ceil(Math.round(share * 100) / STEP_PERCENT) * STEP_PERCENT;
  return { label: `Raise the budget to ${percent}%`, changes: { budget: percent / 100 } };
}

export function handle(remedy: Remedy, settings: ChatSettings, at: number): Handled {
  return { ...remedy, at, before: valuesAt(keysOf(remedy.changes), settings) };
}

/** An undo must not overwrite what the person has set since. */
export function canUndo({ changes }: Handled, settings: ChatSettings): boolean {
  return keysOf(changesTo(changes, settings)).length === 0;
}
