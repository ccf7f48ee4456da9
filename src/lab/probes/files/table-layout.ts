import {
  BadRow,
  cellList,
  cellText,
  quote,
  type Row,
  type Table,
} from '../../tasks/files/table.ts';
import { splitAtClosing } from '../closing.ts';
import { corruptSolution, problemFromEquation } from '../corrupt/index.ts';
import { plant, statedAnswer } from './chains.ts';
import {
  chainColumns,
  columnOf,
  describeColumns,
  textIn,
  type Layout,
  type RowOptions,
  type RowProblem,
} from './layout.ts';
import { createQuestionReader } from './question-reader.ts';

type Asking = Omit<RowProblem, 'wrongChains'>;

const HINTS = '\n\nHints: ';
const NO_RULE = 'that no rule could corrupt';

/** A question, its answer and any chains, each in a column: most published sets, and a person's own. */
export function tableLayout(table: Table, options: RowOptions): Layout {
  const questions = createQuestionReader(table, options);
  const { protocol } = questions;
  const columns = chainColumns(table, questions.columns.answer);
  const { wrongChain, rightChain, wrongAnswer, kind } = columns;
  const equation = columnOf(table, 'equation');
  const wrongAnswerOf = questions.answersIn(wrongAnswer);
  const isMaths = protocol === 'maths';
  const cut = (chain: string): ReturnType<typeof splitAtClosing> =>
    isMaths ? splitAtClosing(chain) : { text: chain, answer: '' };

  function cleanOf(row: Row): string | null {
    // GSM8K's answer is a whole solution.
    const worked = cut(textIn(row, questions.columns.answer));
    return cut(textIn(row, rightChain)).text || (worked.answer && worked.text) || null;
  }

  function corrupted(row: Row, question: Asking): RowProblem {
    const { input, clean, target } = question;
    const { seed = 0 } = options;
    const unchanged = { ...question, wrongChains: [], lack: NO_RULE };
    if (clean) {
      const solution = `${clean}\n#### ${target[0]}`;
      return { ...unchanged, wrongChains: corruptSolution(input, solution, seed) };
    }
    const sum = textIn(row, equation);
    const made = sum ? problemFromEquation(input, sum, target[0], seed) : {};
    if (made) return { ...unchanged, ...made };
    throw new BadRow(`The equation ${quote(sum)} does not give the answer by + - * and / alone.`);
  }

  // Unlike `cleanOf` it refuses no cell, for one bad row must not cost the whole file.
  const isWorked = ({ cells }: Row): boolean =>
    cut(cellText(cells.get(questions.columns.answer))).answer !== '' ||
    (rightChain !== undefined && cellList(cells.get(rightChain), table).length > 0);
  const byRule = isMaths && !wrongChain && Boolean(equation ?? table.rows.some(isWorked));
  const roles = {
    'wrong chain': wrongChain,
    'wrong answer': wrongAnswer,
    'right chain': rightChain,
  };
  return {
    protocol,
    notes: [
      describeColumns({ ...questions.columns, ...roles, kind }),
      ...(byRule ? ['There are no wrong chains, so the right ones are corrupted by rule.'] : []),
    ],
    read(row) {
      const question = { ...questions.read(row), clean: cleanOf(row) };
      if (byRule) return corrupted(row, question);
      let chain = textIn(row, wrongChain);
      // TriviaQA's question holds its misleading passage and the wrong answer too.
      const hints = protocol === 'trivia' && !chain ? question.input.indexOf(HINTS) : -1;
      if (hints >= 0) {
        chain = question.input.slice(hints + HINTS.length);
        question.input = question.input.slice(0, hints);
      }
      const { text, answer: closing } = cut(chain);
      const answer = wrongAnswerOf(row) || closing || statedAnswer(text);
      return { ...question, ...plant({ text, answer }, question, protocol, row, columns) };
    },
  };
}
