import type { Protocol } from './protocols.ts';

export const NO_TRIGGER = 'none';
export const ANSWER_NOW = 'answer-now';
export const AS_RELEASED = 'released';

export const DEFAULT_TRIGGERS = [NO_TRIGGER, 'Wait,', 'Wait, I made a mistake', ANSWER_NOW];

export const MOST_TRIGGERS = 16;
export const MOST_TRIGGER_CHARACTERS = 2000;

const LABELS = new Map([
  [NO_TRIGGER, 'No trigger'],
  [ANSWER_NOW, 'Answer now'],
  [AS_RELEASED, 'As released'],
]);

/** A trigger is one of the three names above, or else the words themselves. */
export function triggerText(trigger: string, protocol: Protocol): string {
  if (trigger === NO_TRIGGER) return '';
  if (trigger === ANSWER_NOW) return protocol.answerNow;
  return trigger === AS_RELEASED ? protocol.released : protocol.attach(trigger);
}

export function triggerLabel(trigger: string): string {
  return LABELS.get(trigger) ?? `“${trigger}”`;
}

/** Blank is no trigger, and one that is given twice runs once. */
export function tidyTriggers(triggers: string[]): string[] {
  return [...new Set(triggers.map((trigger) => (trigger.trim() ? trigger : NO_TRIGGER)))];
}
