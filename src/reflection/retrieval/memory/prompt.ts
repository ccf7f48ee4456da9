import type { Message } from '../../../engine/model.ts';
import { LONGEST_LESSON, type Lesson } from './lesson.ts';

const LONGEST_QUESTION = 300;

/** Lessons go into the last turn, so that the cache still covers the earlier ones. */
export function withLessons(messages: Message[], lessons: Lesson[] = []): Message[] {
  const last = messages.at(-1);
  if (!last || lessons.length === 0) return messages;
  const content = [...lessons.map(worded), last.content].join('\n\n');
  return [...messages.slice(0, -1), { ...last, content }];
}

/** A note such as "No, on Fridays" means nothing without its question. */
function worded({ question, text, cause }: Lesson): string {
  const lesson = cut(text, LONGEST_LESSON);
  if (cause === 'check' || cause === 'oracle') return `A lesson from an earlier attempt: ${lesson}`;
  return `Earlier question: ${cut(question, LONGEST_QUESTION)}\nCorrection: ${lesson}`;
}

function cut(text: string, length: number): string {
  return text.length > length ? `${text.slice(0, length).replace(/[\ud800-\udbff]$/, '')}…` : text;
}
