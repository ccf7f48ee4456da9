import { sectionsOf } from '../../reflection/thinking/sections.ts';
import { fullText, type Stage } from '../../reflection/trace.ts';

interface Passage {
  heading: string | null;
  text: string;
}

/** Thinking needs no heading under a fold that says so. */
const HEADINGS: Record<string, string | null> = {
  think: null,
  thinking: null,
  reflection: 'Reflection',
  output: 'Output',
};

/** Thoughts as a person would read them: a passage for each, with headings in place of tags. */
export function passagesOf(thoughts: readonly Stage[]): Passage[] {
  const markup = { tags: Object.keys(HEADINGS), answerTag: null };
  return thoughts
    .map(fullText)
    .flatMap((thought) =>
      sectionsOf(thought, markup).map(({ tag, start, end }) => ({
        heading: tag && HEADINGS[tag],
        text: thought.slice(start, end).trim(),
      })),
    )
    .filter(({ text }) => text);
}
