import { Option, type Command } from 'commander';
import { Fault } from '../src/reflection/fault.ts';
import type { LanguageModel, Message, Precision, Sampling } from '../src/reflection/model.ts';
import { reply } from '../src/reflection/reply.ts';
import {
  DEFAULT_SETTINGS,
  MAX_ROUNDS,
  type ReflectionSettings,
} from '../src/reflection/settings.ts';
import { findStrategy, STRATEGIES } from '../src/reflection/strategies/index.ts';
import { answerOf, fullText, versionsOf, type Trace } from '../src/reflection/trace.ts';
import { loadNativeModel } from './native-model.ts';
import {
  integerIn,
  numberIn,
  parseMaxTokens,
  parseThreshold,
  precisionOption,
  seedOption,
} from './options.ts';
import { clearStatus, inert, printJson, printLine, showLoading, showStatus } from './terminal.ts';

interface AskOptions extends ReflectionSettings, Sampling {
  model: string;
  critic?: string;
  strategy: string;
  precision?: Precision;
  system?: string;
  seed: number;
  json?: boolean;
}

export function addAskCommand(program: Command): void {
  const { maxTokens, rounds, threshold } = DEFAULT_SETTINGS;
  const strategies = STRATEGIES.map(({ id }) => id).join(', ');
  program
    .command('ask')
    .description('answer one question, and reflect on the answer')
    .argument('<text>', 'the question')
    .requiredOption('--model <model>', 'a hub id, with @revision if wanted, or a folder')
    .option('--critic <model>', 'the model that reviews; the same one unless given')
    .option('--strategy <name>', strategies, 'auto')
    .addOption(precisionOption())
    .option('--system <text>', 'a system prompt')
    .option('--max-tokens <n>', 'the most tokens in one answer', parseMaxTokens, maxTokens)
    .option('--rounds <n>', 'the most rounds of reflection', integerIn(0, MAX_ROUNDS), rounds)
    .option('--threshold <bits>', 'the doubt above which auto reflects', parseThreshold, threshold)
    .addOption(
      new Option('--feedback <kind>', 'what the strategy rounds hears between answers')
        .choices(['none', 'judge'])
        .default('none'),
    )
    .option('--temperature <t>', 'how the draft is sampled; 0 is greedy', numberIn(0, 10), 0)
    .option('--top-k <n>', 'sample among the n likeliest; 0 is off', integerIn(0, 1e6), 0)
    .option('--top-p <p>', 'sample within this much probability', numberIn(0, 1), 1)
    .addOption(seedOption())
    .option('--json', 'print the answer with its whole trace')
    .action(ask);
}

async function ask(text: string, options: AskOptions): Promise<void> {
  const { maxTokens, rounds, threshold, feedback, temperature, topK, topP, precision } = options;
  if (!text.trim())
    throw new Fault('bad-input', 'The question is empty. Put it in quotes after ask.');
  const strategy = findStrategy(options.strategy);
  const load = (model: string): Promise<LanguageModel> =>
    loadNativeModel({ model, precision, onProgress: showLoading(model) });
  const generator = await load(options.model);
  const { critic = options.model } = options;
  const system: Message[] = options.system ? [{ role: 'system', content: options.system }] : [];
  const models = { generator, critic: critic === options.model ? generator : await load(critic) };

  const stop = new AbortController();
  process.once('SIGINT', () => stop.abort());
  const trace = await reply({
    ...models,
    strategy: strategy.id,
    messages: [...system, { role: 'user', content: text }],
    settings: { maxTokens, rounds, threshold, feedback },
    sampling: { temperature, topK, topP },
    seed: options.seed,
    signal: stop.signal,
    onEvent({ stage }) {
      if (process.stderr.isTTY) showStatus(`${stage.stage}:`, `${stage.tokens.length} tokens`);
    },
  });
  clearStatus();

  const answer = answerOf(trace);
  if (trace.fault && !answer) throw new Fault(trace.fault.code, trace.fault.message);
  if (options.json) printJson({ answer, ...trace });
  else printPlain(trace);
  if (trace.fault) throw new Fault(trace.fault.code, trace.fault.message);
  if (stop.signal.aborted) process.exitCode = 130;
}

function printPlain(trace: Trace): void {
  process.stdout.write(`${inert(answerOf(trace).trim())}\n`);
  if (trace.fault) return;
  const versions = versionsOf(trace);
  const { endReason } = versions.find(({ id }) => id === trace.answerId)!;
  printLine(`\n${trace.outcome!.reason}`);
  if (endReason === 'token-limit') printLine('The answer was cut off. Raise --max-tokens.');
  if (endReason === 'context-full') printLine('The answer was cut off by the context window.');
  if (trace.outcome!.kind === 'offered') printLine(`\n${fullText(versions.at(-1)!).trim()}`);
}
