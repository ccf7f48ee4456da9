import { textOf, type Token } from '../../engine/model.ts';
import { tokensWithin } from './tokens.ts';

/** A stretch of text with no tag in it. */
interface Section {
  /** The tag that it follows, in lower case; null after a closing tag. */
  tag: string | null;
  start: number;
  end: number;
}

/** A set of tags, and the one among them that holds the answer. */
export interface Markup {
  tags: string[];
  /** Null where the answer stands outside every tag. */
  answerTag: string | null;
}

/**
 * Cuts a text at its tags. Small models drop, repeat and misorder them, so nothing is matched up:
 * each tag simply ends the section before it. The last section may be empty.
 */
export function sectionsOf(text: string, { tags, answerTag }: Markup): Section[] {
  // A tag in backticks is being talked about.
  const marks = new RegExp(`(?<!\`)<(/?) ?(${tags.join('|')}) ?>`, 'gi');
  const sections: Section[] = [{ tag: answerTag, start: 0, end: text.length }];
  for (const { 0: mark, 1: slash, 2: name, index } of text.matchAll(marks)) {
    sections.at(-1)!.end = index;
    const tag = slash ? null : name.toLowerCase();
    sections.push({ tag, start: index + mark.length, end: text.length });
  }
  // The token limit may fall inside a tag.
  const cut = /<\/?([a-z]{1,16})$/i.exec(text);
  if (cut && tags.some((tag) => tag.startsWith(cut[1].toLowerCase()))) {
    sections.at(-1)!.end = cut.index;
  }
  return sections;
}

/**
 * The answer among `tokens`, without tags: the last section marked as the answer, else the last
 * outside every tag, else the longest. It is empty only if they hold nothing but tags.
 */
export function answerIn(tokens: Token[], markup: Markup): { tokens: Token[]; isMarked: boolean } {
  const text = textOf(tokens);
  const written = sectionsOf(text, markup).flatMap(({ tag, start, end }) => {
    const content = text.slice(start, end);
    const from = end - content.trimStart().length;
    return from < end ? [{ tag, start: from, end: from + content.trim().length }] : [];
  });
  const marked = written.findLast(({ tag }) => tag === markup.answerTag);
  const best =
    marked ??
    written.findLast(({ tag }) => tag === null) ??
    written.sort((a, b) => a.end - a.start - (b.end - b.start)).at(-1);
  return { tokens: best ? tokensWithin(tokens, best) : [], isMarked: marked !== undefined };
}

export const [THINK_OPEN, THINK_CLOSE] = ['<think>', '</think>'];

/**
 * The tags of a model's own thinking. Null if the question is about them, as they then belong in
 * the answer.
 */
export function thinkMarkup(question: string): Markup | null {
  return /<\/?think>/i.test(question) ? null : { tags: ['think'], answerTag: null };
}

/** What must follow a prompt for the model to be inside its thinking. Templates differ in this. */
export function openingAfter(prompt: string): string {
  return prompt.trimEnd().endsWith(THINK_OPEN) ? '' : `${THINK_OPEN}\n`;
}

/** What must follow a thought for the model to begin its answer. */
export function closingAfter(thought: string): string {
  return `${thought.endsWith('\n') ? '' : '\n'}${THINK_CLOSE}\n\n`;
}

/** The prompt with an empty thought at its end, which is how templates turn thinking off. */
export function withEmptyThought(prompt: string): string {
  return `${prompt}${openingAfter(prompt)}${closingAfter('')}`;
}
