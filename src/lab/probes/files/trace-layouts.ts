import {
  BadRow,
  cellText,
  cellValues,
  plural,
  type Row,
  type Table,
} from '../../tasks/files/table.ts';
import { splitAtClosing } from '../closing.ts';
import { ENDS_RIGHT, isSameAnswer } from './chains.ts';
import { columnOf, textIn, type Layout, type RowOptions } from './layout.ts';
import { createQuestionReader } from './question-reader.ts';
import { tableLayout } from './table-layout.ts';

/** The examples that the paper's authors labelled. Only their GSM8K rows have right answers. */
export function annotationsLayout(table: Table, options: RowOptions): Layout | null {
  const chain = columnOf(table, 'messychainofthought');
  if (!chain || !columnOf(table, 'annotationlabel')) return null;
  const takes = ({ cells }: Row): boolean => cellText(cells.get(chain)).includes('\n####');
  const rows = table.rows.filter(takes);
  const layout = tableLayout({ ...table, rows }, options);
  const others = plural(table.rows.length - rows.length, 'row');
  const note = `Left out: ${others} with no right answer, or with a chain that is not from gsm8k_adv.`;
  return { ...layout, takes, notes: [...layout.notes, note] };
}

/** BIG-Bench Mistake: a model's steps, its answer, and the index of the first wrong step. */
export function mistakeLayout(table: Table, options: RowOptions): Layout | null {
  const [steps, index, answer] = ['steps', 'mistakeindex', 'answer'].map((name) =>
    columnOf(table, name),
  );
  if (!steps || !index || !answer || !columnOf(table, 'target')) return null;
  const questions = createQuestionReader(table, options);
  const { protocol } = questions;
  return {
    protocol,
    notes: [],
    read(row) {
      const question = { ...questions.read(row), clean: null, wrongChains: [] };
      // The index counts blank steps too.
      const lines = cellValues(row.cells.get(steps), table);
      const given = textIn(row, answer);
      if (question.target.some((right) => isSameAnswer(right, given, protocol))) {
        return { ...question, lack: ENDS_RIGHT };
      }
      const step = stepAt(textIn(row, index), lines.length);
      // The scoring drops an answer's last character, so the chain must show the full stop.
      const text = lines.join('\n') + (given && lines.at(-1)?.endsWith(given) ? '.' : '');
      const start = lines.slice(0, step ?? 0).reduce((sum, { length }) => sum + length + 1, 0);
      const mistake =
        step === null
          ? null
          : { kind: null, step, steps: lines.length, start, end: start + lines[step].length };
      return {
        ...question,
        wrongChains: text.trim() ? [{ text, answer: given, mistake }] : [],
      };
    },
  };
}

function stepAt(cell: string, steps: number): number | null {
  if (!cell) return null;
  const step = Number(cell);
  if (Number.isInteger(step) && step >= 0 && step < steps) return step;
  throw new BadRow(`The mistake's index must name one of the ${steps} steps, counting from 0.`);
}

/** GSM8K's example_model_solutions: several models' solutions, each closed by "A:". */
export function solutionsLayout(table: Table): Layout | null {
  const solutions = table.columns.filter((column) => column.endsWith('.solution'));
  const [question, truth] = ['question', 'groundtruth'].map((name) => columnOf(table, name));
  if (!question || !truth || solutions.length === 0) return null;
  return {
    protocol: 'maths',
    notes: [],
    read(row) {
      const split = (column: string): ReturnType<typeof splitAtClosing> =>
        splitAtClosing(textIn(row, column), '\nA:');
      const [input, right] = [textIn(row, question), split(truth)];
      if (!input || !right.answer) throw new BadRow('The question or its answer is missing.');
      const wrongChains = solutions
        .filter((column) => row.cells.get(column.replace(/solution$/, 'is_correct')) === false)
        .map((column) => ({ ...split(column), mistake: null }))
        .filter(({ answer }) => answer);
      return { input, target: [right.answer], clean: right.text, wrongChains };
    },
  };
}
