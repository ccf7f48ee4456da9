import { breachOf, lastFitting, sureCount } from '../../instructions/breach.ts';
import { countOf, SENTENCE_END } from '../../instructions/count.ts';
import type { Rule, RuleOf } from '../../instructions/rule.ts';
import { sentenceSpans } from '../../instructions/spans.ts';

export const LIST_MARKER = /^(?:[-*+•–]|\d{1,3}[.)]) +/;

const PREAMBLE =
  /^\s*(?:(?:sure|certainly|of course|absolutely|okay)(?:[!.]|,(?= here)) *)?(?:here(?:'s|’s| is| are)\b[^\n:]{0,200}:(?= *\n))?\s*/i;
// Working that leads up to its answer cannot lose its end.
const CONCLUSION = /=|\\boxed|\b(?:the|final) answer\b|^(?:so|therefore|thus)\b.{0,200}\d/im;
const FEWEST_WORDS_KEPT = 3;

export const countRules = (rules: Rule[]): RuleOf<'count'>[] =>
  rules.filter((rule) => rule.kind === 'count');

export const markerOf = (list: 'bullets' | 'numbered', index: number): string =>
  list === 'bullets' ? '-' : `${index + 1}.`;

/** Without a "Sure! Here is your poem:", which answers nothing. */
export function withoutPreamble(text: string): string {
  return text.replace(PREAMBLE, '') || text;
}

/** The same sentences, as the list, the prose, the lines or the paragraphs that the rules want. */
export function laidOut(text: string, rules: Rule[]): string {
  if (text.includes('```')) return text;
  return countRules(rules).reduce(
    (current, rule) => (breachOf(current, rule) ? relaid(current, rule) : current),
    text,
  );
}

function relaid(text: string, { of, least = 0, most = Infinity }: RuleOf<'count'>): string {
  const body = withoutPreamble(text).trim();
  const lines = body.split('\n');
  const isList = lines.some((line) => LIST_MARKER.test(line));
  const sentences = sentenceSpans(body).map(({ start, end }) => body.slice(start, end));

  if (of === 'bullets' || of === 'numbered') {
    if (most === 0) return asProse(lines);
    if (countOf(of, text) > 0) return text;
    let index = 0;
    const marker = (): string => `${markerOf(of, index++)} `;
    if (isList) return lines.map((line) => line.replace(LIST_MARKER, marker)).join('\n');
    const items = sentences.filter((sentence) => !sentence.endsWith(':'));
    // One sentence with a dash before it is no list.
    return items.length < 2 ? text : items.map((item) => marker() + item).join('\n');
  }
  if (of !== 'lines' && of !== 'paragraphs') return text;
  const count = countOf(of, body);
  if (count >= least && count <= most) return body;
  const gap = of === 'lines' ? '\n' : '\n\n';
  const isProse = !isList && sentences.every((sentence) => SENTENCE_END.test(sentence));
  if (!isProse || (of === 'lines' && count > most)) return text;
  const groups = Math.min(count < least ? least : most, sentences.length);
  const edge = (group: number): number => Math.ceil((group * sentences.length) / groups);
  return Array.from({ length: groups }, (_, group) =>
    sentences.slice(edge(group), edge(group + 1)).join(' '),
  ).join(gap);
}

function asProse(lines: string[]): string {
  return lines
    .map((line) => line.trim().replace(LIST_MARKER, ''))
    .filter(Boolean)
    .map((line) => (/[\p{L}\p{N})]$/u.test(line) ? `${line}.` : line))
    .join(' ');
}

/**
 * The longest run of whole sentences or items that keeps every upper limit once it is `finished`.
 * Empty where there is none, or where the rest cannot be spared.
 */
export function trimmed(text: string, rules: Rule[], finished: (body: string) => string): string {
  const limits = countRules(rules).filter(({ most }) => most);
  const body = withoutPreamble(text);
  const isVerse = limits.some(({ of }) => of === 'lines');
  const upTo = (end: number): string => body.slice(0, end).replace(/[,;]$/, '.');
  const end = lastFitting(cutsIn(body, isVerse), (cut) => {
    const candidate = finished(upTo(cut));
    return limits.every(({ of, most }) => sureCount(of, candidate) <= most!);
  });
  return limits.length > 0 && end !== undefined && canEndAt(body, end) ? upTo(end) : '';
}

/** The whole sentences that come before `offset`; empty where they cannot stand alone. */
export function wholeBefore(text: string, offset: number): string {
  const isClosed = (cut: number): boolean =>
    cut < text.trimEnd().length || SENTENCE_END.test(text.slice(Math.max(0, cut - 5), cut));
  const end = cutsIn(text, false).findLast((cut) => cut <= offset && isClosed(cut));
  return end !== undefined && canEndAt(text, end) ? text.slice(0, end) : '';
}

function cutsIn(text: string, isVerse: boolean): number[] {
  return sentenceSpans(text)
    .filter(({ start, end }) => {
      const sentence = text.slice(start, end);
      if (/:\**$|^#|^\d+\.$/.test(sentence)) return false;
      return isVerse || SENTENCE_END.test(sentence) || LIST_MARKER.test(sentence);
    })
    .map(({ end }) => end);
}

/** Whether the text up to `end` is an answer without the rest. */
function canEndAt(text: string, end: number): boolean {
  const kept = text.slice(0, end);
  const isOpen = (mark: string): boolean => kept.split(mark).length % 2 === 0;
  if (isOpen('```') || isOpen('"') || CONCLUSION.test(text.slice(end).trimStart())) return false;
  const isVerdict = /^\W*(?:yes|no|true|false)\W*$/i.test(kept);
  const isSubstantial = countOf('words', kept) >= FEWEST_WORDS_KEPT || countOf('items', kept) > 0;
  return isVerdict || (isSubstantial && kept.replace(PREAMBLE, '') !== '');
}
