import type { Mistake, WrongChain } from '../problem.ts';

const [OPEN, CLOSE] = ['⟦', '⟧'];

/** Marks the mistake in a chain that we write ourselves. Not for a user's text, which may hold the marks. */
export function faulty(text: string | number): string {
  return `${OPEN}${text}${CLOSE}`;
}

/** Takes the marks out of a chain with one `faulty` part, and records where they stood. */
export function unmark(
  marked: string,
  answer: string,
  mistake: Omit<Mistake, 'start' | 'end'>,
): WrongChain {
  const [start, end] = [marked.indexOf(OPEN), marked.indexOf(CLOSE) - OPEN.length];
  const text = marked.replace(OPEN, '').replace(CLOSE, '');
  return { text, answer, mistake: { ...mistake, start, end } };
}
