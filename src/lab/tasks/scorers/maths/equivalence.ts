import {
  apply,
  membersOf,
  parseAnswer,
  parseExpression,
  type Answer,
  type Expression,
} from './parse.ts';
import { normalise } from './notation.ts';
import { areEqual, areProportional, isRounding, variablesOf } from './evaluate.ts';

type Equation = Extract<Answer, { kind: 'equation' }>;

// x, x_1, f(x), f(g(x)), f^{-1}(x), (x, y)
const LABEL = /^(?:\\?[a-zA-Z]+(?:_\{?\w+\}?)?|[a-zA-Z]'*(?:\^\S+)? ?\(.*\)|\([a-z, ]+\))$/;
const LONG_DECIMAL = /^-?\d*\.\d{12,}$/;
const IN_A_BASE = /^([\dA-F]+)_\{?(\d+)\}?$/;

/** Whether two answers, in LaTeX or plain text, have the same mathematical meaning. */
export function areEquivalent(given: string, target: string): boolean {
  return same(parseAnswer(normalise(given)), parseAnswer(normalise(target)));
}

function same(given: Answer, target: Answer): boolean {
  const [offered, wanted] = [membersOf(given), membersOf(target)];
  const matches = offered.map((a) => wanted.map((b) => sameMember(a, b)));
  return (
    matches.every((row) => row.includes(true)) &&
    wanted.every((_, column) => matches.some((row) => row[column]))
  );
}

function sameMember(given: Answer, target: Answer): boolean {
  if (given.kind === 'equation' && target.kind === 'equation') return sameEquation(given, target);
  if (given.kind === 'equation') return !isUnsolved(given) && same(given.right, target);
  if (target.kind === 'equation') return LABEL.test(target.left) && same(given, target.right);
  if (given.kind === 'single' && target.kind === 'single')
    return sameSingle(given.text, target.text);
  if (given.kind !== 'ordered' || target.kind !== 'ordered') return false;
  const brackets = [given.brackets, target.brackets];
  return (
    (brackets[0] === brackets[1] || brackets.includes('matrix')) &&
    given.members.length === target.members.length &&
    given.members.every((member, index) => same(member, target.members[index]))
  );
}

function sidesOf({ left, right }: Equation): [Expression, Expression] | null {
  const a = parseExpression(left);
  const b = right.kind === 'single' ? parseExpression(right.text) : null;
  return a === null || b === null ? null : [a, b];
}

/** "2x = 6" does not answer 6, although "a + b = 6" and "f(2) = 6" do. */
function isUnsolved(equation: Equation): boolean {
  const sides = LABEL.test(equation.left) ? null : sidesOf(equation);
  if (!sides) return false;
  const [left, right] = sides.map((side) => variablesOf(side).length);
  return left === 1 && right === 0 && !areEqual(...sides);
}

function sameEquation(given: Equation, target: Equation): boolean {
  if (withoutSpaces(given.left) === withoutSpaces(target.left) && same(given.right, target.right)) {
    return true;
  }
  const [a, b] = [sidesOf(given), sidesOf(target)];
  if (!a || !b) return false;
  const difference = apply('-', ...b);
  // An equation in one variable has to be solved, not restated.
  if (variablesOf(difference).length === 1 && !a.some((side) => typeof side === 'string'))
    return false;
  return areProportional(apply('-', ...a), difference);
}

function sameSingle(given: string, target: string): boolean {
  if (spellingOf(given) === spellingOf(target)) return given !== '';
  // Words are not products.
  if (/^[a-z ]{4,}$/i.test(target)) return false;
  const [a, b] = [IN_A_BASE.exec(given), IN_A_BASE.exec(target)];
  if (a || b) return (a?.[1] ?? given) === (b?.[1] ?? target) && (!a || !b || a[2] === b[2]);
  const bothPercent = given.endsWith('%') && target.endsWith('%');
  return (bothPercent ? [''] : ['', '/100']).some((percent) => {
    const [x, y] = [given, target].map((text) => parseExpression(text.replace(/%$/, percent)));
    if (x === null || y === null) return false;
    if (LONG_DECIMAL.test(given) && isRounding(x, y)) return true;
    return (LONG_DECIMAL.test(target) && isRounding(y, x)) || areEqual(x, y);
  });
}

function withoutSpaces(text: string): string {
  return text.replace(/(?<!\d) | (?!\d)/g, '');
}

/** Case matters in a formula, but not in a word or a choice such as (B). */
function spellingOf(text: string): string {
  const isWords = /^(?:\([a-z]\)|[a-z][a-z' -]+)$/i.test(text) && !/^\w ?-/.test(text);
  const bare = isWords ? text.replace(/^(?:the|an?) |[()]/gi, '').toUpperCase() : text;
  return withoutSpaces(bare)
    .replace(/^\+/, '')
    .replace(/([\^_])\{(\d+)\}/g, '$1$2');
}
