import { splitOutside } from './notation.ts';

/** The shape of an answer. Its leaves stay text, since not all of them are expressions. */
export type Answer =
  | { kind: 'single'; text: string }
  | { kind: 'equation'; left: string; right: Answer }
  /** Tuples, intervals, vectors and the rows of a matrix. */
  | { kind: 'ordered'; brackets: string; members: Answer[] }
  /** Sets, lists of solutions and unions of intervals. */
  | { kind: 'unordered'; members: Answer[] };

const LIST_SEPARATOR = /,? ?\b(?:and|or)\b|[,;∪]/;
const MATRIX = /^[([]? ?\\begin\{(?:[pb]?matrix|array\}\{\w+)\}(.*)\\end\{\w+\} ?[)\]]?$/;
const VARIABLE = /^(?:[a-zA-Z]|\\theta)$/;
const UNIT =
  /(?<=[\d})]|\\pi) ?(?:(?<= )(?:[a-zA-Z]{3,}|[cmk]m|[km]g|ml|ft|in|sq)\b\.? ?)+(?:\^\{?[23]\}?)?$/;

/** Reads text that `normalise` has been over. */
export function parseAnswer(text: string): Answer {
  const parts = splitOutside(text, LIST_SEPARATOR).filter(Boolean);
  if (parts.length > 1) return listOf(parts.map(parseAnswer));
  const sides = splitOutside(withoutApproximation(text), /[=∈≈]/).filter(Boolean);
  if (sides.length > 1) {
    return { kind: 'equation', left: sides[0], right: parseAnswer(sides[sides.length - 1]) };
  }
  const [value = ''] = sides;
  return (
    parseMatrix(value) ??
    parseBracketed(value) ??
    parseInequality(value) ??
    parseSigns(value) ?? { kind: 'single', text: value.replace(UNIT, '') }
  );
}

/** In "x = √2 ≈ 1.41" the exact value is the answer. */
function withoutApproximation(text: string): string {
  const [exact] = text.split('≈');
  return /\d|\\pi/.test(exact) ? exact : text;
}

function listOf(members: Answer[]): Answer {
  const equations = members.filter((member) => member.kind === 'equation');
  const names = new Set(equations.map(({ left }) => left).filter((left) => VARIABLE.test(left)));
  if (names.size > 1 && names.size === members.length) {
    // "y = 3, x = 2" is the point (2, 3).
    return ordered(
      '()',
      equations.sort((a, b) => (a.left < b.left ? -1 : 1)),
    );
  }
  return { kind: 'unordered', members: members.flatMap(membersOf) };
}

/** The solutions that an answer offers: "x = ±2" offers two, and "3" offers itself. */
export function membersOf(answer: Answer): Answer[] {
  if (answer.kind === 'unordered') return answer.members;
  if (answer.kind !== 'equation') return [answer];
  return membersOf(answer.right).map((right) => ({ ...answer, right }));
}

function ordered(brackets: string, members: Answer[]): Answer {
  return { kind: 'ordered', brackets, members };
}

/** A single row or column reads as a tuple. */
function parseMatrix(text: string): Answer | null {
  const body = MATRIX.exec(text)?.[1];
  if (body === undefined) return null;
  const rows = splitOutside(body, /;/)
    .filter(Boolean)
    .map((row) => splitOutside(row, /&/).map(parseAnswer));
  const isVector = rows.length === 1 || rows.every((row) => row.length === 1);
  return ordered('matrix', isVector ? rows.flat() : rows.map((row) => ordered('matrix', row)));
}

function parseBracketed(text: string): Answer | null {
  const [, open, inside, close] = /^(\\?\{|[([])(.*?)(\\?\}|[)\]])$/.exec(text) ?? [];
  if (!open || !staysOpen(inside)) return null;
  const members = splitOutside(inside, /,/).filter(Boolean);
  if (open.endsWith('{')) return listOf(members.map(parseAnswer));
  return members.length > 1 ? ordered(open + close, members.map(parseAnswer)) : null;
}

/** False for the inside of (a)(b), where the first bracket closes early. */
function staysOpen(inside: string): boolean {
  let depth = 0;
  return [...inside].every(
    (mark) => (depth += Number('([{'.includes(mark)) - Number(')]}'.includes(mark))) >= 0,
  );
}

/** "x > 2" and "1 ≤ x < 4" read as the intervals that they describe. */
function parseInequality(text: string): Answer | null {
  const terms = splitOutside(text, /[<>≤≥]/);
  const signs: string[] = text.match(/[<>≤≥]/g) ?? [];
  if (terms.length < 2 || signs.length !== terms.length - 1) return null;
  if (signs.every((sign) => '>≥'.includes(sign))) {
    terms.reverse();
    signs.reverse();
  } else if (!signs.every((sign) => '<≤'.includes(sign))) return null;
  const at = terms.length === 3 ? 1 : terms.findIndex((term) => VARIABLE.test(term));
  if (terms.length > 3 || !VARIABLE.test(terms[at] ?? '')) return null;
  const isClosed = (sign?: string): boolean => sign === '≤' || sign === '≥';
  const brackets = (isClosed(signs[at - 1]) ? '[' : '(') + (isClosed(signs[at]) ? ']' : ')');
  const ends = [terms[at - 1] ?? '-∞', terms[at + 1] ?? '∞'].map(parseAnswer);
  return { kind: 'equation', left: terms[at], right: ordered(brackets, ends) };
}

function parseSigns(text: string): Answer | null {
  if (!text.includes('±')) return null;
  const choose = (upper: string, lower: string): Answer =>
    parseAnswer(text.replaceAll('±', upper).replaceAll('∓', lower));
  return listOf([choose('+', '-'), choose('-', '+')]);
}
