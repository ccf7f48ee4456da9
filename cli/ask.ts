import { Option, type Command } from 'commander';
import { badInput, Fault } from '../src/engine/fault.ts';
import { nameModel } from '../src/engine/hosts/node/host.ts';
import type { LanguageModel, Precision, Sampling } from '../src/engine/model.ts';
import { createAssistant } from '../src/reflection/assistant.ts';
import type { SourceDocument } from '../src/reflection/retrieval/documents/document.ts';
import { searchOf, type SourceSearch } from '../src/reflection/retrieval/lookup.ts';
import { creditOf, placeOf, UNFOUNDED } from '../src/reflection/retrieval/passage.ts';
import {
  BUDGET_KINDS,
  DEFAULT_SETTINGS,
  DEFAULT_THINK,
  isThinkingOn,
  SAMPLING_KEYS,
  THINK_MODES,
  type ReflectionSettings,
  type ThinkMode,
} from '../src/reflection/settings.ts';
import {
  activityOf,
  describeConfidence,
  guessIn,
  openingStageOf,
} from '../src/reflection/stages.ts';
import { findStrategy, STRATEGIES } from '../src/reflection/strategies/index.ts';
import { explainThinking } from '../src/reflection/strategies/wait.ts';
import {
  answerOf,
  cautionBefore,
  fullText,
  offeredIn,
  type Trace,
} from '../src/reflection/trace.ts';
import { embedderOrNull, readMessages, readSources } from './ask-input.ts';
import { checkCalibration, loadCalibration } from './files.ts';
import { houseRulesOption, readHouseRules } from './house-rules.ts';
import { loadNamedModel } from './model-loader.ts';
import {
  gpuOption,
  integerIn,
  numberIn,
  parseBudget,
  parseMaxTokens,
  parseRounds,
  parseSamples,
  parseThinking,
  parseThreshold,
  precisionOption,
  seedOption,
} from './options.ts';
import { readReferences, referenceOption } from './references.ts';
import { clearStatus, stripControls, printJson, printLine, showStatus } from './terminal.ts';

interface AskOptions extends Omit<ReflectionSettings, 'threshold' | 'signal'>, Partial<Sampling> {
  think: ThinkMode;
  thinkTokens: number;
  threshold?: number;
  calibration?: string;
  rules?: string;
  model: string;
  critic?: string;
  strategy: string;
  precision?: Precision;
  gpu?: boolean;
  conversation?: string;
  system?: string;
  source?: string[];
  reference?: string[];
  seed: number;
  json?: boolean;
}

export function addAskCommand(program: Command): void {
  const { maxTokens, rounds, budget, budgetOf, samples, leastThinking, mostThinking } =
    DEFAULT_SETTINGS;
  const strategies = STRATEGIES.map(({ id }) => id).join(', ');
  program
    .command('ask')
    .argument('[text...]', 'the question in quotes; "-" stands for standard input')
    .requiredOption('--model <model>', "a hub id, a folder, a GGUF file or a server's address")
    .option('--critic <model>', 'the model that reviews; the same one unless given')
    .option('--strategy <name>', strategies, 'auto')
    .addOption(precisionOption())
    .addOption(gpuOption())
    .option('--conversation <file>', 'earlier messages in JSON, or "-" for standard input')
    .option('--system <text>', 'a system prompt')
    .option(
      '--source <file>',
      'a text, PDF, Word, Excel or HTML file to answer from; repeatable',
      (path, paths: string[] = []) => [...paths, path],
    )
    .addOption(referenceOption())
    .option('--max-tokens <n>', 'the most tokens in one answer', parseMaxTokens, maxTokens)
    .addOption(
      new Option('--think <mode>', "the model's own thinking; auto thinks only when in doubt")
        .choices(THINK_MODES)
        .default(DEFAULT_THINK.mode),
    )
    .option(
      '--think-tokens <n>',
      'the most tokens that --think allows',
      parseMaxTokens,
      DEFAULT_THINK.maxTokens,
    )
    .option('--rounds <n>', 'the most rounds of reflection', parseRounds, rounds)
    .option('--budget <share>', 'how much to reflect, such as 0.1 or 10%', parseBudget, budget)
    .addOption(
      new Option('--budget-of <kind>', 'the share of replies, or extra time')
        .choices(BUDGET_KINDS)
        .default(budgetOf),
    )
    .addOption(
      new Option('--threshold <bits>', 'reflect above this doubt, in place of a budget')
        .argParser(parseThreshold)
        .conflicts(['budget', 'budgetOf']),
    )
    .option('--calibration <file>', "the gate's calibration for this model")
    .addOption(houseRulesOption())
    .option('--samples <n>', 'the most fresh attempts in a vote', parseSamples, samples)
    .option('--least-thinking <n>', 'the tokens that wait insists on', parseThinking, leastThinking)
    .option('--most-thinking <n>', 'the tokens that wait allows', parseThinking, mostThinking)
    .addOption(
      new Option('--feedback <kind>', 'what the strategy rounds hears between answers')
        .choices(['none', 'judge'])
        .default('none'),
    )
    .option(
      '--temperature <t>',
      '0 is greedy, the default unless the model thinks',
      numberIn(0, 10),
    )
    .option('--top-k <n>', 'sample among the n likeliest; 0 is off', integerIn(0, 1e6))
    .option('--top-p <p>', 'sample within this much probability; 1 is off', numberIn(0, 1))
    .option('--min-p <p>', 'drop tokens below this share of the best; 0 is off', numberIn(0, 1))
    .option('--repetition-penalty <r>', 'discourage recent tokens; 1 is off', numberIn(1, 2))
    .addOption(seedOption())
    .option('--json', 'print the answer with its whole trace')
    .action(ask);
}

