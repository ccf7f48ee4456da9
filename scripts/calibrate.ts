// Makes the shipped calibrations from what `npm run split` wrote: `npm run calibrate -- FOLDER`.
import { execFileSync } from 'node:child_process';
import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { gatherDrafts } from '../cli/calibrate.ts';
import { calibrate } from '../src/lab/experiments/calibration/calibrate.ts';
import type { Summary } from '../src/lab/experiments/summary.ts';
import { writeCalibration, type Calibration } from '../src/reflection/gate/calibration.ts';

/** The first is fitted from nothing, and is the prior of the rest. */
const MODELS = [
  { model: 'HuggingFaceTB/SmolLM2-360M-Instruct', precision: 'q8', problems: 200, facts: 300 },
  { model: 'HuggingFaceTB/SmolLM2-135M-Instruct', precision: 'f32', problems: 100, facts: 200 },
];
const FIXES_FOR_EACH_BREAK = 3;
const CLI = fileURLToPath(new URL('../bin/second-thought.js', import.meta.url));
const OUTPUT = new URL('../src/reflection/gate/shipped.json', import.meta.url);

const [folder, count = MODELS.length] = process.argv.slice(2);
if (!folder) {
  console.error('Give the folder that "npm run split" wrote.');
  process.exit(1);
}
const scratch = await mkdtemp(join(tmpdir(), 'second-thought-calibrate-'));

function run(flags: Record<string, string | number>): Summary {
  const given = Object.entries({ ...flags, reuse: join(folder, 'calls') });
  const words = given.flatMap(([name, value]) => [`--${name}`, String(value)]);
  const output = execFileSync(process.execPath, [CLI, 'run', ...words, '--json']);
  return JSON.parse(output.toString());
}

const calibrations: Calibration[] = [];
for (const { model, precision, problems, facts } of MODELS.slice(0, Number(count))) {
  const onProblems = { model, precision, file: join(folder, 'svamp-fit.jsonl'), limit: problems };
  const onFacts = { model, precision, file: join(folder, 'nq-fit.jsonl'), limit: facts };
  const runs = [onProblems, onFacts].map((flags, index) => {
    const out = join(scratch, `${calibrations.length}-${index}`);
    run({ ...flags, strategy: 'none', out });
    return out;
  });
  const { drafts, ...names } = await gatherDrafts(runs);
  const [prior = null] = calibrations;
  const fitted = calibrate(drafts, {
    ...names,
    source: `${problems} SVAMP problems and ${facts} NQ-open questions`,
    labels: true,
    prior,
    fresh: !prior,
  });

  const file = join(scratch, 'calibration.json');
  await writeFile(file, writeCalibration(fitted));
  const { arms } = run({ ...onProblems, strategy: 'auto', threshold: 1, calibration: file });
  const { fixes, breaks } = arms[1].byCause!.doubt;
  console.error(`${model}: second attempts gave ${fixes} fixes and ${breaks} breaks.`);
  const voteHelps = fixes! > 0 && fixes! >= FIXES_FOR_EACH_BREAK * breaks!;
  calibrations.push({ ...fitted, voteHelps });
}
await writeFile(OUTPUT, JSON.stringify(calibrations));
await rm(scratch, { recursive: true });
