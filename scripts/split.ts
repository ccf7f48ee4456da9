// Parts SVAMP and NQ-open into items to fit on and items to report on: `npm run split -- FOLDER`.
import { mkdir, readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { createRandom } from '../src/engine/random.ts';

// The first problems were read while the gate was designed, so they can only be fitted on.
const SVAMP_SEEN = 64;
// Its equation and its answer disagree.
const SVAMP_BROKEN = 'chal-680';
const SEED = 1;

const [folder] = process.argv.slice(2);
const data = process.env.SECOND_THOUGHT_DATA;
if (!folder || !data) {
  console.error('Give a folder to write to, and set SECOND_THOUGHT_DATA: see docs/results.md.');
  process.exit(1);
}

const problems: Record<string, string>[] = JSON.parse(
  await readFile(join(data, 'svamp/SVAMP.json'), 'utf8'),
);
const svamp = problems
  .filter(({ ID }) => ID !== SVAMP_BROKEN)
  .map(({ Body, Question, Answer }) => ({
    question: `${Body.trim()} ${Question.trim()}`,
    answer: String(Answer),
  }));
const unseen = createRandom(SEED).shuffled(svamp.slice(SVAMP_SEEN));
const lines = (await readFile(join(data, 'nq-open/NQ-open.dev.jsonl'), 'utf8')).trim().split('\n');
const facts = createRandom(SEED).shuffled(lines.map((line): unknown => JSON.parse(line)));

const parts = {
  'svamp-test': unseen.slice(0, 500),
  'svamp-fit': [...svamp.slice(0, SVAMP_SEEN), ...unseen.slice(500)].slice(0, 200),
  'nq-test': facts.slice(0, 300),
  'nq-fit': facts.slice(500, 800),
};
await mkdir(folder, { recursive: true });
for (const [name, items] of Object.entries(parts)) {
  const text = items.map((item) => `${JSON.stringify(item)}\n`).join('');
  await writeFile(join(folder, `${name}.jsonl`), text);
}
