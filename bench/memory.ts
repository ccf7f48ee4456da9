// Whether a correction is recalled when its question comes back, and whether the model then obeys it.
// Usage: npm run bench:memory -- [MODEL] [--fit] [--wordings]
import { Command } from 'commander';
import { printBlocks } from '../cli/terminal.ts';
import { loadNativeEmbedder } from '../src/engine/hosts/node/embedder.ts';
import { loadModel } from '../src/engine/load-model.ts';
import type { Embedder, LanguageModel, Message } from '../src/engine/model.ts';
import { aligned, percent, pValueText } from '../src/lab/runs/labels.ts';
import { mcnemarExact, wilsonInterval } from '../src/lab/statistics.ts';
import { createAssistant } from '../src/reflection/assistant.ts';
import { THRESHOLDS, type Recalled } from '../src/reflection/retrieval/memory.ts';
import { FITTING, HELD_OUT } from './memory-cases.ts';
import {
  asInChat,
  byCosineAlone,
  fitThresholds,
  runTrials,
  withCache,
  type Trial,
} from './memory-recall.ts';
import { WORDINGS } from './memory-wordings.ts';
import { runCommand } from './speed/command.ts';

interface Options {
  fit?: boolean;
  wordings?: boolean;
  answers?: boolean;
}

const MAX_TOKENS = 32;

const count = (flags: unknown[]): number => flags.filter(Boolean).length;

function share(flags: unknown[]): string {
  const { low, high } = wilsonInterval(count(flags), flags.length);
  return `${count(flags)} of ${flags.length} (${percent(low)} to ${percent(high)})`;
}

async function answer(
  generator: LanguageModel,
  messages: Message[],
  recalled: Recalled[] = [],
): Promise<string> {
  const settings = { maxTokens: MAX_TOKENS };
  const assistant = createAssistant({ model: generator, memory: () => ({ recalled }) });
  return (await assistant.reply(messages, { strategy: 'none', ...settings })).answer;
}

function recallRow(name: string, trials: Trial[]): string[] {
  return [
    name,
    share(trials.map(({ isFound }) => isFound)),
    share(trials.map(({ nearMiss }) => nearMiss.length)),
    share(trials.map(({ unrelated }) => unrelated.length)),
  ];
}

/** Whether each answer holds its note's key, without memory and with it. */
async function offAndOn(
  model: LanguageModel,
  trials: Trial[],
  kind: 'reworded' | 'nearMiss',
  { answers }: Options,
): Promise<string[]> {
  const pairs = await Promise.all(
    HELD_OUT.map(async (each, at) => {
      const messages: Message[] = [{ role: 'user', content: each[kind] }];
      const recalled = trials[at][kind];
      const off = await answer(model, messages);
      const on = recalled.length > 0 ? await answer(model, messages, recalled) : off;
      if (answers)
        console.log(
          JSON.stringify({
            asked: each[kind],
            recalled: recalled.map(({ text }) => text),
            off,
            on,
          }),
        );
      return { off: each.key.test(off), on: each.key.test(on) };
    }),
  );
  const gained = count(pairs.map(({ off, on }) => on && !off));
  const lost = count(pairs.map(({ off, on }) => off && !on));
  return [
    share(pairs.map(({ off }) => off)),
    share(pairs.map(({ on }) => on)),
    `+${gained} −${lost}`,
    pValueText(mcnemarExact(gained, lost)),
  ];
}

async function measure(model: LanguageModel, embedder: Embedder, options: Options): Promise<void> {
  const trials = await runTrials(HELD_OUT, embedder, asInChat(embedder));
  const control = await runTrials(HELD_OUT, embedder, byCosineAlone(embedder, THRESHOLDS.question));
  printBlocks([
    aligned([
      ['A lesson is recalled', 'Reworded', 'Near miss', 'Unrelated'],
      recallRow('As in chat', trials),
      recallRow('By cosine alone', control),
    ]),
    aligned([
      ['The answer follows the note', 'Memory off', 'Memory on', 'Changed', 'p'],
      ['Reworded, as it should', ...(await offAndOn(model, trials, 'reworded', options))],
      ['Near miss, as it should not', ...(await offAndOn(model, trials, 'nearMiss', options))],
    ]),
  ]);
}

async function compareWordings(model: LanguageModel): Promise<void> {
  for (const [name, word] of Object.entries(WORDINGS)) {
    const obeyed = FITTING.map(async ({ question, note: text, reworded, key }) =>
      key.test(await answer(model, word({ question, text, cause: 'note' }, reworded))),
    );
    console.log(`${name}: ${share(await Promise.all(obeyed))}`);
  }
}

async function run(id: string, options: Options): Promise<void> {
  const embedder = withCache(await loadNativeEmbedder());
  if (options.fit) return console.log(await fitThresholds(FITTING, embedder));
  const model = await loadModel(id);
  console.log(
    `${id} at ${model.info.precision}, greedy, ${MAX_TOKENS} tokens; 95% Wilson intervals`,
  );
  await (options.wordings ? compareWordings(model) : measure(model, embedder, options));
}

await runCommand(
  new Command('bench:memory')
    .argument('[model]', 'a hub id', 'HuggingFaceTB/SmolLM2-360M-Instruct')
    .option('--fit', 'print the best thresholds for the fitting cases')
    .option('--wordings', 'compare ways to put a lesson, on the fitting cases')
    .option('--answers', 'print each answer too')
    .action(run),
);
