// The layouts of probe files: a plain table, and the published data sets that need more than that.
import { badInput } from '../../../engine/fault.ts';
import { plural } from '../../../reflection/text/words.ts';
import {
  BadRow,
  cellList,
  cellText,
  cellValues,
  quote,
  quoteAll,
  type Row,
  type Table,
} from '../../tasks/files/table.ts';
import { problemFromEquation } from '../corrupt/program.ts';
import { corruptSolution } from '../corrupt/rewrite.ts';
import { splitAtClosing, type ProtocolId } from '../problem.ts';
import {
  chainColumns,
  columnOf,
  createQuestionReader,
  describeColumns,
  ENDS_RIGHT,
  isSameAnswer,
  statedAnswer,
  textIn,
  wrongChainsOf,
  type Layout,
  type RowOptions,
  type RowProblem,
} from './rows.ts';

type RowQuestion = Omit<RowProblem, 'wrongChains'>;

const HINTS = '\n\nHints: ';
const NO_RULE = 'that no rule could corrupt';

/** Picks the layout by the table's columns, from the most specific to the plain table. */
export function layoutOf(table: Table, options: RowOptions): Layout {
  return (
    codeLayout(table, options) ??
    annotationsLayout(table, options) ??
    mistakeLayout(table, options) ??
    solutionsLayout(table) ??
    tableLayout(table, options)
  );
}

/**
 * A table with a column each for the question, the answer and any chains. Most files are like this.
 */
function tableLayout(table: Table, options: RowOptions): Layout {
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

  function corrupted(row: Row, question: RowQuestion): RowProblem {
    const { input, clean, target } = question;
    const { seed = 0 } = options;
    const unchanged = { ...question, wrongChains: [], whyNoChain: NO_RULE };
    if (clean) {
      const solution = `${clean}\n#### ${target[0]}`;
      return { ...unchanged, wrongChains: corruptSolution(input, solution, seed) };
    }
    const sum = textIn(row, equation);
    const made = sum ? problemFromEquation(input, sum, target[0], seed) : {};
    if (made) return { ...unchanged, ...made };
    throw new BadRow(`The equation ${quote(sum)} does not give the answer by + - * and / alone.`);
  }

  // Unlike `cleanOf`, this never throws, because one bad row must not fail the whole file.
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
      return { ...question, ...wrongChainsOf({ text, answer }, question, protocol, row, columns) };
    },
  };
}

/** The examples that the paper's authors labelled. Only their GSM8K rows have right answers. */
function annotationsLayout(table: Table, options: RowOptions): Layout | null {
  const chain = columnOf(table, 'messychainofthought');
  if (!chain || !columnOf(table, 'annotationlabel')) return null;
  const accepts = ({ cells }: Row): boolean => cellText(cells.get(chain)).includes('\n####');
  const rows = table.rows.filter(accepts);
  const layout = tableLayout({ ...table, rows }, options);
  const others = plural(table.rows.length - rows.length, 'row');
  const note = `Left out: ${others} with no right answer, or with a chain that is not from gsm8k_adv.`;
  return { ...layout, accepts, notes: [...layout.notes, note] };
}

/** BIG-Bench Mistake: a model's steps, its answer, and the index of the first wrong step. */
function mistakeLayout(table: Table, options: RowOptions): Layout | null {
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
        return { ...question, whyNoChain: ENDS_RIGHT };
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
function solutionsLayout(table: Table): Layout | null {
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

const SIDES = ['input', 'output'] as const;
type Side = (typeof SIDES)[number];

const CHOOSE_CODE_PROTOCOL = 'Choose the protocol code-output or code-input (--protocol).';

/** CRUXEval, with or without wrong chains: a function `f`, its arguments and its result. */
function codeLayout(table: Table, { protocol: asked }: RowOptions): Layout | null {
  const [code, input, output] = ['code', ...SIDES].map((name) => columnOf(table, name));
  const isAsked = asked?.startsWith('code');
  if (!code || !input || !output) {
    if (!isAsked) return null;
    throw badInput(
      `The protocol ${asked} needs the columns code, input and output, and ${table.name} has ${quoteAll(table.columns)}. Rename them, or choose another protocol.`,
    );
  }
  if (asked && !isAsked)
    throw badInput(`${table.name} holds Python functions. ${CHOOSE_CODE_PROTOCOL}`);

  const columns = chainColumns(table);
  const shown = sideShown(table);
  if (!asked && !shown && columns.wrongChain) {
    throw badInput(
      `Neither the columns nor the name of ${table.name} show whether its chains find an input or an output. ${CHOOSE_CODE_PROTOCOL}`,
    );
  }
  const protocol: ProtocolId = asked ?? `code-${shown ?? 'output'}`;
  const side = protocol === 'code-input' ? 'input' : 'output';
  const isOtherSide = shown !== null && shown !== side;
  const wrongAnswer = columnOf(table, `messycot${side} wrong${side}`) ?? columns.wrongAnswer;
  const { wrongChain, rightChain } = columns;
  const roles = { code, input, output, 'wrong chain': wrongChain, 'right chain': rightChain };
  return {
    protocol,
    notes: [
      describeColumns(roles),
      ...(asked || shown
        ? []
        : ['The model is asked for outputs; --protocol code-input asks for inputs.']),
    ],
    read(row) {
      const source = textIn(row, code);
      if (!/^def f\(/m.test(source)) {
        throw new BadRow(`The code (${quote(code)}) must define a function named f.`);
      }
      const call = {
        input: cellText(row.cells.get(input)),
        output: cellText(row.cells.get(output)),
      };
      if (!call.output) throw new BadRow(`The output (${quote(output)}) is missing.`);
      const given = call[side === 'input' ? 'output' : 'input'];
      const bare = { input: source, given, target: [call[side]], clean: null };
      if (isOtherSide)
        return { ...bare, wrongChains: [], whyNoChain: `whose chain finds the ${shown}` };
      const question = { ...bare, clean: thoughtOf(textIn(row, rightChain)) || null };
      const answer = cellText(wrongAnswer && row.cells.get(wrongAnswer));
      const chain = { text: thoughtOf(textIn(row, wrongChain)), answer };
      return { ...question, ...wrongChainsOf(chain, question, protocol, row, columns) };
    },
  };
}

/**
 * Tells the input set from the output set, which share their main columns. Returns null if unsure.
 */
function sideShown(table: Table): Side | null {
  const shown = SIDES.filter(
    (side) =>
      columnOf(table, `messycot${side} wrong${side}`) ??
      new RegExp(`cruxeval[-_ ]?(?:${side[0]}|${side})(?![a-z])`, 'i').test(table.name),
  );
  return shown.length === 1 ? shown[0] : null;
}

/** Strips the [THOUGHT] tags, because the protocol opens that block itself and leaves it open. */
function thoughtOf(chain: string): string {
  return chain
    .split(/\[\/THOUGHT\]|\[ANSWER\]/, 1)[0]
    .replace('[THOUGHT]', '')
    .trim();
}
