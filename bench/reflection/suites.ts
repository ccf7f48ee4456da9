// The items on which reflection is fitted and measured. The two parts of a suite share no item.
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { FIXED_DAY, type Message } from '../../src/engine/model.ts';
import { createRandom } from '../../src/engine/random.ts';
import { findTask } from '../../src/lab/tasks/index.ts';
import { findScorer } from '../../src/lab/tasks/scorers/index.ts';
import type { Item, ScorerId, ScoringTools } from '../../src/lab/tasks/task.ts';
import { runPython } from '../../src/reflection/checks/check-answer.ts';
import type { Shelf } from '../../src/reflection/retrieval/shelf.ts';
import { fencedBlocks } from '../../src/reflection/text/markup.ts';

export type Part = 'fit' | 'test';

export interface Question {
  id: string;
  pattern?: string;
  messages: Message[];
  maxTokens: number;
  shelf?: Shelf;
  isRight(answer: string): Promise<boolean>;
}

const SEED = 1;
/** The prompts and rules of Auto were chosen on these 12 patterns, and are reported on the other 30. */
const FIT_PATTERNS =
  'long-sum as-percent pounds letters sort-numbers weekday weeks-ahead arrival discounts basket other-rate german-discount'.split(
    ' ',
  );
/** Parts of BBH that are multiple choice, and that no short program settles. */
const BBH_PARTS = [
  'logical_deduction_three_objects',
  'logical_deduction_five_objects',
  'disambiguation_qa',
  'tracking_shuffled_objects_three_objects',
];

export const SUITES = {
  async everyday(part) {
    const { items } = findTask('everyday').items({ level: null, seed: SEED, count: 168 });
    const own = items.filter(({ pattern }) => FIT_PATTERNS.includes(pattern!) === (part === 'fit'));
    return scoredBy('everyday', own);
  },
  async gsm8k(part) {
    const rows = await shuffledLines<{ question: string; answer: string }>('gsm8k/test.jsonl');
    const own = part === 'fit' ? rows.slice(0, 80) : rows.slice(300, 340);
    return scoredBy(
      'number',
      own.map(({ question, answer }) => ({ input: question, target: answer.split('#### ')[1] })),
    );
  },
  async bbh(part) {
    const [from, count] = part === 'fit' ? [0, 16] : [100, 15];
    const parts = await Promise.all(
      BBH_PARTS.map(async (name) => {
        const { examples } = JSON.parse(await readData(`bbh/${name}.json`)) as { examples: Item[] };
        return createRandom(SEED)
          .shuffled(examples)
          .slice(from, from + count);
      }),
    );
    return scoredBy(
      'mixed',
      parts[0].flatMap((_, at) => parts.map((items) => items[at])),
    );
  },
  async nq(part) {
    const rows = await shuffledLines<{ question: string; answer: string[] }>(
      'nq-open/NQ-open.dev.jsonl',
    );
    const own = part === 'fit' ? rows.slice(500, 620) : rows.slice(0, 130);
    return scoredBy(
      'aliases',
      own.map(({ question, answer }) => ({ input: question, target: answer })),
    );
  },
  /** NQ-open is so hard that a gate fitted on it alone would doubt the capital of France. */
  async facts(part) {
    const { items } = findTask('facts').items({ level: null, seed: SEED, count: 120 });
    return scoredBy('aliases', part === 'fit' ? items.slice(0, 60) : items.slice(60));
  },
  async humaneval(part) {
    const rows = await shuffledLines<Record<string, string>>('humaneval/HumanEval.jsonl');
    return (part === 'fit' ? [] : rows.slice(60, 100)).map(codingQuestion);
  },
} satisfies Record<string, (part: Part) => Promise<Question[]>>;

export type SuiteName = keyof typeof SUITES;

export function scoredBy(id: ScorerId, items: Omit<Item, 'id'>[]): Question[] {
  const scorer = findScorer(id);
  return items.map((given, at) => {
    const item = { ...given, id: String(at) };
    return {
      id: item.id,
      pattern: item.pattern,
      messages: scorer.prompt(item, []),
      maxTokens: scorer.maxTokens,
      // None of these scorers runs SQL.
      isRight: async (answer) => (await scorer.score(answer, item, {} as ScoringTools)).correct!,
    };
  });
}

/** The model sees the examples in the docstring, and is marked by the hidden tests. */
function codingQuestion({
  task_id: id,
  prompt,
  test,
  entry_point: name,
}: Record<string, string>): Question {
  const content = `Complete this Python function.\n\n\`\`\`python\n${prompt.trim()}\n\`\`\``;
  return {
    id,
    messages: [{ role: 'user', content }],
    maxTokens: 768,
    async isRight(answer) {
      const block = fencedBlocks(answer).findLast(({ code }) => code.includes(`def ${name}(`));
      if (!block) return false;
      // A demonstration after the function is no part of it.
      const definitions = block.code.split(/^(?=print\(|assert |if __name__)/m)[0];
      const code = `${prompt}\n${definitions}\n${test}\ncheck(${name})`;
      return (await runPython({ code, now: FIXED_DAY })).status === 'printed';
    },
  };
}

export function readData(path: string): Promise<string> {
  return readFile(dataPath(path), 'utf8');
}

export function dataPath(path: string): string {
  const folder = process.env.SECOND_THOUGHT_DATA;
  if (!folder) throw new Error('Set SECOND_THOUGHT_DATA: see docs/results.md.');
  return join(folder, path);
}

async function shuffledLines<Row>(path: string): Promise<Row[]> {
  const lines = (await readData(path)).trim().split('\n');
  return createRandom(SEED).shuffled(lines.map((line): Row => JSON.parse(line)));
}
