import { withoutFence } from '../../text/markup.ts';
import { hasLetterOrDigit, nounFor, plural } from '../../text/words.ts';
import { countOf } from './count.ts';
import type { Rule, RuleOf, Unit } from './rule.ts';

export const UNIT_NAMES: Record<Unit, string> = {
  characters: 'character',
  words: 'word',
  sentences: 'sentence',
  lines: 'line',
  paragraphs: 'paragraph',
  bullets: 'bullet point',
  numbered: 'numbered item',
  items: 'list item',
};

export const MARKS: Record<RuleOf<'without'>['marks'], { name: string; pattern: RegExp }> = {
  commas: { name: 'comma', pattern: /[,，]/g },
  digits: { name: 'digit', pattern: /\p{Nd}/gu },
  exclamations: { name: 'exclamation mark', pattern: /[!！]/g },
};

// Words, and each other mark on its own. Quotes and Markdown emphasis are mere dressing.
const PIECE = /[\p{L}\p{N}][\p{L}\p{M}\p{N}]*|[^\s"'“”‘’*_`#]/gu;
const SHOWN_WORDS = 6;

/** How `text` breaks `rule`, in a sentence fit for a person or a model; null if it keeps it. */
export function faultIn(text: string, rule: Rule): string | null {
  if (text.trim() === '') return 'The reply is empty.';
  switch (rule.kind) {
    case 'count':
      return countFault(text, rule);
    case 'include':
      return includeFault(text, rule);
    case 'exclude':
      return usesOf(rule.phrase, text) > 0 ? `The reply must not use "${rule.phrase}".` : null;
    case 'start':
    case 'end':
      return edgeFault(text, rule);
    case 'case':
      return caseFault(text, rule);
    case 'without':
      return markFault(text, rule);
    case 'json':
      return jsonFault(text, rule);
  }
}

function countFault(text: string, rule: RuleOf<'count'>): string | null {
  const { of, least = 0, most = Infinity } = rule;
  const count = countOf(of, text);
  if (count >= least && count <= most) return null;
  const bound = count < least ? `at least ${least}` : `at most ${most}`;
  const wanted = least === most ? `exactly ${least}` : bound;
  return `The reply has ${plural(count, UNIT_NAMES[of])}, but must have ${wanted}.`;
}

function piecesOf(text: string): string[] {
  return text.normalize().toLowerCase().match(PIECE) ?? [];
}

export function usesOf(phrase: string, text: string): number {
  const wanted = piecesOf(phrase);
  if (wanted.length === 0) return text.split(phrase).length - 1;
  const spaced = (pieces: string[]): string => pieces.map((piece) => ` ${piece} `).join('');
  return spaced(piecesOf(text)).split(spaced(wanted)).length - 1;
}

function includeFault(text: string, { phrase, times = 1 }: RuleOf<'include'>): string | null {
  const uses = usesOf(phrase, text);
  if (uses >= times) return null;
  if (times === 1) return `The reply must use "${phrase}", but does not.`;
  return `The reply uses "${phrase}" ${plural(uses, 'time')}, but must do so at least ${times} times.`;
}

function edgeFault(text: string, { kind, phrase }: RuleOf<'start' | 'end'>): string | null {
  const fromEdge = (pieces: string[]): string[] => (kind === 'end' ? pieces.toReversed() : pieces);
  const wanted = fromEdge(piecesOf(phrase));
  const found = fromEdge(piecesOf(text));
  // A phrase of words may be followed by a full stop, or come after a bullet.
  const offset =
    wanted.length > 0 && hasLetterOrDigit(wanted[0]) ? found.findIndex(hasLetterOrDigit) : 0;
  const kept =
    wanted.length > 0
      ? wanted.every((piece, index) => found[offset + index] === piece)
      : text.trim()[`${kind}sWith`](phrase);
  if (kept) return null;
  const edge = fromEdge(fromEdge(text.trim().split(/\s+/)).slice(0, SHOWN_WORDS)).join(' ');
  return `The reply must ${kind} with "${phrase}", but ${kind}s with "${edge}".`;
}

function caseFault(text: string, { letters }: RuleOf<'case'>): string | null {
  const wanted = letters === 'lower' ? 'lower case' : 'capital letters';
  if (!/\p{L}/u.test(text)) return `The reply must be in ${wanted}, but has no letters.`;
  const other = letters === 'lower' ? /\p{Lu}/u : /\p{Ll}/u;
  const word = text.match(/[\p{L}\p{M}]+/gu)?.find((candidate) => other.test(candidate));
  return word ? `The reply must be all in ${wanted}, but has "${word}".` : null;
}

function markFault(text: string, { marks }: RuleOf<'without'>): string | null {
  const { name, pattern } = MARKS[marks];
  const count = text.match(pattern)?.length ?? 0;
  return count > 0 ? `The reply has ${plural(count, name)}, but must have none.` : null;
}

function jsonFault(text: string, { keys = [] }: RuleOf<'json'>): string | null {
  const whole = text.trim();
  let value: unknown;
  try {
    value = JSON.parse(withoutFence(whole));
  } catch {
    // The parser's own message differs between engines, and a run must repeat anywhere.
    return /^(?:```[a-z]*\s+)?[[{]/i.test(whole)
      ? 'The reply is not valid JSON: it has a syntax error, or text after the JSON.'
      : 'The reply must be JSON alone, but starts with other text.';
  }
  if (typeof value !== 'object' || value === null) {
    return 'The reply must be a JSON object or array, but is a single value.';
  }
  if (keys.length > 0 && Array.isArray(value)) {
    return 'The reply must be a JSON object, but is an array.';
  }
  const missing = keys.filter((key) => !Object.hasOwn(value, key)).map((key) => `"${key}"`);
  if (missing.length === 0) return null;
  return `The JSON lacks the ${nounFor(missing.length, 'key')} ${missing.join(', ')}.`;
}
