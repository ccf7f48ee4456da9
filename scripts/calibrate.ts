// Makes the shipped calibrations: `npm run calibrate -- FOLDER [MODEL...]`. See docs/results.md.
import { execFileSync } from 'node:child_process';
import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { alwaysThinking, openModel, type Marked, type Run } from '../bench/reflection/replies.ts';
import { SUITES, type Question, type SuiteName } from '../bench/reflection/suites.ts';
import { gatherDrafts } from '../cli/calibrate.ts';
import type { ModelInfo, Precision } from '../src/engine/model.ts';
import { calibrate, type Draft } from '../src/lab/experiments/calibration/calibrate.ts';
import type { Summary } from '../src/lab/experiments/summary.ts';
import { SHIPPED, writeCalibration, type Calibration } from '../src/reflection/gate/calibration.ts';
import { extractFeatures } from '../src/reflection/gate/score.ts';
import { EVIDENCE_KINDS } from '../src/reflection/trace.ts';

interface Subject {
  model: string;
  precision: Precision;
  /** A small model gets next to nothing right in the suites, so it is fitted on easier items. */
  easy?: { problems: number; facts: number };
}

/** The first is fitted from nothing, and is the prior of the other small one. */
const MODELS: Subject[] = [
  {
    model: 'HuggingFaceTB/SmolLM2-360M-Instruct',
    precision: 'q8',
    easy: { problems: 200, facts: 300 },
  },
  {
    model: 'HuggingFaceTB/SmolLM2-135M-Instruct',
    precision: 'f32',
    easy: { problems: 100, facts: 200 },
  },
  { model: 'HuggingFaceTB/SmolLM2-1.7B-Instruct', precision: 'q4' },
  { model: 'HuggingFaceTB/SmolLM3-3B', precision: 'q4' },
];
const FIXES_FOR_EACH_BREAK = 3;
const MIN_FIXES = 3;
const MIN_ANSWERS_FOR_EVIDENCE = 10;
const CLI = fileURLToPath(new URL('../bin/second-thought.js', import.meta.url));
const OUTPUT = new URL('../src/reflection/gate/shipped.json', import.meta.url);

const [folder, ...chosen] = process.argv.slice(2);
if (!folder) {
  console.error('Give the folder that "npm run split" wrote.');
  process.exit(1);
}
const calls = join(folder, 'calls');
const scratch = await mkdtemp(join(tmpdir(), 'second-thought-calibrate-'));
const calibrations = [...SHIPPED];

function experiment(flags: Record<string, string | number>): Summary {
  const given = Object.entries({ ...flags, reuse: calls });
  const words = given.flatMap(([name, value]) => [`--${name}`, String(value)]);
  const output = execFileSync(process.execPath, [CLI, 'run', ...words, '--json']);
  return JSON.parse(output.toString());
}

async function fitSmall(
  { model, precision, easy }: Subject,
  prior: Calibration | null,
): Promise<Calibration> {
  const { problems, facts } = easy!;
  const onProblems = { model, precision, file: join(folder, 'svamp-fit.jsonl'), limit: problems };
  const onFacts = { model, precision, file: join(folder, 'nq-fit.jsonl'), limit: facts };
  const runs = [onProblems, onFacts].map((flags, index) => {
    const out = join(scratch, `${precision}-${index}`);
    experiment({ ...flags, strategy: 'none', out });
    return out;
  });
  const { drafts, ...names } = await gatherDrafts(runs);
  const source = `${problems} SVAMP problems and ${facts} NQ-open questions`;
  const fitted = calibrate(drafts, { ...names, source, labels: true, prior, fresh: !prior });

  const file = join(scratch, 'calibration.json');
  await writeFile(file, writeCalibration(fitted));
  const { arms } = experiment({ ...onProblems, strategy: 'auto', threshold: 1, calibration: file });
  const { fixes, breaks } = arms[1].byCause!.doubt;
  return { ...fitted, voteHelps: helps(`${model}: second attempts`, fixes!, breaks!) };
}

