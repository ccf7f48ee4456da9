// How closely rounded weights follow float32, teacher-forced on float32's own greedy answers.
// Usage: npm run bench:precision -- [MODEL] [--precision q8,q4] [--gguf FILE]... [--items N]
import { readFile } from 'node:fs/promises';
import { basename } from 'node:path';
import { Command } from 'commander';
import { mean } from 'simple-statistics';
import { integerIn, listOf, oneOf } from '../cli/options.ts';
import {
  clearStatus,
  loadingShown,
  printBlocks,
  printJson,
  printLine,
  showStatus,
} from '../cli/terminal.ts';
import { checksum } from '../src/engine/checksum.ts';
import { badInput } from '../src/engine/fault.ts';
import { readJson, writeJson } from '../src/engine/files/folder.ts';
import { DiskFolder } from '../src/engine/hosts/node/disk-folder.ts';
import { loadModel } from '../src/engine/load-model.ts';
import type { LanguageModel, Message, Precision, Token } from '../src/engine/model.ts';
import type { Agreement } from '../src/engine/weights/agreement.ts';
import { findTask } from '../src/lab/tasks/index.ts';
import { findScorer } from '../src/lab/tasks/scorers/index.ts';
import { aligned } from '../src/lab/runs/labels.ts';
import { BENCH_CACHE } from './speed/browser.ts';
import { ggufOption, runCommand } from './speed/command.ts';
import {
  findTool,
  HOW_TO_GET,
  llamaCppOption,
  startLlamaServer,
} from './speed/runtimes/llama-cpp.ts';

interface Options {
  precision: Precision[];
  gguf?: string[];
  llamaCpp?: string;
  items: number;
  fresh?: boolean;
  json?: boolean;
}

interface Answer {
  text: string;
  /** The ids of `text`. */
  prompt: number[];
  tokens: Pick<Token, 'id' | 'entropyBits' | 'logprob'>[];
}

/** Changes are from float32 to the rounded weights. */
interface Row extends Agreement {
  weights: string;
  entropyShiftBits: number;
  /** In nats a token. */
  logprobShift: number;
  llamaCpp?: BesideLlamaCpp;
}

/** On the same file. */
interface BesideLlamaCpp {
  sameTop: number;
  texts: number;
  /** Those for which its token ids are not ours. */
  differingTexts: string[];
}

const TASKS = ['word-problems', 'facts', 'constraints', 'translation'];
const MAX_TOKENS = 80;
const TOKENIZER_TEXTS = new URL('../src/engine/fixtures/llama-cpp-tokens.json', import.meta.url);

async function run(id: string, options: Options): Promise<void> {
  const { gguf: files = [] } = options;
  const server = findTool('llama-server', options.llamaCpp);
  if (files.length > 0 && !server) {
    printLine(`llama.cpp is not compared, since llama-server was not found. ${HOW_TO_GET}`);
  }
  const answers = await exactAnswers(id, options);
  const rows: Row[] = [];
  for (const precision of options.precision) {
    const scored = await withModel({ model: id, precision }, (model) => score(model, answers));
    rows.push(rowOf(precision, scored, answers));
  }
  for (const file of files) {
    await withModel({ model: file }, async (model) => {
      const scored = await score(model, answers);
      const row = rowOf(basename(file), scored, answers);
      if (server) row.llamaCpp = await besideLlamaCpp(server, file, model, scored, answers);
      rows.push(row);
    });
  }
  const tokens = answers.flatMap((answer) => answer.tokens).length;
  if (options.json) printJson({ model: id, answers: answers.length, tokens, rows });
  else printRows(`${id}, on ${tokens} tokens of ${answers.length} answers in float32`, rows);
}

async function withModel<T>(
  { model: name, precision }: { model: string; precision?: Precision | null },
  work: (model: LanguageModel) => Promise<T>,
): Promise<T> {
  const model = await loadModel(name, { precision, ...loadingShown(name) });
  const result = await work(model);
  await model.dispose();
  return result;
}

function conversationsOf(count: number): Message[][] {
  return TASKS.map(findTask).flatMap((task) => {
    const { items } = task.items({ level: null, seed: 0, count });
    return items.map((item) => findScorer(task.scorer).prompt(item, []));
  });
}

/** Written in one batch and kept, since float32 is the slow part. */
async function exactAnswers(id: string, { items, fresh }: Options): Promise<Answer[]> {
  const conversations = conversationsOf(items);
  const cache = new DiskFolder(BENCH_CACHE);
  const name = `exact-${checksum(JSON.stringify([id, MAX_TOKENS, conversations]))}.json`;
  const kept = fresh ? null : await readJson(cache, name);
  if (kept) return kept.answers as Answer[];

  let written = 0;
  const count = (): void => showStatus('Writing the answers in float32:', `${++written} tokens`);
  const write = async (exact: LanguageModel, messages: Message[]): Promise<Answer> => {
    const text = await exact.render(messages);
    const prompt = await exact.tokenize(text);
    const [{ tokens }] = await exact.generate({ prompt, maxTokens: MAX_TOKENS }, count);
    const records = tokens.map(({ id, entropyBits, logprob }) => ({ id, entropyBits, logprob }));
    return { text, prompt, tokens: records };
  };
  const answers = await withModel({ model: id, precision: 'f32' }, (exact) =>
    Promise.all(conversations.map((messages) => write(exact, messages))),
  );
  await writeJson(cache, name, { answers });
  return answers;
}

