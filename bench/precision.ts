// How closely a precision follows float32, teacher-forced on float32's own greedy answers.
// Usage: npm run bench:precision -- [MODEL] [--device cpu|wasm|webgpu] [--precision P] [--items N]
import { Command } from 'commander';
import { mean } from 'simple-statistics';
import { DiskFolder } from '../cli/disk-folder.ts';
import { loadNativeModel } from '../cli/native-model.ts';
import { integerIn, oneOf } from '../cli/options.ts';
import { showStatus, clearStatus } from '../cli/terminal.ts';
import { findScorer } from '../src/lab/scorers/index.ts';
import { withRange } from '../src/lab/speed/wording.ts';
import { findTask } from '../src/lab/tasks/index.ts';
import { checksum } from '../src/engine/checksum.ts';
import {
  DEVICES,
  PRECISIONS,
  type Device,
  type Message,
  type Precision,
  type Token,
} from '../src/engine/model.ts';
import { readJson, writeJson } from '../src/engine/files/folder.ts';
import { BENCH_CACHE, inBrowser } from './speed/browser.ts';
import { describeMachine, runCommand } from './speed/command.ts';
import { BENCH_PAGE, loadInPage } from './speed/open.ts';

interface Options {
  device: Device;
  precision: Precision;
  items: number;
  keep?: boolean;
  fresh?: boolean;
}

interface Answer {
  prompt: string;
  tokens: Pick<Token, 'id' | 'entropyBits'>[];
}

type Score = (prompt: string, ids: number[]) => Promise<Token[]>;

const TASKS = ['word-problems', 'facts', 'constraints', 'translation'];
const MAX_TOKENS = 80;

function conversationsOf(count: number): Message[][] {
  return TASKS.map(findTask).flatMap((task) => {
    const { items } = task.items({ level: null, seed: 0, count });
    return items.map((item) => findScorer(task.scorer).prompt(item, []));
  });
}

/** From the native runtime, since a browser has no room for a large model in float32. */
async function exactAnswers(id: string, { items, fresh }: Options): Promise<Answer[]> {
  const conversations = conversationsOf(items);
  const cache = new DiskFolder(BENCH_CACHE);
  const name = `answers-${checksum(JSON.stringify([id, MAX_TOKENS, conversations]))}.json`;
  const kept = fresh ? null : await readJson(cache, name);
  if (kept) return kept.answers as Answer[];

  showStatus('Writing the answers in float32…', '');
  const exact = await loadNativeModel({ model: id, precision: 'f32' });
  const answers = await Promise.all(
    conversations.map(async (messages): Promise<Answer> => {
      const prompt = await exact.render(messages);
      const [{ tokens }] = await exact.generate({ prompt, maxTokens: MAX_TOKENS });
      return { prompt, tokens: tokens.map(({ id, entropyBits }) => ({ id, entropyBits })) };
    }),
  );
  await exact.release();
  await writeJson(cache, name, { answers });
  return answers;
}

async function describeAgreement(answers: Answer[], score: Score): Promise<string> {
  const sameTop: number[] = [];
  const errors: number[] = [];
  for (const [done, { prompt, tokens: expected }] of answers.entries()) {
    showStatus('Comparing:', `${done} of ${answers.length} answers`);
    const ids = expected.map(({ id }) => id);
    for (const [at, token] of (await score(prompt, ids)).entries()) {
      sameTop.push(Number(token.alternatives[0].id === token.id));
      errors.push(Math.abs(token.entropyBits - expected[at].entropyBits));
    }
  }
  clearStatus();
  const agreement = (100 * mean(sameTop)).toFixed(1);
  return `${errors.length} tokens: same top token ${agreement}%, entropy off by ${mean(errors).toFixed(3)} bits`;
}

async function run(id: string, options: Options): Promise<void> {
  const { device, precision, keep } = options;
  const answers = await exactAnswers(id, options);
  if (device === 'cpu') {
    const model = await loadNativeModel({ model: id, precision });
    const score: Score = async (prompt, ids) => (await model.score(prompt, ids)).tokens;
    return console.log(`${id} at ${precision}, ${await describeAgreement(answers, score)}`);
  }
  await inBrowser(BENCH_PAGE, { device, keep }, async (page, browser) => {
    const { processor } = await loadInPage(page, { id, device, precision });
    const score: Score = (...given) => page.evaluate((both) => bench.score(...both), given);
    console.log(`${id} at ${precision}, ${await describeAgreement(answers, score)}`);
    const { prefill, decode, promptTokens } = await page.evaluate(() => bench.pace());
    console.log(
      `Tokens a second: ${withRange(prefill)} in reading ${promptTokens}, ${withRange(decode)} in writing`,
    );
    console.log(`${processor}; ${describeMachine()}; ${browser}`);
  });
}

await runCommand(
  new Command('bench:precision')
    .argument('[model]', 'a hub id', 'HuggingFaceTB/SmolLM2-360M-Instruct')
    .option(
      '--device <device>',
      'cpu is Node; wasm and webgpu are a browser',
      oneOf(DEVICES),
      'cpu',
    )
    .option('--precision <precision>', 'the one to compare', oneOf(PRECISIONS), 'q8')
    .option('--items <n>', `from each of ${TASKS.length} tasks`, integerIn(1, 100), 8)
    .option('--keep', "keep the browser's converted model for the next run")
    .option('--fresh', "write float32's answers again, after the weights have changed")
    .action(run),
);
