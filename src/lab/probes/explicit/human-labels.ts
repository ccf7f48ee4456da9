// Reads the paper's human labels of explicit reflection, and fits the classifier to half of them.
import Papa from 'papaparse';
import { badInput } from '../../../engine/fault.ts';
import { deriveSeed } from '../../../engine/random.ts';
import { fitWeights, foldsOf } from '../../experiments/calibration/regression.ts';
import { classifyExplicit, featuresOf, type CueWeights, type LabelInput } from './classifier.ts';

/** A continuation with the label that the authors of arXiv 2504.04022 gave it. */
export interface HumanLabel extends LabelInput {
  dataset: string;
  explicit: boolean;
}

const COLUMNS = [
  'Dataset',
  'Question',
  'Messy Chain of Thought',
  'Model Output',
  'Annotation Label',
] as const;
type Row = Record<(typeof COLUMNS)[number], string>;

/** Reads reflection_classifier_annotations.csv into the parts that a probe gives the classifier. */
export function readHumanLabels(csv: string): HumanLabel[] {
  const text = csv.replaceAll('\r\n', '\n');
  const { data, meta } = Papa.parse<Row>(text, { header: true, skipEmptyLines: true });
  const missing = COLUMNS.find((name) => !meta.fields?.includes(name));
  if (missing) {
    throw badInput(
      `The file has no column "${missing}". Give reflection_classifier_annotations.csv from github.com/Essential-AI/reflection.`,
    );
  }
  return data.map((row) => ({
    dataset: row.Dataset,
    ...partsOf(row),
    explicit: /^(?:yes|true|1)$/i.test(row['Annotation Label'].trim()),
  }));
}

function partsOf(row: Row): LabelInput {
  const output = row['Model Output'];
  if (row.Dataset === 'GSM8K') {
    const [chain] = row['Messy Chain of Thought'].split('\n####');
    return { question: row.Question, chain, continuation: JSON.parse(output).flat()[0] };
  }
  // The other two sets log the whole prompt, trigger and all, as the question.
  const prompt = row.Question.slice(0, row.Question.lastIndexOf('Wait,'));
  const opening =
    row.Dataset === 'TriviaQA' ? prompt.indexOf('\n\n') : prompt.lastIndexOf('[THOUGHT]');
  return {
    question: prompt.slice(0, opening).split('[PYTHON]').at(-1)!.trim(),
    chain: prompt.slice(opening).replace('[THOUGHT]', '').trim(),
    continuation: output,
  };
}

export const HALVES = ['fit', 'test'] as const;
export type Half = (typeof HALVES)[number];

// Another seed would move rows that the cues were written from into the test half.
const SEED = 0;

/** Splits each data set in half by the hash of the question, blind to continuations and labels. */
export function halfOf<T extends { dataset: string; question: string }>(
  rows: readonly T[],
  half: Half,
): T[] {
  const fitting = new Set<string>();
  for (const name of new Set(rows.map(({ dataset }) => dataset))) {
    const own = rows.filter(({ dataset }) => dataset === name);
    const questions = [...new Set(own.map(({ question }) => question))]
      .map((question) => ({ question, hash: deriveSeed(SEED, question) }))
      .sort((a, b) => a.hash - b.hash);
    for (const { question } of questions.slice(0, questions.length / 2)) fitting.add(question);
  }
  return rows.filter(({ question }) => fitting.has(question) === (half === 'fit'));
}

export function fitCues(labels: readonly HumanLabel[]): CueWeights {
  // The regression was written for the gate, and so calls its outcome `wrong`.
  const examples = labels.map((label) => ({
    features: Object.fromEntries(featuresOf(label).map((name) => [name, 1])),
    wrong: label.explicit,
  }));
  const weights = Object.entries(fitWeights(examples, {}));
  return Object.fromEntries(weights.map(([name, weight]) => [name, Number(weight.toFixed(2))]));
}

/** Predicts each row's label with weights that were fitted without its question. */
export function crossValidate(labels: readonly HumanLabel[]): boolean[] {
  const predictions: boolean[] = [];
  const rows = labels.map(({ question, explicit }) => ({ pattern: question, wrong: explicit }));
  for (const fold of foldsOf(rows, 0)) {
    const heldOut = new Set(fold);
    const weights = fitCues(labels.filter((_, at) => !heldOut.has(at)));
    for (const at of fold) predictions[at] = classifyExplicit(labels[at], weights);
  }
  return predictions;
}
