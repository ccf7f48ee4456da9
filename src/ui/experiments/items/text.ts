import { percent } from '../../../lab/experiments/labels.ts';
import type { Item, Score } from '../../../lab/tasks/task.ts';

const CLIP_CHARACTERS = 240;

export function clipped(text: string, most = CLIP_CHARACTERS): string {
  return text.length > most ? `${text.slice(0, most)}…` : text;
}

export function targetText({ target }: Item): string {
  return Array.isArray(target) ? target.join(' · ') : target;
}

export function extractedText({ extracted }: Score): string {
  return clipped(extracted) || 'no answer';
}

/** Right, wrong, or how much credit an answer earned. */
export function markText({ correct, value }: Score): string {
  if (correct === null) return percent(value);
  if (correct) return 'Right';
  return value > 0 ? `Wrong, ${percent(value)} credit` : 'Wrong';
}
