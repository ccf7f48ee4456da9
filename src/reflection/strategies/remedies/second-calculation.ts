import type { Message } from '../../../engine/model.ts';
import { evaluate, quantitiesIn, STRICT } from '../../checks/arithmetic/expression.ts';
import { lex, type Lexeme } from '../../checks/arithmetic/lexer.ts';
import { chanceWrong } from '../../gate/score.ts';
import type { Session } from '../../session.ts';
import { valuesIn } from '../../text/numbers.ts';
import type { Stage } from '../../trace.ts';
import { hasStrongerCritic } from '../escalate.ts';
import { agree, claimOf, numberClaim } from './attempts.ts';
import type { Opinion, Standing } from './remedy.ts';

/** One expression that answers a word problem, worked out by code. */
interface BareSum {
  /** Such as "62 - 39". */
  text: string;
  value: number;
  /** How many of the question's numbers it leaves out. */
  unused: number;
}

const COUNTS = /\bhow many\b/i;
const MAY_BE_NEGATIVE =
  /\b(?:temperature|degrees|negative|balance|below|integers?)\b|(?:^|[\s(])[-−]\d/i;
const LARGEST = 1e14;

/**
 * Null unless `written` is arithmetic on the question's own numbers, with a result that could be
 * the answer. A small model often gets two operands the wrong way round, so that is tried too.
 */
export function readBareSum(written: string, question: string): BareSum | null {
  const lexemes = lex(written).filter(({ kind }) => kind !== 'break');
  const given = valuesIn(question);
  const operands = quantitiesIn(lexemes);
  const spare = [...given];
  for (const { value } of operands) {
    if (!spare.includes(value)) return null;
    spare.splice(spare.indexOf(value), 1);
  }
  if (operands.length < 2) return null;

  const wantsWhole = COUNTS.test(question) && given.every(Number.isInteger);
  for (const reading of lexemes.length === 3 ? [lexemes, [...lexemes].reverse()] : [lexemes]) {
    const value = Number(evaluate(reading, STRICT).toPrecision(12));
    if (!(Math.abs(value) < LARGEST)) continue;
    if (value < 0 && !MAY_BE_NEGATIVE.test(question)) continue;
    if (!Number.isInteger(wantsWhole ? value : Number((value * 100).toPrecision(12)))) continue;
    return { text: reading.map(spellLexeme).join(''), value, unused: spare.length };
  }
  return null;
}

function spellLexeme(lexeme: Lexeme): string {
  if (lexeme.kind === 'number') return `${lexeme.text}${lexeme.percent ? '%' : ''}`;
  if (lexeme.kind !== 'operator')
    return { open: '(', close: ')', root: '√' }[lexeme.kind as string] ?? '';
  // Not an asterisk, which Markdown would take for emphasis.
  return ` ${{ '*': '×', beside: '×', '/': '÷' }[lexeme.operator as string] ?? lexeme.operator} `;
}

// Model-written: one for each operation, and two with a number that plays no part.
const EXAMPLES: Message[] = [
  ['Ana had 12 stamps left after giving 7 away. How many did she have at first?', '12 + 7 = 19'],
  ['4 boys share 20 pears and 8 plums. How many pears does each get?', '20 / 4 = 5'],
  ['A crate holds 6 melons. How many melons are in 8 crates?', '6 * 8 = 48'],
  [
    'A pond had 15 frogs and 9 ducks. 2 frogs left and 5 came. How many frogs are there now?',
    '15 - 2 + 5 = 18',
  ],
].flatMap(([question, sum]): Message[] => [
  { role: 'user', content: question },
  { role: 'assistant', content: sum },
]);
const SUM_TOKENS = 24;
// Chosen on the fitting items, where a sum was right about as often as the model expected.
const LEAST_CHANCE = { alone: 0.2, beforeCritic: 0.4 };
const LEAST_ADVANTAGE = 2;

/**
 * The model writes the problem afresh as one sum, and code works it out. A small model goes wrong
 * in other ways here than in prose, where it miscalculates or goes on past the answer.
 */
export async function secondSum(session: Session, { version, parent }: Standing): Promise<Opinion> {
  const { question } = session;
  const attempt = await session.generate({
    stage: 'sample',
    parent,
    model: session.generator,
    messages: [...EXAMPLES, { role: 'user', content: question }],
    template: JSON.stringify(EXAMPLES),
    maxTokens: SUM_TOKENS,
    stop: ['=', '\n'],
  });
  const stands = (verdict: Opinion['verdict'], ending: string): Opinion => {
    return { version, parent: session.note('tally', attempt, ending), verdict, ending };
  };
  const sum = attempt.endReason === 'token-limit' ? null : readBareSum(attempt.text, question);
  if (!sum) return stands('undecided', 'Asked afresh for one sum, the model gave none that fits.');

  const worked = `${sum.text} = ${sum.value}`;
  const claim = claimOf(version, question, 'working');
  const said = `Asked afresh for one sum, the model gave ${worked}`;
  if (claim && agree(claim, numberClaim(sum.value)))
    return stands('confirmed', `${said}, which agrees.`);
  const chanceRight = 1 - chanceWrong(session.doubtAbout(version));
  const least = LEAST_CHANCE[hasStrongerCritic(session) ? 'beforeCritic' : 'alone'];
  if (chanceOf(attempt) < Math.max(least, LEAST_ADVANTAGE * chanceRight)) {
    return stands('undecided', `${said}, which disagrees, but it was unsure of that too.`);
  }
  const { parent: tally, ending } = stands('overruled', `${said}, and was surer of that.`);
  const answer = await session.generate({
    stage: 'revise',
    parent: tally,
    model: session.generator,
    messages: session.messages,
    template: '',
    insert: `${worked}\n\nThe answer is ${sum.value}.`,
    isWhole: true,
  });
  return { version: answer, parent: answer, verdict: 'overruled', ending };
}

function chanceOf({ tokens }: Stage): number {
  return Math.exp(tokens.reduce((sum, { logprob }) => sum + logprob, 0));
}
