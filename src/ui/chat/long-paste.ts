import { countSources } from '../../store/sources/sources.ts';
import { attach, finishAttaching } from '../sources/attachments.svelte.ts';

const MAX_QUESTION_LENGTH = 400;

interface Parts {
  source: string;
  question: string;
}

/**
 * Divides a message that is too long into a source and a question, and loses none of it. Where the
 * paste is not known, the source is the whole, and the question is its short first and last lines.
 */
export function splitMessage(text: string, pasted = ''): Parts {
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

/** False where the text was refused, or the person took it off the shelf before it was stored. */
export async function attachText(conversationId: string, text: string): Promise<boolean> {
  const before = await countSources(conversationId);
  attach(conversationId, [new File([text], 'Pasted text.txt', { type: 'text/plain' })]);
  return (await finishAttaching(conversationId)) && (await countSources(conversationId)) > before;
}

function joined(parts: string[]): string {
  return parts.flatMap((part) => part.trim() || []).join('\n\n');
}
