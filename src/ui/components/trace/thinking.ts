import { sectionsOf } from '../../../reflection/text/tags.ts';
import { fullText, type Stage } from '../../../reflection/trace.ts';

interface Passage {
  heading: string | null;
  text: string;
  /** Where the text stands in the thought. */
  start: number;
}

/** Thinking needs no heading under a fold that says so. */
const HEADINGS: Record<string, string | null> = {
  think: null,
  thinking: null,
  reflection: 'Reflection',
  output: 'Output',
};

/** A thought as a person would read it, with headings in place of tags. */
export function passagesOf(thought: Stage): Passage[] {
  const whole = fullText(thought);
  return sectionsOf(whole, { tags: Object.keys(HEADINGS), answerTag: null })
    .map(({ tag, start, end }) => {
      const text = whole.slice(start, end).trimStart();
      return { heading: tag && HEADINGS[tag], text: text.trimEnd(), start: end - text.length };
    })
    .filter(({ text }) => text);
}
