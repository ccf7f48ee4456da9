import * as v from 'valibot';
import { withoutFence } from '../../text/markup.ts';
import { hasLetterOrDigit, nounFor, plural, spansOf, type TextSpan } from '../../text/words.ts';
import { countOf, UNIT_NAMES, type Unit } from './count.ts';

export const MAX_RULES = 100;
const MAX_PHRASE_LENGTH = 1000;

const Count = v.pipe(v.number(), v.integer(), v.minValue(0));
const Phrase = v.pipe(
  v.string(),
  v.trim(),
  v.nonEmpty('A phrase cannot be empty'),
  v.maxLength(MAX_PHRASE_LENGTH),
);

const CountRule = v.pipe(
  v.strictObject({
    kind: v.literal('count'),
    of: v.picklist(Object.keys(UNIT_NAMES) as Unit[]),
    least: v.optional(Count),
    most: v.optional(Count),
  }),
  v.check(({ least, most }) => (least ?? most) !== undefined, 'Give "least", "most" or both'),
  v.check(({ least = 0, most = Infinity }) => least <= most, '"least" cannot be above "most"'),
);

export const RuleSchema = v.variant('kind', [
  CountRule,
  v.strictObject({
    kind: v.literal('include'),
    phrase: Phrase,
    times: v.optional(v.pipe(Count, v.minValue(1))),
  }),
  v.strictObject({ kind: v.literal('exclude'), phrase: Phrase }),
  v.strictObject({ kind: v.literal('start'), phrase: Phrase }),
  v.strictObject({ kind: v.literal('end'), phrase: Phrase }),
  v.strictObject({ kind: v.literal('case'), letters: v.picklist(['lower', 'upper']) }),
  v.strictObject({
    kind: v.literal('without'),
    marks: v.picklist(['commas', 'digits', 'exclamations']),
  }),
  v.strictObject({ kind: v.literal('json'), keys: v.optional(v.array(v.string())) }),
]);

export function listOfRules<Member>(
  member: v.GenericSchema<unknown, Member>,
): v.GenericSchema<unknown[], Member[]> {
  return v.pipe(
    v.array(member),
    v.nonEmpty('Give at least one rule'),
    v.maxLength(MAX_RULES, `Give at most ${MAX_RULES} rules`),
  );
}

/** An instruction about the form of a reply that code can verify. */
export type Rule = v.InferOutput<typeof RuleSchema>;
export type RuleOf<Kind extends Rule['kind']> = Extract<Rule, { kind: Kind }>;

export const MARKS: Record<RuleOf<'without'>['marks'], { name: string; pattern: RegExp }> = {
  commas: { name: 'comma', pattern: /[,，]/g },
  digits: { name: 'digit', pattern: /\p{Nd}/gu },
  exclamations: { name: 'exclamation mark', pattern: /[!！]/g },
};

// A word, or any other single mark. Quotes and Markdown emphasis are ignored.
const TOKEN = /[\p{L}\p{N}][\p{L}\p{M}\p{N}]*|[^\s"'“”‘’*_`#]/gu;
const SHOWN_WORDS = 6;

/**
 * Verifies a rule strictly, as the constraints scorer does. Returns a sentence that says how `text`
 * breaks it, or null.
 */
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

function tokenise(text: string): string[] {
  return text.normalize().toLowerCase().match(TOKEN) ?? [];
}

export function usesOf(phrase: string, text: string): number {
  const wanted = tokenise(phrase);
  if (wanted.length === 0) return text.split(phrase).length - 1;
  const spaced = (pieces: string[]): string => pieces.map((piece) => ` ${piece} `).join('');
  return spaced(tokenise(text)).split(spaced(wanted)).length - 1;
}

function includeFault(text: string, { phrase, times = 1 }: RuleOf<'include'>): string | null {
  const uses = usesOf(phrase, text);
  if (uses >= times) return null;
  if (times === 1) return `The reply must use "${phrase}", but does not.`;
  return `The reply uses "${phrase}" ${plural(uses, 'time')}, but must do so at least ${times} times.`;
}

function edgeFault(text: string, { kind, phrase }: RuleOf<'start' | 'end'>): string | null {
  const fromEdge = (pieces: string[]): string[] => (kind === 'end' ? pieces.toReversed() : pieces);
  const wanted = fromEdge(tokenise(phrase));
  const found = fromEdge(tokenise(text));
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

export function wordInWrongCase(text: string, { letters }: RuleOf<'case'>): TextSpan | undefined {
  const wrong = letters === 'lower' ? /\p{Lu}/u : /\p{Ll}/u;
  return spansOf(/[\p{L}\p{M}]+/gu, text).find((word) => wrong.test(word.text));
}

function caseFault(text: string, rule: RuleOf<'case'>): string | null {
  const wanted = rule.letters === 'lower' ? 'lower case' : 'capital letters';
  if (!/\p{L}/u.test(text)) return `The reply must be in ${wanted}, but has no letters.`;
  const word = wordInWrongCase(text, rule);
  return word ? `The reply must be all in ${wanted}, but has "${word.text}".` : null;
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
