import Papa from 'papaparse';
import { badInput } from '../../../engine/fault.ts';
import type { Reflecting } from './classifier.ts';

/** A continuation with the label that the authors of arXiv 2504.04022 gave it. */
export interface HumanLabel extends Reflecting {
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

function partsOf(row: Row): Reflecting {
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
