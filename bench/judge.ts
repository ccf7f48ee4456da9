// How often a judge keeps its pick in both orders, and picks the side that is known to be better.
// Usage: npm run bench:judge -- --model MODEL [--pairs N] [--seed N] [--reuse DIR]
import { Command } from 'commander';
import { mean } from 'simple-statistics';
import { reuseOption } from '../cli/model-loader.ts';
import { integerIn, seedOption } from '../cli/options.ts';
import { withDiskCache } from '../cli/reuse.ts';
import { messageOf } from '../src/engine/fault.ts';
import { loadModel } from '../src/engine/load-model.ts';
import type { LanguageModel } from '../src/engine/model.ts';
import { createRandom } from '../src/engine/random.ts';
import { percent } from '../src/lab/runs/labels.ts';
import {
  agreementWith,
  compare,
  firstPositionRate,
  selfAgreement,
  SIDES,
  type Agreement,
  type Comparison,
  type Side,
} from '../src/lab/insights/judge.ts';
import { findGenerator } from '../src/lab/probes/generators/index.ts';
import { wilsonInterval } from '../src/lab/statistics.ts';
import { findTask } from '../src/lab/tasks/index.ts';

interface Options {
  model: string;
  pairs: number;
  seed: number;
  reuse?: string;
}

interface Pair {
  question: string;
  right: string;
  wrong: string;
}

type Row = Comparison & { traceId: string; better: Side };

const program: Command = new Command('bench:judge')
  .requiredOption('--model <model>', 'the judge')
  .option('--pairs <n>', 'how many pairs of each kind', integerIn(2, 200), 30)
  .addOption(seedOption())
  .addOption(reuseOption());
await measure(program.parse().opts<Options>()).catch((error) => program.error(messageOf(error)));

async function measure({ model, pairs, seed, reuse }: Options): Promise<void> {
  const loaded = await loadModel(model);
  const judge = reuse ? withDiskCache(loaded, reuse) : loaded;
  console.log(`${model} at ${judge.info.precision}`);
  report('facts', await judgeAll(judge, facts(pairs, seed)));
  report('word problems', await judgeAll(judge, wordProblems(pairs, seed)));
}

/** The answer to a question, against the answer to the next one. */
function facts(count: number, seed: number): Pair[] {
  const { items } = findTask('facts').items({ level: null, seed, count });
  const answers = items.map(({ target }) => `The answer is ${[target].flat()[0]}.`);
  return items.map(({ input }, at) => ({
    question: input,
    right: answers[at],
    wrong: answers[(at + 1) % items.length],
  }));
}

/** A right solution, against the same one with one planted mistake. */
function wordProblems(count: number, seed: number): Pair[] {
  const random = createRandom(seed);
  return findGenerator('word-problems')
    .problems({ level: 1, seed, count })
    .map(({ input, clean, wrongChains }) => ({
      question: input,
      right: clean!,
      wrong: random.pick(wrongChains).text,
    }));
}

async function judgeAll(judge: LanguageModel, pairs: Pair[]): Promise<Row[]> {
  const rows: Row[] = [];
  const waiting = pairs.entries();
  const lane = async (): Promise<void> => {
    for (const [at, { question, right, wrong }] of waiting) {
      const better = SIDES[at % 2];
      const [draft, revision] = better === 'draft' ? [right, wrong] : [wrong, right];
      const messages = [{ role: 'user' as const, content: question }];
      const comparison = await compare(judge, { messages, draft, revision });
      rows.push({ ...comparison, traceId: String(at), better });
    }
  };
  await Promise.all(Array.from({ length: judge.info.batchSize }, lane));
  return rows;
}

function report(kind: string, rows: Row[]): void {
  const range = ({ low, high }: Pick<Agreement, 'low' | 'high'>): string =>
    `${percent(low)} to ${percent(high)}`;
  const line = (figure: Agreement): string =>
    `${figure.agreed.length} of ${figure.compared.length} (${range(figure)}), chance ${percent(figure.chance)}: ${figure.standing}`;
  const leansRight = rows.filter(
    ({ readings, better }) =>
      mean(readings.map(({ revisionChance }) => revisionChance)) > 0.5 === (better === 'revision'),
  ).length;
  console.log(`  ${kind}
    same pick in both orders: ${line(selfAgreement(rows))}
    those verdicts are right: ${line(agreementWith(rows, ({ better }) => better))}
    picks the first answer: ${percent(firstPositionRate(rows))}
    mean odds lean the right way: ${leansRight} of ${rows.length} (${range(wilsonInterval(leansRight, rows.length))})`);
}
