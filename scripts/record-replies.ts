import type { LanguageModel } from '../src/engine/model.ts';
import { createAssistant } from '../src/reflection/assistant.ts';
import { EXAMPLE_PROMPTS } from '../src/ui/recorded/recordings.ts';

const TITLES = ['A wrong sum, repaired', 'Doubt, and a second look', 'No doubt, no cost'];

export async function recordReplies(generator: LanguageModel): Promise<string> {
  const recordings = [];
  for (const [index, title] of TITLES.entries()) {
    const question = EXAMPLE_PROMPTS[index].prompt;
    const messages = [{ role: 'user' as const, content: question }];
    const trace = await createAssistant({ model: generator }).reply(messages).trace;
    if (trace.fault) throw new Error(trace.fault.message);
    console.error(`${title}: ${trace.outcome!.reason}`);
    recordings.push({ title, question, trace });
  }
  const rounded = (_key: string, value: unknown): unknown =>
    typeof value === 'number' ? Number(value.toFixed(3)) : value;
  return JSON.stringify(recordings, rounded);
}
