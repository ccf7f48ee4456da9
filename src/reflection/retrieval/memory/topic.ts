import type { Message } from '../../../engine/model.ts';
import { termsOf } from '../terms.ts';

const FOLLOWS_ON = /^(?:and|but|so|what about|how about)\b/i;
const POINTS_BACK = /\b(?:he|she|it|they|his|her|its|their|them|that|those)\b/i;
/** With more words of its own than this, a question can stand alone despite a pronoun. */
const FEW_TERMS = 2;

/**
 * What a conversation now asks. A follow-up such as "Why?" takes in the questions that it leans on,
 * or a lesson about it would come back with every later "Why?".
 */
export function topicOf(messages: Pick<Message, 'role' | 'content'>[]): string {
  const asked = messages.filter(({ role }) => role === 'user').map(({ content }) => content.trim());
  const from = asked.findLastIndex((question, at) => at === 0 || !leansBack(question));
  return from < asked.length - 1 ? `${asked[from]}\n${asked.at(-1)}` : (asked.at(-1) ?? '');
}

function leansBack(question: string): boolean {
  const { length } = termsOf(question);
  if (length === 0 || FOLLOWS_ON.test(question)) return true;
  return length <= FEW_TERMS && POINTS_BACK.test(question);
}
