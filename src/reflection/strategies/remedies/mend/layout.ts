import { hasContentOfItsOwn } from '../../../content.ts';
import { breachOf } from '../../../checks/instructions/breach.ts';
import { countOf, SENTENCE_END } from '../../../checks/instructions/count.ts';
import type { Rule, RuleOf } from '../../../checks/instructions/rule.ts';
import { sentenceSpans } from '../../../checks/instructions/spans.ts';
import { countRules } from './demands.ts';

export const LIST_MARKER = /^(?:[-*+•–]|\d{1,3}[.)]) +/;

const PREAMBLE =
  /^\s*(?:(?:sure|certainly|of course|absolutely|okay)(?:[!.]|,(?= here)) *)?(?:here(?:'s|’s| is| are)\b[^\n:]{0,200}:(?= *\n))?\s*/i;

export const markerOf = (list: 'bullets' | 'numbered', index: number): string =>
  list === 'bullets' ? '-' : `${index + 1}.`;

/** Without a "Sure! Here is your poem:", which answers nothing. */
export function withoutPreamble(text: string): string {
  const [preamble] = PREAMBLE.exec(text)!;
  return (!hasContentOfItsOwn(preamble) && text.slice(preamble.length)) || text;
}

/** The same sentences, as the list, the prose, the lines or the paragraphs that the rules want. */
export function laidOut(text: string, rules: Rule[]): string {
  // Code, tables and nested lists hold meaning in their layout.
  if (/```|^\s*\||^(?: {2}|\t)/m.test(text)) return text;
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
    const items = sentences.map((one) => (isItem(one) ? marker() + one : one));
    // One sentence with a dash before it is no list.
    return index < 2 ? text : items.join('\n');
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

const isItem = (sentence: string): boolean => !/:\**$|^#/.test(sentence);

function asProse(lines: string[]): string {
  return lines
    .map((line) => line.trim().replace(LIST_MARKER, ''))
    .filter(Boolean)
    .map((line) => (/[\p{L}\p{N})]$/u.test(line) ? `${line}.` : line))
    .join(' ');
}
