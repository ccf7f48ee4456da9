import type { Markup } from './sections.ts';

export const [OPEN, CLOSE] = ['<think>', '</think>'];

/** The tags of a model's own thinking. Null where they are the subject, and belong in the answer. */
export function thinkMarkup(question: string): Markup | null {
  return /<\/?think>/i.test(question) ? null : { tags: ['think'], answerTag: null };
}

/** What must follow a prompt for the model to be inside its thinking. Templates differ in this. */
export function openingAfter(prompt: string): string {
  return prompt.trimEnd().endsWith(OPEN) ? '' : `${OPEN}\n`;
}

/** What must follow a thought for the model to begin its answer. */
export function closingAfter(thought: string): string {
  return `${thought.endsWith('\n') ? '' : '\n'}${CLOSE}\n\n`;
}

/** The prompt with an empty thought at its end, which is how templates turn thinking off. */
export function withEmptyThought(prompt: string): string {
  return `${prompt}${openingAfter(prompt)}${closingAfter('')}`;
}
