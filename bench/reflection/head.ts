// Tries a confidence head on hidden states against the gate, each time on a task it was not fitted on.
// Usage: npm run bench:head -- CALLS_FOLDER MODEL LAYER
import { createHash } from 'node:crypto';
import { appendFileSync, existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { mean, standardDeviation } from 'simple-statistics';
import type { Generation, LanguageModel } from '../../src/engine/model.ts';
import { estimateText } from '../../src/lab/experiments/calibration/assess.ts';
import { aurocGain, estimateAuroc } from '../../src/lab/experiments/calibration/curves.ts';
import { wrapModel } from '../../src/lab/runs/model-wrappers.ts';
import { openModel } from './replies.ts';
import { SUITES, type Part } from './suites.ts';

interface Draft {
  state: number[];
  doubt: number;
  wrong: boolean;
}

const TASKS = ['nq', 'bbh', 'everyday'] as const;

const [folder, id, layer] = process.argv.slice(2);
// A call that comes from disk has no states, so run this in a new folder, before the other benchmarks.
const file = join(folder, `states-${layer}.jsonl`);
const lines = existsSync(file) ? readFileSync(file, 'utf8').trim().split('\n') : [];
const states = new Map<string, number[]>(lines.map((line) => JSON.parse(line)));

const keyOf = ({ text, tokens }: Pick<Generation, 'text' | 'tokens'>): string =>
  createHash('sha1')
    .update(text + tokens.at(-1)!.logprob)
    .digest('hex');
const meanOf = (rows: ArrayLike<number>[]): number[] =>
  Array.from(rows[0], (_, at) => mean(rows.map((row) => row[at])));

function unit(vector: number[]): number[] {
  const length = Math.hypot(...vector);
  return vector.map((value) => value / length);
}

/** Keeps [2 × hidden] numbers for a draft: the state at the end of the prompt, and the draft's mean. */
function withTap(model: LanguageModel): LanguageModel {
  return wrapModel(model, {
    async generate(request, ...rest) {
      const [{ hiddenStates, ...draft }] = await model.generate(
        { ...request, taps: [Number(layer)] },
        ...rest,
      );
      const rows = hiddenStates!.map(([row]) => row);
      const state = [...unit([...rows[0]]), ...unit(meanOf(rows))];
      states.set(keyOf(draft), state);
      appendFileSync(file, `${JSON.stringify([keyOf(draft), state])}\n`);
      return [draft];
    },
  });
}

const { model, run } = await openModel(id, 'q4', folder, withTap);

async function draftsOf(task: (typeof TASKS)[number], part: Part): Promise<Draft[]> {
  const replies = await run(await SUITES[task](part), { strategy: 'none' });
  return replies.map(({ trace, isRight }) => ({
    state: states.get(keyOf(trace.stages[0]))!,
    doubt: trace.gate!.score,
    wrong: !isRight,
  }));
}

/** The difference of the class means (arXiv 2509.10625), weighted by the size of the smaller class. */
function directionOf(drafts: Draft[]): number[] {
  const classes = [true, false].map((wrong) => drafts.filter((draft) => draft.wrong === wrong));
  const [wrong, right] = classes.map((own) => meanOf(own.map(({ state }) => state)));
  const weight = Math.sqrt(Math.min(...classes.map(({ length }) => length)));
  return wrong.map((value, at) => weight * (value - right[at]));
}

function standardised(values: number[]): number[] {
  const [centre, spread] = [mean(values), standardDeviation(values)];
  return values.map((value) => (value - centre) / spread);
}

const directions: number[][] = [];
for (const task of TASKS) directions.push(directionOf(await draftsOf(task, 'fit')));
const rows = [];
for (const [index, task] of TASKS.entries()) {
  const drafts = await draftsOf(task, 'test');
  const direction = meanOf(directions.toSpliced(index, 1));
  const head = standardised(
    drafts.map(({ state }) => mean(state.map((value, at) => value * direction[at]))),
  );
  const gate = standardised(drafts.map(({ doubt }) => Math.log(doubt + 1e-9)));
  const both = gate.map((value, at) => value + head[at]);
  const [ofGate, ofHead, ofBoth] = [gate, head, both].map((scores) =>
    scores.map((score, at) => ({ score, wrong: drafts[at].wrong })),
  );
  rows.push({
    task,
    wrong: `${drafts.filter(({ wrong }) => wrong).length} of ${drafts.length}`,
    gate: estimateText(estimateAuroc(ofGate, 0)!),
    head: estimateText(estimateAuroc(ofHead, 0)!),
    'gain from both': estimateText(aurocGain(ofBoth, ofGate, 0)),
  });
}
console.table(rows);
await model.dispose();
