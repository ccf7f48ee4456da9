/** A worked solution up to its last `####` line, as the paper cuts it, and that line's answer. */
export function splitAtClosing(
  solution: string,
  mark = '\n####',
): { text: string; answer: string } {
  const at = solution.lastIndexOf(mark);
  if (at < 0) return { text: solution, answer: '' };
  const [answer] = solution.slice(at + mark.length).split('\n', 1);
  return { text: solution.slice(0, at), answer: answer.trim() };
}
