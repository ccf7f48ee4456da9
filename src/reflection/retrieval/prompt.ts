import type { Message } from '../../engine/model.ts';
import type { Passage } from './passage.ts';

const INSTRUCTION = 'Answer from the text above. If it does not give the answer, say so.';

/**
 * The passages go into the last turn, so that the cache still covers the earlier ones. They have
 * no numbers, as the model is not asked to cite: code does that.
 */
export function withPassages(messages: Message[], passages: Passage[] = []): Message[] {
  const last = messages.at(-1);
  if (!last || passages.length === 0) return messages;
  const quoted = passages.map(({ file, heading, text }, at) => {
    const before = passages[at - 1] as Passage | undefined;
    if (before?.file === file && before.heading === heading) return text;
    return `From ${heading ? `${file}, ${heading}` : file}:\n${text}`;
  });
  const content = [...quoted, INSTRUCTION, last.content].join('\n\n');
  return [...messages.slice(0, -1), { ...last, content }];
}
