// How well the classifier, and a critic as judge, agree with the human labels of arXiv 2504.04022.
// Usage: npm run bench:explicit -- [--half fit|test] [--critic MODEL] [--reuse DIR] [--refit]
import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { Command, Option } from 'commander';
import { withDiskCache } from '../cli/reuse.ts';
import { badInput, messageOf } from '../src/engine/fault.ts';
import { loadModel } from '../src/engine/load-model.ts';
import { PRECISIONS, type LanguageModel, type Precision } from '../src/engine/model.ts';
import { clustersOf } from '../src/lab/experiments/calibration/regression.ts';
import { percent } from '../src/lab/runs/labels.ts';
import { classifyExplicit } from '../src/lab/probes/explicit/classifier.ts';
import {
  crossValidate,
  fitCues,
  halfOf,
  HALVES,
  readHumanLabels,
  type Half,
  type HumanLabel,
} from '../src/lab/probes/explicit/human-labels.ts';
import { judgeExplicit } from '../src/lab/probes/explicit/judge.ts';
import { cohensKappa, kappaInterval, type Labels } from '../src/lab/statistics.ts';
import { Session } from '../src/reflection/session.ts';
import { newTrace, type Stage } from '../src/reflection/trace.ts';

interface Options {
  labels?: string;
  half: Half;
  critic?: string;
  precision?: Precision;
  reuse?: string;
  refit?: boolean;
}

const IN_DATA = 'essential-reflection/reflection_classifier_annotations.csv';
const WEIGHTS = new URL('../src/lab/probes/explicit/weights.json', import.meta.url);

const program: Command = new Command('bench:explicit')
  .option('--labels <file>', `the human labels (default: $SECOND_THOUGHT_DATA/${IN_DATA})`)
  .addOption(new Option('--half <half>', 'the half to measure on').choices(HALVES).default('fit'))
  .option('--critic <model>', 'also have this model judge')
  .addOption(new Option('--precision <precision>', "of the critic's weights").choices(PRECISIONS))
  .option('--reuse <dir>', "keep the critic's calls here, and resume from them")
  .option('--refit', "write the classifier's weights afresh from the fitting half");
await measure(program.parse().opts<Options>()).catch((error) => program.error(messageOf(error)));

async function measure({ labels, half, critic, precision, reuse, refit }: Options): Promise<void> {
  const data = process.env.SECOND_THOUGHT_DATA;
  const file = labels ?? (data && join(data, IN_DATA));
  if (!file) throw badInput('Give the human labels with --labels, or set SECOND_THOUGHT_DATA.');
  const all = readHumanLabels(await readFile(file, 'utf8'));
  if (refit) {
    const weights = fitCues(halfOf(all, 'fit'));
    await writeFile(WEIGHTS, `${JSON.stringify(weights, null, 2)}\n`);
    return console.log(weights);
  }

  const rows = halfOf(all, half);
  const classified = rows.map((row) => classifyExplicit(row));
  report('always yes', rows, Array(rows.length).fill(true));
  report('classifier', rows, classified);
  if (half === 'fit') report('classifier, cross-validated', rows, crossValidate(rows));
  if (!critic) return;

  const loaded = await loadModel(critic, { precision });
  const model = reuse ? withDiskCache(loaded, reuse) : loaded;
  const judged: (boolean | undefined)[] = [];
  for (const row of rows) judged.push(await judge(model, row));
  const predictions = judged.map((label, at) => label ?? classified[at]);
  report(`${critic} at ${model.info.precision}`, rows, predictions);
  console.log(`  left to the classifier: ${judged.filter((label) => label === undefined).length}`);
}

function judge(critic: LanguageModel, row: HumanLabel): Promise<boolean | undefined> {
  const trace = newTrace({ id: '', promptId: '', strategy: 'probe', seed: 0 });
  const session = new Session(trace, { messages: [], generator: critic });
  // The continuation is on record in the file, so it needs no stage that a model wrote.
  return judgeExplicit(session, { id: 'recorded' } as Stage, row);
}

function report(rater: string, rows: HumanLabel[], predictions: boolean[]): void {
  console.log(rater);
  const rated = rows.map((row, at) => ({
    dataset: row.dataset,
    pattern: row.question,
    labels: [row.explicit, predictions[at]] as Labels,
  }));
  for (const name of ['all', ...new Set(rows.map(({ dataset }) => dataset))]) {
    const own = rated.filter(({ dataset }) => name === 'all' || dataset === name);
    const clusters = clustersOf(own).map((places) => places.map((at) => own[at].labels));
    const pairs = clusters.flat();
    const { low, high } = kappaInterval(clusters, 0);
    const count = (human: boolean, other: boolean): number =>
      pairs.filter(([a, b]) => a === human && b === other).length;
    const agreement = percent((count(true, true) + count(false, false)) / pairs.length);
    console.log(
      `  ${name}: kappa ${cohensKappa(pairs)?.toFixed(2) ?? 'undefined'} (${low.toFixed(2)} to ${high.toFixed(2)}), ` +
        `agrees on ${agreement} of ${pairs.length}, false Yes ${count(false, true)}, false No ${count(true, false)}`,
    );
  }
}
