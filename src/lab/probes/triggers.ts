import { badInput } from '../../engine/fault.ts';
import { truncate } from '../../reflection/text/words.ts';
import type { Protocol } from './protocols.ts';

export const NO_TRIGGER = 'none';
export const ANSWER_NOW = 'answer-now';
export const AS_RELEASED = 'released';

export const DEFAULT_TRIGGERS = [NO_TRIGGER, 'Wait,', 'Wait, I made a mistake', ANSWER_NOW];

export const MAX_TRIGGERS = 16;
const MAX_TRIGGER_CHARACTERS = 2000;

const LABELS = new Map([
  [NO_TRIGGER, 'No trigger'],
  [ANSWER_NOW, 'Answer now'],
  [AS_RELEASED, 'As released'],
]);

/** Returns the text to append to the chain. A trigger is a special name or literal words. */
export function triggerText(trigger: string, protocol: Protocol): string {
  if (trigger === NO_TRIGGER) return '';
  if (trigger === ANSWER_NOW) return protocol.answerNow;
  return trigger === AS_RELEASED ? protocol.released : protocol.attach(trigger);
}

export function triggerLabel(trigger: string): string {
  return LABELS.get(trigger) ?? `“${trigger}”`;
}

const MAX_LABEL_CHARACTERS = 40;

/** Returns distinct labels that are short enough for a heading. */
export function triggerLabels(triggers: string[]): string[] {
  return triggers.map((trigger, at) =>
    trigger.length > MAX_LABEL_CHARACTERS
      ? `${triggerLabel(truncate(trigger, MAX_LABEL_CHARACTERS))} #${at + 1}`
      : triggerLabel(trigger),
  );
}

/** A blank trigger becomes `none`, and repeats are dropped. */
export function normaliseTriggers(triggers: string[]): string[] {
  return [...new Set(triggers.map((trigger) => (trigger.trim() ? trigger : NO_TRIGGER)))];
}

export function checkTriggers(triggers: string[]): void {
  if (triggers.length === 0) throw badInput('No trigger is chosen. Choose at least one.');
  if (triggers.length > MAX_TRIGGERS) {
    throw badInput(`There are ${triggers.length} triggers. Keep it to ${MAX_TRIGGERS} or fewer.`);
  }
  if (triggers.some(({ length }) => length > MAX_TRIGGER_CHARACTERS)) {
    throw badInput(`A trigger is longer than ${MAX_TRIGGER_CHARACTERS} characters. Shorten it.`);
  }
}
