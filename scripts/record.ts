// Records the traces that a person can explore before any model is downloaded.
import { writeFile } from 'node:fs/promises';
import { loadNativeModel } from '../cli/native-model.ts';
import { reply } from '../src/reflection/reply.ts';
import { EXAMPLE_PROMPTS } from '../src/ui/recorded/examples.ts';

const MODEL = 'HuggingFaceTB/SmolLM2-135M-Instruct';
const TITLES = ['A wrong sum, repaired', 'Doubt, and a second look', 'No doubt, no cost'];
const OUTPUT = new URL('../src/ui/recorded/traces.recorded.json', import.meta.url);

const generator = await loadNativeModel({ model: MODEL, precision: 'f32' });
const recordings = [];
for (const [index, title] of TITLES.entries()) {
  const question = EXAMPLE_PROMPTS[index].prompt;
  const messages = [{ role: 'user' as const, content: question }];
  const trace = await reply({ strategy: 'auto', generator, messages });
  if (trace.fault) throw new Error(trace.fault.message);
  console.error(`${title}: ${trace.outcome!.reason}`);
  recordings.push({ title, question, trace });
}

const rounded = (_key: string, value: unknown): unknown =>
  typeof value === 'number' ? Number(value.toFixed(3)) : value;
await writeFile(OUTPUT, `${JSON.stringify(recordings, rounded)}\n`);