async function fitCapable(
  run: Run,
  { id, precision, weightsChecksum, thinking }: ModelInfo,
): Promise<Calibration> {
  // Arguments and long problems take most of the time, and matter most to a model that can think.
  const problems = (await fitItems('gsm8k')).slice(0, thinking ? undefined : 24);
  const sums = [...(await fitItems('everyday')), ...problems];
  const puzzles = thinking ? await fitItems('bbh') : [];
  const plain = await run([...sums, ...puzzles, ...(await fitItems('nq', 'facts'))], {
    strategy: 'none',
  });
  const drafts = plain.map(({ question, trace, isRight }): Draft => ({
    reading: extractFeatures(trace.stages[0].tokens, question.messages.at(-1)!.content),
    faulty: trace.gate!.cause === 'check',
    wrong: !isRight,
  }));
  const source = `${plain.length} everyday calculations, problems and questions of fact`;
  const names = { model: id, precision, weightsChecksum, source };
  const fitted = calibrate(drafts, { ...names, labels: true, prior: null, fresh: true });

  // No doubt reaches this threshold, so that only programs and checks run, and one sample decides no vote.
  const checked = await run(sums, { think: 'off', threshold: 99, samples: 1 }, fitted);
  const thought = thinking ? await run(puzzles.slice(0, 24), { strategy: alwaysThinking }) : [];
  const shares = EVIDENCE_KINDS.flatMap((kind) => {
    const own =
      kind === 'thought'
        ? thought
        : checked.filter(({ trace }) => trace.confidence!.evidence === kind);
    console.error(`${id}: ${countRight(own)} of ${own.length} ${kind} answers were right.`);
    // Laplace's rule, less a standard error, because new kinds of request go worse than these.
    const rate = (countRight(own) + 1) / (own.length + 2);
    const share = Number((rate - Math.sqrt((rate * (1 - rate)) / (own.length + 2))).toFixed(3));
    return own.length < MIN_ANSWERS_FOR_EVIDENCE ? [] : [[kind, share]];
  });
  return { ...fitted, evidence: Object.fromEntries(shares) };
}

/** Self-review is Auto's remedy for facts, so it is measured on hard ones and easy ones. */
async function reviewHelps(run: Run, model: string): Promise<boolean> {
  const questions = [
    ...(await fitItems('nq')).slice(0, 40),
    ...(await fitItems('facts')).slice(0, 20),
  ];
  const plain = await run(questions, { strategy: 'none' });
  const reviewed = await run(questions, { strategy: 'critique' });
  const changed = reviewed.filter(({ isRight }, at) => isRight !== plain[at].isRight);
  return helps(`${model}: self-review`, countRight(changed), changed.length - countRight(changed));
}

function helps(remedy: string, fixes: number, breaks: number): boolean {
  console.error(`${remedy} gave ${fixes} fixes and ${breaks} breaks.`);
  return fixes >= Math.max(MIN_FIXES, FIXES_FOR_EACH_BREAK * breaks);
}

async function fitItems(...names: SuiteName[]): Promise<Question[]> {
  return (await Promise.all(names.map((name) => SUITES[name]('fit')))).flat();
}

function countRight(replies: Marked[]): number {
  return replies.filter(({ isRight }) => isRight).length;
}

for (const [at, subject] of MODELS.entries()) {
  if (chosen.length > 0 && !chosen.includes(subject.model)) continue;
  const small = subject.easy && (await fitSmall(subject, at > 0 ? calibrations[0] : null));
  const { model, run } = await openModel(subject.model, subject.precision, calls);
  const fitted = small ?? (await fitCapable(run, model.info));
  const calibration = { ...fitted, reviewHelps: await reviewHelps(run, subject.model) };
  await model.dispose();
  const others = calibrations.filter((each) => each.model !== subject.model);
  const place = (each: Calibration): number => MODELS.findIndex((one) => one.model === each.model);
  calibrations.splice(0, Infinity, ...[...others, calibration].sort((a, b) => place(a) - place(b)));
  await writeFile(OUTPUT, JSON.stringify(calibrations));
}
await rm(scratch, { recursive: true });
