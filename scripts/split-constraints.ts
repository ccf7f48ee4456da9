// Parts the task `constraints` by topic, for the round trip in docs/tuning.md.
import { mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { constraintsTask } from '../src/lab/tasks/constraints.ts';

const HELD_OUT = /\b(museums|camping|computers|mountains|breakfast|bridges|photography|forests)\b/;
const SIZES = { train: 360, test: 120 };

const [folder] = process.argv.slice(2);
if (!folder) {
  console.error('Give a folder to write to: see docs/tuning.md.');
  process.exit(1);
}

const { items } = constraintsTask.items({ level: 1, seed: 1, count: 1200 });
await mkdir(folder, { recursive: true });
for (const [name, size] of Object.entries(SIZES)) {
  const lines = items
    .filter(({ input }) => HELD_OUT.test(input) === (name === 'test'))
    .slice(0, size)
    .map(({ id, input, target }) => `${JSON.stringify({ id, input, target })}\n`);
  await writeFile(join(folder, `${name}.jsonl`), lines.join(''));
}
