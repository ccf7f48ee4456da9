// Records the traces that a user can explore before any model is downloaded.
import { writeFile } from 'node:fs/promises';
import { Argument, program } from 'commander';
import { withDiskCache } from '../cli/reuse.ts';
import { loadModel } from '../src/engine/load-model.ts';
import type { LanguageModel, Precision } from '../src/engine/model.ts';
import { createAssistant } from '../src/reflection/assistant.ts';
import { EXAMPLE_PROMPTS } from '../src/ui/recorded/example-prompts.ts';
import { recordProbes } from './record-probes.ts';

interface Part {
  model: string;
  precision: Precision;
  file: string;
  record(generator: LanguageModel): Promise<string>;
}

const TITLES = ['A wrong sum, repaired', 'Doubt, and a plain warning', 'No doubt, no cost'];

async function recordReplies(generator: LanguageModel): Promise<string> {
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

const PARTS: Record<string, Part> = {
  replies: {
    model: 'HuggingFaceTB/SmolLM2-135M-Instruct',
    precision: 'f32',
    file: 'traces.recorded.json',
    record: recordReplies,
  },
  probes: {
    model: 'HuggingFaceTB/SmolLM2-360M-Instruct',
    precision: 'q8',
    file: 'probes.recorded.json',
    record: recordProbes,
  },
};

program
  .addArgument(new Argument('[part]', 'record only these').choices(Object.keys(PARTS)))
  .option('--reuse <folder>', 'keep each call to a model there, so that a recording can resume')
  .parse();
const { reuse } = program.opts<{ reuse?: string }>();

for (const name of program.args.length > 0 ? program.args : Object.keys(PARTS)) {
  const { file, record, model: id, precision } = PARTS[name];
  const model = await loadModel(id, { precision });
  const text = await record(reuse ? withDiskCache(model, reuse) : model);
  await writeFile(new URL(`../src/ui/recorded/${file}`, import.meta.url), `${text}\n`);
}
