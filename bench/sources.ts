// Sources off, on, and on with the check and its revision, on a real model. See docs/results.md.
// Usage: npm run bench:sources -- xquad.en.json --out FILE [--half fit] [--limit N] [--retrieval]
import { appendFile, readFile } from 'node:fs/promises';
import { Option, program } from 'commander';
import { integerIn } from '../cli/options.ts';
import { loadNativeEmbedder } from '../src/engine/hosts/node/embedder.ts';
import { loadModel } from '../src/engine/load-model.ts';
import type { Embedder, LanguageModel, Message } from '../src/engine/model.ts';
import { createAssistant } from '../src/reflection/assistant.ts';
import { isUnsupported } from '../src/reflection/checks/unsupported.ts';
import { rankPassages, type Indexed } from '../src/reflection/retrieval/rank.ts';
import { retrieve } from '../src/reflection/retrieval/search.ts';
import { fullText, versionsOf, type Trace } from '../src/reflection/trace.ts';
import { HALVES, holdsAnswer, isFrom, loadHalf, type Question } from './sources-items.ts';
import { printReport, share, type Answer, type Row } from './sources-report.ts';

const MAX_TOKENS = 48;
const AT_ONCE = 8;
const TOP = 3;

const options = program
  .argument('<questions>', 'articles and questions in the layout of SQuAD')
  .requiredOption('--out <file>', 'answers are added to it, and those in it are not asked again')
  .addOption(new Option('--half <name>').choices(HALVES).default('report'))
  .option('--model <id>', 'a hub id or a folder', 'HuggingFaceTB/SmolLM2-360M-Instruct')
  .option('--limit <n>', 'how many questions', integerIn(0, 1e6), 120)
  .option('--retrieval', 'also compare the ways of searching, on every question of the half')
  .parse()
  .opts<{ out: string; half: 'fit' | 'report'; model: string; limit: number; retrieval?: true }>();

const saved = await readFile(options.out, 'utf8').catch(() => '');
const rows = saved.split('\n').flatMap((line) => (line ? (JSON.parse(line) as Row) : []));

if (options.retrieval || rows.length < options.limit) {
  const embedder = await loadNativeEmbedder();
  const { index, questions } = await loadHalf(program.args[0], options.half, embedder);
  if (options.retrieval) await compareSearches(index, questions, embedder);
  const left = questions.slice(rows.length, options.limit);
  const model = left.length > 0 && (await loadModel(options.model));
  // Several are under way, to share the engine's passes, and they are saved in order.
  const running: Promise<Row>[] = [];
  while (model && left.length + running.length > 0) {
    const next = left.splice(0, AT_ONCE - running.length);
    running.push(...next.map((question) => measure(question, index, model, embedder)));
    rows.push(await running.shift()!);
    await appendFile(options.out, `${JSON.stringify(rows.at(-1))}\n`);
  }
}
if (options.limit > 0) await printReport(rows.slice(0, options.limit));

async function measure(
  question: Question,
  all: Indexed[],
  generator: LanguageModel,
  embedder: Embedder,
): Promise<Row> {
  const index = all.filter(({ passage }) => question.answerable || !isFrom(question, passage));
  const messages: Message[] = [{ role: 'user', content: question.question }];
  const settings = { maxTokens: MAX_TOKENS };
  const sources = await retrieve({ index, messages, model: generator, embedder, ...settings });
  const [off, on] = await Promise.all([
    createAssistant({ model: generator }).reply(messages, { strategy: 'none', ...settings }).trace,
    createAssistant({ model: generator, sources: () => sources }).reply(messages, settings).trace,
  ]);
  return {
    ...question,
    passages: sources?.passages ?? [],
    off: answerIn(off, off.answerId!, off.stages),
    on: answerIn(on, on.stages[0].id, on.stages.slice(0, 1)),
    checked: answerIn(on, on.answerId!, on.stages),
    revisions: versionsOf(on).slice(1).map(fullText),
    unfounded: on.sources?.unfounded ?? false,
    doubt: on.gate!.score,
  };
}

function answerIn(trace: Trace, id: string, paidFor: Trace['stages']): Answer {
  const own = ({ stageId }: { stageId: string }): boolean => stageId === id;
  return {
    text: fullText(trace.stages.find((stage) => stage.id === id)!),
    flagged: trace.findings.filter(own).some(isUnsupported),
    cited: trace.sources?.citations?.filter(own).map(({ passage }) => passage) ?? [],
    tokens: paidFor.reduce((sum, stage) => sum + stage.promptTokens + stage.tokens.length, 0),
  };
}

async function compareSearches(
  index: Indexed[],
  questions: Question[],
  embedder: Embedder,
): Promise<void> {
  console.log(`The answer's passage is in the best ${TOP} of ${index.length}:`);
  const ways = { words: 0, meaning: 1, both: undefined };
  for (const [name, meaningWeight] of Object.entries(ways)) {
    const search = meaningWeight === 0 ? {} : { embedder, meaningWeight };
    const hits: boolean[] = [];
    for (const question of questions) {
      const ranked = await rankPassages(index, question, search);
      hits.push(ranked.slice(0, TOP).some(({ passage }) => holdsAnswer(question, passage)));
    }
    console.log(`  by ${name}: ${share(hits, Boolean)}`);
  }
}
