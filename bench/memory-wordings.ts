import type { Message } from '../src/engine/model.ts';
import { withMemories, type MemoryEntry } from '../src/reflection/retrieval/memory.ts';

type Wording = (lesson: MemoryEntry, asked: string) => Message[];

const user = (content: string): Message[] => [{ role: 'user', content }];

/** Ways to put a correction to a model. */
export const WORDINGS: Record<string, Wording> = {
  shipped: (lesson, asked) => withMemories(user(asked), [lesson]),
  'in the system prompt': ({ question, text }, asked) => [
    { role: 'system', content: `Lessons from earlier chats:\n- ${question} ${text}` },
    ...user(asked),
  ],
  'note alone': ({ text }, asked) => user(`Remember: ${text}\n\n${asked}`),
  'known answer': ({ question, text }, asked) =>
    user(
      `Question: ${question}\nCorrect answer: ${text}\n\nUse the correct answer above. ${asked}`,
    ),
  'as earlier turns': ({ question, text }, asked) => [
    ...user(question),
    { role: 'assistant', content: text },
    ...user(asked),
  ],
  'after the question': ({ question, text }, asked) =>
    user(
      `${asked}\n\n(When I asked "${question}" before, the right answer turned out to be: ${text})`,
    ),
};
