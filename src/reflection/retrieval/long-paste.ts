const MAX_QUESTION_LENGTH = 400;

/**
 * Splits a message that is too long into a source and a question, and loses none of it. If the pasted
 * part is unknown, the source is the whole text, and the question is its short first and last
 * paragraphs.
 */
export function splitMessage(text: string, pasted = ''): { source: string; question: string } {
  if (pasted.length > text.length / 2 && text.includes(pasted)) {
    const at = text.indexOf(pasted);
    return {
      source: pasted,
      question: joined([text.slice(0, at), text.slice(at + pasted.length)]),
    };
  }
  const paragraphs = text.trim().split(/\n\s*\n/);
  const edges = paragraphs.length > 1 ? [paragraphs[0], paragraphs.at(-1)!] : [];
  const short = edges.filter(({ length }) => length <= MAX_QUESTION_LENGTH);
  // A title or a signature is short too, so a paragraph that asks or introduces comes first.
  const asking = short.filter((paragraph) => /[?？:]\s*$/.test(paragraph));
  return { source: text, question: joined(asking.length > 0 ? asking : short) };
}

function joined(parts: string[]): string {
  return parts.flatMap((part) => part.trim() || []).join('\n\n');
}
