import { badInput } from '../../../engine/fault.ts';
import { BadRow, cellText, quote, quoteAll, type Table } from '../../tasks/files/table.ts';
import type { ProtocolId } from '../problem.ts';
import { plant } from './chains.ts';
import {
  chainColumns,
  columnOf,
  describeColumns,
  textIn,
  type Layout,
  type RowOptions,
} from './layout.ts';

const SIDES = ['input', 'output'] as const;
type Side = (typeof SIDES)[number];

const CHOOSE = 'Choose the protocol code-output or code-input (--protocol).';

/** CRUXEval, with or without wrong chains: a function `f`, its arguments and its result. */
export function codeLayout(table: Table, { protocol: asked }: RowOptions): Layout | null {
  const [code, input, output] = ['code', ...SIDES].map((name) => columnOf(table, name));
  const isAsked = asked?.startsWith('code');
  if (!code || !input || !output) {
    if (!isAsked) return null;
    throw badInput(
      `The protocol ${asked} needs the columns code, input and output, and ${table.name} has ${quoteAll(table.columns)}. Rename them, or choose another protocol.`,
    );
  }
  if (asked && !isAsked) throw badInput(`${table.name} holds Python functions. ${CHOOSE}`);

  const columns = chainColumns(table);
  const shown = sideShown(table);
  if (!asked && !shown && columns.wrongChain) {
    throw badInput(
      `Neither the columns nor the name of ${table.name} show whether its chains find an input or an output. ${CHOOSE}`,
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
      const asking = { input: source, given, target: [call[side]], clean: null };
      if (isOtherSide)
        return { ...asking, wrongChains: [], lack: `whose chain finds the ${shown}` };
      const question = { ...asking, clean: thoughtOf(textIn(row, rightChain)) || null };
      const answer = cellText(wrongAnswer && row.cells.get(wrongAnswer));
      const chain = { text: thoughtOf(textIn(row, wrongChain)), answer };
      return { ...question, ...plant(chain, question, protocol, row, columns) };
    },
  };
}

/** The two published sets share their main columns. Null where nothing tells, or the signs disagree. */
function sideShown(table: Table): Side | null {
  const shown = SIDES.filter(
    (side) =>
      columnOf(table, `messycot${side} wrong${side}`) ??
      new RegExp(`cruxeval[-_ ]?(?:${side[0]}|${side})(?![a-z])`, 'i').test(table.name),
  );
  return shown.length === 1 ? shown[0] : null;
}

/** The protocol opens the block of thought itself, and leaves it open. */
function thoughtOf(chain: string): string {
  return chain
    .split(/\[\/THOUGHT\]|\[ANSWER\]/, 1)[0]
    .replace('[THOUGHT]', '')
    .trim();
}
