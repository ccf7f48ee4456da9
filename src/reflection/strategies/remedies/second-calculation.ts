import type { Message } from '../../../engine/model.ts';
import { evaluate, quantitiesIn, STRICT } from '../../checks/arithmetic/expression.ts';
import { lex, type Lexeme } from '../../checks/arithmetic/lexer.ts';
import { chanceWrong } from '../../gate/score.ts';
import type { Session } from '../../session.ts';
import type { Candidate, Opinion } from '../../strategy.ts';
import { valuesIn } from '../../text/numbers.ts';
import type { Stage } from '../../trace.ts';
import { hasStrongerCritic } from '../escalate.ts';
import { agree, claimOf, numberClaim } from './attempts.ts';

// Model-written: one for each operation, and two with a number that plays no part.
const EXAMPLES: Message[] = [
  ['Ana had 12 stamps left after giving 7 away. How many did she have at first?', '12 + 7 = 19'],
  ['4 boys share 20 pears and 8 plums. How many pears does each get?', '20 / 4 = 5'],
  ['A crate holds 6 melons. How many melons are in 8 crates?', '6 * 8 = 48'],
  [
    'A pond had 15 frogs and 9 ducks. 2 frogs left and 5 came. How many frogs are there now?',
    '15 - 2 + 5 = 18',
  ],
].flatMap(([question, calculation]): Message[] => [
  { role: 'user', content: question },
  { role: 'assistant', content: calculation },
]);
const MAX_TOKENS = 24;
// Chosen on the calibration items, where an expression was right about as often as its probability
// said.
const MIN_PROBABILITY = { alone: 0.2, beforeCritic: 0.4 };
const MIN_ADVANTAGE = 2;

/** One expression that answers a word problem, worked out by code. */
interface Calculation {
  /** Such as "62 - 39". */
  text: string;
  value: number;
}

const COUNTS = /\bhow many\b/i;
const MAY_BE_NEGATIVE =
  /\b(?:temperature|degrees|negative|balance|below|integers?)\b|(?:^|[\s(])[-−]\d/i;
const MAX_VALUE = 1e14;

/**
 * Has the model write the problem as one expression, which code evaluates. A small model makes
 * other mistakes here than in prose, where it miscalculates or continues past the answer.
 */
export async function secondCalculation(
  session: Session,
  { version, parent }: Candidate,
): Promise<Opinion> {
  const { question } = session;
  const attempt = await session.generate({
    stage: 'sample',
    parent,
    messages: [...EXAMPLES, { role: 'user', content: question }],
    template: JSON.stringify(EXAMPLES),
    maxTokens: MAX_TOKENS,
    stop: ['=', '\n'],
  });
  const keep = (verdict: Opinion['verdict'], reason: string): Opinion => {
    return { version, parent: session.note('tally', attempt, reason), verdict, reason };
  };
  const calculation =
    attempt.endReason === 'token-limit' ? null : parseCalculation(attempt.text, question);
  if (!calculation)
    return keep('undecided', 'Asked afresh for one sum, the model gave none that fits.');

  const worked = `${calculation.text} = ${calculation.value}`;
  const claim = claimOf(session, version);
  const said = `Asked afresh for one sum, the model gave ${worked}`;
  if (claim && agree(claim, numberClaim(calculation.value)))
    return keep('confirmed', `${said}, which agrees.`);
  const chanceRight = 1 - chanceWrong(session.doubtAbout(version));
  const min = MIN_PROBABILITY[hasStrongerCritic(session) ? 'beforeCritic' : 'alone'];
  if (probabilityOf(attempt) < Math.max(min, MIN_ADVANTAGE * chanceRight)) {
    return keep('undecided', `${said}, which disagrees, but it was unsure of that too.`);
  }
  const { parent: tally, reason } = keep('overruled', `${said}, and was surer of that.`);
  const answer = await session.generate({
    stage: 'revise',
    parent: tally,
    insert: `${worked}\n\nThe answer is ${calculation.value}.`,
    skipGeneration: true,
  });
  return { version: answer, parent: answer, verdict: 'overruled', reason };
}

function probabilityOf({ tokens }: Stage): number {
  return Math.exp(tokens.reduce((sum, { logprob }) => sum + logprob, 0));
}

/**
 * Null unless `written` is arithmetic on the question's own numbers, with a result that could be
 * the answer. A small model often gets two operands the wrong way round, so that is tried too.
 */
export function parseCalculation(written: string, question: string): Calculation | null {
  const lexemes = lex(written).filter(({ kind }) => kind !== 'break');
  const given = valuesIn(question);
  const operands = quantitiesIn(lexemes);
  const unused = [...given];
  for (const { value } of operands) {
    if (!unused.includes(value)) return null;
    unused.splice(unused.indexOf(value), 1);
  }
  if (operands.length < 2) return null;

  const wantsWhole = COUNTS.test(question) && given.every(Number.isInteger);
  for (const reading of lexemes.length === 3 ? [lexemes, [...lexemes].reverse()] : [lexemes]) {
    const value = Number(evaluate(reading, STRICT).toPrecision(12));
    if (!(Math.abs(value) < MAX_VALUE)) continue;
    if (value < 0 && !MAY_BE_NEGATIVE.test(question)) continue;
    if (!Number.isInteger(wantsWhole ? value : Number((value * 100).toPrecision(12)))) continue;
    return { text: reading.map(formatLexeme).join(''), value };
  }
  return null;
}

function formatLexeme(lexeme: Lexeme): string {
  if (lexeme.kind === 'number') return `${lexeme.text}${lexeme.percent ? '%' : ''}`;
  if (lexeme.kind !== 'operator')
    return { open: '(', close: ')', root: '√' }[lexeme.kind as string] ?? '';
  // Not an asterisk, which Markdown would take for emphasis.
  return ` ${{ '*': '×', beside: '×', '/': '÷' }[lexeme.operator as string] ?? lexeme.operator} `;
}