async function ask(words: string[], options: AskOptions): Promise<void> {
  const { precision, think, thinkTokens, seed } = options;
  const { id: strategy } = findStrategy(options.strategy);
  const settings = settingsOf(options);
  const messages = await readMessages(words, options);
  const rules = await readHouseRules(options.rules);
  const documents = await readSources(options.source ?? []);
  const { shelf } = await readReferences(options.reference);
  if (shelf && strategy !== 'auto')
    printLine('Only the strategy auto looks things up, so --reference changes nothing.');
  const calibration = options.calibration ? await loadCalibration(options.calibration) : null;
  if (calibration)
    checkCalibration(calibration, [{ ...(await nameModel(options.model)), precision }]);

  const load = (name: string): Promise<LanguageModel> => loadNamedModel(name, options);
  const model = await load(options.model);
  if (calibration) checkCalibration(calibration, [model.info]);
  const hasCritic = options.critic !== undefined && options.critic !== options.model;
  const critic = hasCritic ? await load(options.critic!) : undefined;
  const sources = documents.length > 0 ? searchOnce(documents) : [];

  const stop = new AbortController();
  process.once('SIGINT', () => stop.abort());
  const assistant = createAssistant({ model, critic, rules, sources, shelf, calibration });
  const trace = await assistant.reply(messages, {
    ...{ strategy, ...settings, think, thinkTokens, seed },
    sampling: Object.fromEntries(SAMPLING_KEYS.map((key) => [key, options[key]])),
    signal: stop.signal,
    onEvent({ type, stage, trace }) {
      if (stage.stage === 'notes' && type === 'stage-began') printLine(`${activityOf(trace)}.`);
      if (process.stderr.isTTY) showStatus(`${stage.stage}:`, `${stage.tokens.length} tokens`);
    },
  }).trace;
  clearStatus();

  const answer = cautionBefore(trace) + answerOf(trace);
  if (trace.fault && !answer) throw new Fault(trace.fault.code, trace.fault.message);
  const guess = guessIn(trace);
  if (options.json) printJson({ answer, ...(guess && { guess: fullText(guess) }), ...trace });
  else printPlain(answer, trace);
  if (trace.fault) throw new Fault(trace.fault.code, trace.fault.message);
  if (stop.signal.aborted) process.exitCode = 130;
}

function settingsOf(options: AskOptions): Omit<ReflectionSettings, 'signal'> {
  const { maxTokens, rounds, threshold = null, budget, budgetOf, samples, feedback } = options;
  const { leastThinking, mostThinking } = options;
  if (budgetOf === 'replies' && budget > 1) {
    throw badInput('A share of replies cannot be above 100%. Write it as 0.1 or 10%.');
  }
  if (leastThinking > mostThinking) {
    throw badInput(
      `--least-thinking (${leastThinking}) is above --most-thinking (${mostThinking}). Change one of them.`,
    );
  }
  const gate = { threshold, budget, budgetOf };
  return { maxTokens, rounds, ...gate, samples, leastThinking, mostThinking, feedback };
}

/** The search model is freed before the reply begins. */
function searchOnce(documents: SourceDocument[]): SourceSearch {
  return async (request) => {
    const embedder = await embedderOrNull();
    const found = await searchOf(documents, async () => embedder)(request);
    await embedder?.release();
    if (!found) printLine('The question does not seem to be about the sources, so none was used.');
    return found;
  };
}

function printPlain(text: string, trace: Trace): void {
  process.stdout.write(`${stripControls(text.trim())}\n`);
  if (trace.fault) return;
  const { reason } = trace.outcome!;
  const first = openingStageOf(trace)!;
  const thinking =
    isThinkingOn(trace.think) && first.stage === 'think' ? `${explainThinking([first], 0)} ` : '';
  printLine(`\n${thinking}${reason}`);
  for (const { stageId, message } of trace.findings) {
    if (stageId === trace.answerId && !reason.includes(message))
      printLine(`A fault remains: ${message}`);
  }
  printConfidence(trace);
  printCitations(trace);
  // A reply that is stopped while it thinks has no answer.
  const answer = trace.stages.find(({ id }) => id === trace.answerId);
  if (answer?.endReason === 'token-limit') printLine('Raise --max-tokens for a whole answer.');
  const guess = guessIn(trace);
  if (guess) printLine(`Its guess, which is probably wrong: ${fullText(guess).trim()}`);
  const offered = offeredIn(trace);
  if (offered) printLine(`\n${fullText(offered).trim()}`);
}

function printConfidence(trace: Trace): void {
  const { confidence, stages } = trace;
  if (confidence?.caution && !cautionBefore(trace)) printLine(confidence.caution);
  if (!confidence?.level) return;
  const advice = confidence.isUnchecked ? ['To check it, use --strategy auto --threshold 0.'] : [];
  printLine([...describeConfidence(confidence), ...advice].join(' '));
  for (const { start, end } of confidence.doubtful) {
    printLine(`In doubt: ${answerOf(trace).slice(start, end)}`);
  }
  const output = stages.findLast(({ stage }) => stage === 'output');
  if (output && confidence.evidence !== undefined) printLine(`The program:\n${output.input}`);
}

function printCitations({ sources, answerId }: Trace): void {
  const own = sources?.citations?.filter(({ stageId }) => stageId === answerId) ?? [];
  const lines = own.map(({ passage: at, quote }) => {
    const passage = sources!.passages[at];
    return `${creditOf(passage)}, ${placeOf(passage)}: "${passage.text.slice(quote.start, quote.end)}"`;
  });
  for (const line of new Set(lines)) printLine(`Source: ${line}`);
  if (sources?.unfounded) printLine(UNFOUNDED);
}