/** The model's record at each position of all the answers. */
async function score(model: LanguageModel, answers: Answer[]): Promise<Token[]> {
  const scored: Token[] = [];
  for (const [done, { text, prompt, tokens }] of answers.entries()) {
    showStatus(`Scoring at ${model.info.precision}:`, `${done} of ${answers.length} answers`);
    if (String(await model.tokenize(text)) !== String(prompt)) {
      throw badInput(`${model.info.id} has other token ids. Give a file of the same model.`);
    }
    const ids = tokens.map(({ id }) => id);
    scored.push(...(await model.score(prompt, ids)).tokens);
  }
  return scored;
}

function rowOf(weights: string, scored: Token[], answers: Answer[]): Row {
  const exact = answers.flatMap(({ tokens }) => tokens);
  const changes = (key: 'entropyBits' | 'logprob'): number[] =>
    scored.map((token, at) => token[key] - exact[at][key]);
  return {
    weights,
    sameTop: shareOnTop(
      scored,
      exact.map(({ id }) => id),
    ),
    entropyErrorBits: mean(changes('entropyBits').map(Math.abs)),
    entropyShiftBits: mean(changes('entropyBits')),
    logprobShift: mean(changes('logprob')),
  };
}

function shareOnTop(scored: Token[], ids: number[]): number {
  return mean(scored.map(({ alternatives }, at) => Number(alternatives[0].id === ids[at])));
}

async function besideLlamaCpp(
  program: string,
  file: string,
  model: LanguageModel,
  scored: Token[],
  answers: Answer[],
): Promise<BesideLlamaCpp> {
  const { texts } = JSON.parse(await readFile(TOKENIZER_TEXTS, 'utf8')) as { texts: string[] };
  const server = await startLlamaServer(program, file);
  try {
    const differingTexts: string[] = [];
    for (const text of texts) {
      const [ours, theirs] = [await model.tokenize(text), await server.tokenize(text)];
      if (String(ours) !== String(theirs)) differingTexts.push(text);
    }
    const tops: number[] = [];
    for (const { prompt, tokens } of answers) {
      const ids = [...prompt];
      for (const { id } of tokens) {
        showStatus('Asking llama.cpp:', `${tops.length} of ${scored.length} tokens`);
        tops.push(await server.topTokenAfter(ids));
        ids.push(id);
      }
    }
    return { sameTop: shareOnTop(scored, tops), texts: texts.length, differingTexts };
  } finally {
    await server.stop();
  }
}

function printRows(title: string, rows: Row[]): void {
  const percent = (share: number): string => `${(100 * share).toFixed(1)}%`;
  const signed = (value: number): string => (value > 0 ? '+' : '') + value.toFixed(3);
  clearStatus();
  printBlocks([
    [title],
    aligned([
      ['', 'Same top token', 'Entropy is off by', 'Entropy moves', 'Log-probability moves'],
      ...rows.map((row) => [
        row.weights,
        percent(row.sameTop),
        `${row.entropyErrorBits.toFixed(3)} bits`,
        `${signed(row.entropyShiftBits)} bits`,
        `${signed(row.logprobShift)} nats`,
      ]),
    ]),
    rows.flatMap(({ weights, llamaCpp }) => {
      if (!llamaCpp) return [];
      const { sameTop, texts, differingTexts } = llamaCpp;
      return [
        `On ${weights}, our top token is llama.cpp's at ${percent(sameTop)} of positions, and our token ids are its own for ${texts - differingTexts.length} of ${texts} texts.`,
        ...differingTexts.map((text) => `They differ for ${JSON.stringify(text)}.`),
      ];
    }),
  ]);
}

const parsePrecisions = (text: string): Precision[] =>
  text === 'none' ? [] : listOf(oneOf<Precision>(['q8', 'q4']))(text);

await runCommand(
  new Command('bench:precision')
    .argument('[model]', "a checkpoint's hub id or folder", 'HuggingFaceTB/SmolLM2-360M-Instruct')
    .option('--precision <list>', 'some of q8,q4, or none', parsePrecisions, ['q8', 'q4'])
    .addOption(ggufOption('a file of the same model, to compare too'))
    .addOption(llamaCppOption())
    .option('--items <n>', `from each of ${TASKS.length} tasks`, integerIn(1, 100), 8)
    .option('--fresh', "write float32's answers again, after the weights have changed")
    .option('--json', 'print {model, tokens, rows} in place of the table')
    .action(run),
);
