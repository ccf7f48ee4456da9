import { checkHouseRules } from '../../checks/house-rules.ts';
import { breachOf, demandOf } from '../../instructions/breach.ts';
import { countOf } from '../../instructions/count.ts';
import type { Rule, RuleOf } from '../../instructions/rule.ts';
import { capitalised, phraseSpans, sentenceSpans } from '../../instructions/spans.ts';
import { textOf, type Token } from '../../../engine/model.ts';
import { countRules, LIST_MARKER, markerOf, wholeBefore } from './layout.ts';
import { breachesOf, ruleOf, type Demands } from './text.ts';

/** Text for the model to go on from, and where it is to stop. */
export interface Steer {
  start: string;
  stop?: string[];
}

// A model that has finished would only finish again, unless its next sentence is begun for it.
const CONNECTIVES = ['Also', 'In addition', 'Finally', 'Overall'];

/** How the rules say that a reply begins; empty where they leave that open. */
export function openingFor(rules: Rule[]): string {
  const json = ruleOf(rules, 'json');
  if (json) return json.keys ? `{${JSON.stringify(json.keys[0])}:` : '{"';
  const start = ruleOf(rules, 'start');
  if (start) return capitalised(start.phrase);
  const list = countRules(rules).find(
    ({ of, least }) => least && (of === 'bullets' || of === 'numbered'),
  );
  return list ? markerOf(list.of as 'bullets' | 'numbered', 0) : '';
}

/** Ways to steer the model past the faults of `text`, best first. `tokens` are what it wrote. */
export function steersFor(text: string, tokens: Token[], demands: Demands): Steer[] {
  const { rules } = demands;
  const broken = breachesOf(text, rules).map(({ rule }) => rule);
  const json = ruleOf(broken, 'json');
  if (json) return [nextKey(text, json) ?? { start: openingFor(rules) }];
  if (ruleOf(broken, 'start')) return [{ start: openingFor(rules) }];

  const body = withoutClosing(text, rules);
  const tooFew = countRules(broken).filter(({ of, least = 0 }) => countOf(of, text) < least);
  return [
    ...detours(tokens, demands),
    ...tooFew.map((rule) => onward(body, rule, rules)),
    ...broken.flatMap((rule) => (rule.kind === 'include' ? [sentenceOn(body, rule, rules)] : [])),
  ];
}

/** The faults of a reply, worded for the model. */
export function feedbackOn(text: string, { rules, house }: Demands): string {
  const faults = [...breachesOf(text, rules), ...checkHouseRules({ answer: text, house })];
  return [...new Set(faults.map(({ message }) => message))].join(' ');
}

/** What a fresh attempt must mind, given what `text` got wrong. */
export function reminderOf(text: string, { rules, house }: Demands): string {
  const used = house.forbidden.filter((term) => phraseSpans(term, text).length > 0);
  const broken = [
    ...breachesOf(text, rules).map(({ rule }) => rule),
    ...used.map((phrase): Rule => ({ kind: 'exclude', phrase })),
  ];
  const isLong = countRules(broken).some(({ of, most }) => most && countOf(of, text) > most);
  if (broken.length === 0) return 'Be brief.';
  return `I need ${broken.map(demandOf).join(', and ')}.${isLong ? ' Be very brief.' : ''}`;
}

/** Where the first word that must not be used begins. */
export function firstForbidden(text: string, demands: Demands): number | undefined {
  const spans = forbiddenBy(demands).flatMap((phrase) => phraseSpans(phrase, text).slice(0, 1));
  return spans.length > 0 ? Math.min(...spans.map(({ start }) => start)) : undefined;
}

function forbiddenBy({ rules, house }: Demands): string[] {
  const excluded = rules.flatMap((rule) => (rule.kind === 'exclude' ? [rule.phrase] : []));
  return [...excluded, ...house.forbidden];
}

/** Restarts at the first forbidden word, with each word that the model thought next best there. */
function detours(tokens: Token[], demands: Demands): Steer[] {
  const offset = firstForbidden(textOf(tokens), demands);
  if (offset === undefined) return [];
  let end = 0;
  const index = tokens.findIndex(({ text }) => (end += text.length) > offset);
  const { text: taken, alternatives } = tokens[index];
  const before = textOf(tokens.slice(0, index));
  const stems = forbiddenBy(demands).map((phrase) => phrase.toLowerCase());
  const leadsBack = (word: string): boolean =>
    stems.some((stem) => word.startsWith(stem) || (word.length > 2 && stem.startsWith(word)));
  return alternatives
    .filter(({ text }) => text !== taken && /^ ?\p{L}+$/u.test(text))
    .filter(({ text }) => text.startsWith(' ') === taken.startsWith(' '))
    .filter(({ text }) => !leadsBack(text.trim().toLowerCase()))
    .map(({ text }) => ({ start: before + text }));
}

function nextKey(text: string, { keys = [] }: RuleOf<'json'>): Steer | null {
  const isObject = /^\{\s*"/.test(text) && !breachOf(text, { kind: 'json' });
  const key = keys.find((name) => breachOf(text, { kind: 'json', keys: [name] }));
  if (!isObject || key === undefined) return null;
  const gap = /^\{(\s*)/.exec(text)![1] || ' ';
  return { start: `${text.trimEnd().slice(0, -1).trimEnd()},${gap}${JSON.stringify(key)}:` };
}

/** Begins the next item, paragraph, line or sentence. */
function onward(body: string, { of }: RuleOf<'count'>, rules: Rule[]): Steer {
  if (of === 'bullets' || of === 'numbered' || of === 'items') {
    const lines = body.split('\n');
    const last = lines.findLastIndex((line) => LIST_MARKER.test(line.trim()));
    const list = of === 'items' ? (countOf('numbered', body) > 0 ? 'numbered' : 'bullets') : of;
    const count = countOf(list, body);
    if (count === 0) return { start: markerOf(list, 0) };
    return { start: `${lines.slice(0, last + 1).join('\n')}\n${markerOf(list, count)}` };
  }
  if (of === 'lines') return { start: `${body}\nAnd` };
  const connective = CONNECTIVES[countOf('sentences', body) % CONNECTIVES.length];
  const keepsParagraphs = countRules(rules).some((rule) => rule.of === 'paragraphs' && rule.most);
  const isNewParagraph = of === 'paragraphs' || (of === 'words' && !keepsParagraphs);
  return { start: `${body}${isNewParagraph ? '\n\n' : ' '}${connective}` };
}

/** Has the model write a sentence about a missing word: in place of the last, where room is short. */
function sentenceOn(body: string, { phrase }: RuleOf<'include'>, rules: Rule[]): Steer {
  const isTight = countRules(rules).some(({ most }) => most);
  const last = sentenceSpans(body).at(-1) ?? { start: 0, end: 0 };
  const marker = LIST_MARKER.exec(body.slice(last.start))?.[0];
  const takesArticle = /^\p{Ll}+$/u.test(phrase) && !/(?:ly|ever|fore|ways)$/.test(phrase);
  const subject = takesArticle ? `The ${phrase}` : capitalised(phrase);
  const lead = isTight
    ? body.slice(0, wholeBefore(body, last.start) ? last.start : 0) + (marker ?? '')
    : `${body}${marker ? '\n\n' : ' '}`;
  return { start: lead + subject, stop: ['\n'] };
}

function withoutClosing(text: string, rules: Rule[]): string {
  const end = ruleOf(rules, 'end');
  const last = end && !breachOf(text, end) && phraseSpans(end.phrase, text).at(-1);
  return ((last && wholeBefore(text, last.start)) || text).trimEnd();
}
