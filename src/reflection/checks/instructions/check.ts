import { sentencesIn } from '../../text/sentences.ts';
import {
  phraseSpans,
  plural,
  spansOf,
  UNSPACED,
  type Span,
  type TextSpan,
} from '../../text/words.ts';
import type { Finding } from '../../trace.ts';
import type { Subject } from '../check.ts';
import { bodyOf, countRangeOf, UNIT_NAMES } from './count.ts';
import { parseInstructions } from './parse.ts';
import { faultIn, MARKS, usesOf, wordInWrongCase, type Rule, type RuleOf } from './rule.ts';

export interface Violation extends Span {
  rule: Rule;
  message: string;
  /** How far the text is from keeping the rule, in the rule's own unit. */
  distance: number;
}

/** One finding for each instruction in the prompt that the answer breaks. */
export function checkInstructions({ question, answer, system }: Subject): Finding[] {
  return parseInstructions(question, system)
    .flatMap((rule) => violationOf(answer, rule) ?? [])
    .map(({ message, start, end }) => ({ check: 'instructions', message, start, end }));
}

/**
 * How and where `text` breaks `rule`. Unlike the strict `faultIn`, it gives the benefit of any
 * doubt.
 */
export function violationOf(text: string, rule: Rule): Violation | null {
  const fault = text.trim() === '' ? null : faultIn(text, rule);
  if (fault === null) return null;
  const violation = (
    fact: string,
    span: Span = edgeWord(text, 'end'),
    distance = 1,
  ): Violation => ({
    rule,
    message: `The prompt asks for ${describeRule(rule)}; ${fact}.`,
    start: span.start,
    end: span.end,
    distance,
  });

  switch (rule.kind) {
    case 'count': {
      const { of, least = 0, most = Infinity } = rule;
      const { low, high } = countRangeOf(of, text) ?? { low: least, high: least };
      if (low > most) return violation(`this has ${low}`, overflow(text, rule), low - most);
      if (high >= least) return null;
      if ((of === 'words' || of === 'sentences') && UNSPACED.test(text)) return null;
      return violation(`this has ${high || 'none'}`, edgeWord(text, 'end'), least - high);
    }
    case 'include': {
      // "Oceans" and "oceanic" use the word "ocean" as well.
      const uses = Math.max(usesOf(rule.phrase, text), formsOf(rule.phrase, text));
      if (uses >= (rule.times ?? 1)) return null;
      const fact = uses > 0 ? `this uses it ${plural(uses, 'time')}` : 'this does not use it';
      return violation(fact, edgeWord(text, 'end'), (rule.times ?? 1) - uses);
    }
    case 'exclude': {
      const uses = usesOf(rule.phrase, text);
      const first = phraseSpans(rule.phrase, text).at(0);
      return violation(`this uses it ${plural(uses, 'time')}`, first, uses);
    }
    case 'start':
    case 'end': {
      if (faultIn(bodyOf(text), rule) === null) return null;
      const word = edgeWord(text, rule.kind);
      return violation(`this ${rule.kind}s with "${word.text}"`, word);
    }
    case 'case': {
      const word = wordInWrongCase(text, rule);
      return word ? violation(`this has "${word.text}"`, word) : null;
    }
    case 'without': {
      const marks = spansOf(MARKS[rule.marks].pattern, text);
      return violation(`this has ${marks.length}`, marks[0], marks.length);
    }
    case 'json': {
      const keys = rule.keys ?? [];
      const isJson = faultIn(text, { kind: 'json' }) === null;
      // The keys may belong to the members of a list, or to a nested object.
      const names = text.replace(/"\s+:/g, '":');
      const lacking = keys.filter((key) => !isJson || !names.includes(`${JSON.stringify(key)}:`));
      if (isJson && lacking.length === 0) return null;
      const fact = fault.replace(/^The/, 'the').replace(/\.$/, '');
      return violation(fact, edgeWord(text, 'start'), lacking.length + (isJson ? 0 : 1));
    }
  }
}

/** What a rule asks for, as a noun phrase. */
export function describeRule(rule: Rule): string {
  switch (rule.kind) {
    case 'count': {
      const { of, least, most } = rule;
      const name = UNIT_NAMES[of];
      if (most === 0) return `no ${name}s`;
      if (most === undefined) return least === 1 ? `${name}s` : `at least ${least} ${name}s`;
      if (least === undefined) return `at most ${plural(most, name)}`;
      return `${least === most ? 'exactly' : `${least} to`} ${plural(most, name)}`;
    }
    case 'include':
      return `a reply that uses "${rule.phrase}"${rule.times ? ` ${rule.times} times` : ''}`;
    case 'exclude':
      return `a reply without "${rule.phrase}"`;
    case 'start':
    case 'end':
      return `a reply that ${rule.kind}s with "${rule.phrase}"`;
    case 'case':
      return rule.letters === 'lower' ? 'lower case only' : 'capital letters only';
    case 'without':
      return `no ${MARKS[rule.marks].name}s`;
    case 'json':
      return rule.keys ? `JSON with the keys "${rule.keys.join('", "')}"` : 'JSON';
  }
}

function formsOf(phrase: string, text: string): number {
  const pieces = text.toLowerCase().split(phrase.toLowerCase()).slice(0, -1);
  if (UNSPACED.test(text)) return pieces.length;
  return pieces.filter((before) => !/\p{L}$/u.test(before.slice(-2))).length;
}

/** The last of `ends`, which rise, up to which `fits` holds; it must hold for all before that. */
function lastFitting(ends: number[], fits: (end: number) => boolean): number | undefined {
  let [low, high] = [0, ends.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (fits(ends[middle])) low = middle + 1;
    else high = middle;
  }
  return ends[low - 1];
}

function overflow(text: string, { of, most = Infinity }: RuleOf<'count'>): Span {
  const isShort = of === 'words' || of === 'characters';
  const spans = isShort ? spansOf(/\S+/g, text) : sentencesIn(text, { cautious: true });
  const ends = spans.map(({ end }) => end);
  const fits = (end: number): boolean => (countRangeOf(of, text.slice(0, end))?.low ?? 0) <= most;
  const kept = lastFitting(ends, fits) ?? 0;
  const { start } = spans.find(({ end }) => end > kept) ?? edgeWord(text, 'end');
  return { start, end: text.trimEnd().length };
}

function edgeWord(text: string, edge: 'start' | 'end'): TextSpan {
  return spansOf(/\S{1,40}/gu, text).at(edge === 'start' ? 0 : -1)!;
}
