import { checkHouseRules } from '../../checks/house-rules.ts';
import type { HouseRules } from '../../house-rules.ts';
import { breachOf, type Breach } from '../../instructions/breach.ts';
import type { Rule, RuleOf } from '../../instructions/rule.ts';
import { capitalised, VERBATIM } from '../../instructions/spans.ts';
import { laidOut, trimmed, withoutPreamble } from './layout.ts';
import { spellNumbers } from './numbers.ts';

/** All that code can hold a reply to. */
export interface Demands {
  rules: Rule[];
  house: HouseRules;
}

export function breachesOf(text: string, rules: Rule[]): Breach[] {
  return rules.flatMap((rule) => breachOf(text, rule) ?? []);
}

export function ruleOf<Kind extends Rule['kind']>(
  rules: Rule[],
  kind: Kind,
): RuleOf<Kind> | undefined {
  return rules.find((rule): rule is RuleOf<Kind> => rule.kind === kind);
}

/** The whole part counts the faults; the fraction grows with how far they are from mended. */
export function faultiness(text: string, { rules, house }: Demands): number {
  const breaches = breachesOf(text, rules);
  const distance = breaches.reduce((total, breach) => total + breach.distance, 0);
  const faults = breaches.length + checkHouseRules({ answer: text, house }).length;
  return faults + distance / (distance + 1);
}

/** The text after every edit that keeps its meaning and brings it nearer to the demands. */
export function edited(text: string, demands: Demands): string {
  const { rules } = demands;
  const better = (current: string, edit: string): string =>
    edit.trim() !== '' && faultiness(edit, demands) < faultiness(current, demands) ? edit : current;
  const json = ruleOf(rules, 'json');
  if (json) {
    const bare = better(text, jsonIn(text, json.keys ?? []));
    return better(bare, respelled(bare, demands));
  }
  const finished = (body: string): string => respelled(framed(body, rules), demands);
  const laid = laidOut(text, rules);
  const bodies = [text, laid, withoutPreamble(laid), trimmed(laid, rules, finished)];
  return [respelled(text, demands), ...bodies.map((body) => body && finished(body))].reduce(
    better,
    text,
  );
}

/** Adds a closing phrase, and an opening one that can stand before any sentence. */
function framed(body: string, rules: Rule[]): string {
  const phraseFor = (kind: 'start' | 'end'): string => {
    const rule = ruleOf(rules, kind);
    return rule && /\p{L}/u.test(rule.phrase) && breachOf(body, rule) ? rule.phrase : '';
  };
  const [opening, closing] = [phraseFor('start'), phraseFor('end')];
  const countsLines = rules.some(
    (rule) => rule.kind === 'count' && (rule.of === 'lines' || rule.of === 'paragraphs'),
  );
  const gap = body.trim().includes('\n') && !countsLines ? '\n\n' : ' ';
  let text = body;
  if (/[.!?:]$/.test(opening)) text = `${opening}${gap}${withoutPreamble(text).trimStart()}`;
  if (closing) {
    const stop = (sentence: string): string => (/[\p{L}\p{N}]$/u.test(sentence) ? '.' : '');
    text = text.trimEnd();
    text += `${gap === ' ' ? stop(text) : ''}${gap}${capitalised(closing)}${stop(closing)}`;
  }
  return text;
}

function respelled(text: string, { rules, house }: Demands): string {
  let result = '';
  let from = 0;
  for (const { start, end, replacement } of checkHouseRules({ answer: text, house })) {
    if (replacement === undefined) continue;
    result += text.slice(from, start) + replacement;
    from = end;
  }
  return rules
    .filter(({ kind }) => kind === 'case' || kind === 'without')
    .sort((a, b) => Number(a.kind === 'case') - Number(b.kind === 'case'))
    .reduce((current, rule) => inProse(current, rule), result + text.slice(from));
}

function inProse(text: string, rule: Rule): string {
  return text
    .split(new RegExp(`(${VERBATIM.source})`))
    .map((part, index) => (index % 2 === 0 ? spelledFor(part, rule) : part))
    .join('');
}

function spelledFor(prose: string, rule: Rule): string {
  if (rule.kind === 'case') {
    return rule.letters === 'lower' ? prose.toLowerCase() : prose.toUpperCase();
  }
  if (rule.kind !== 'without') return prose;
  if (rule.marks === 'digits') return spellNumbers(prose);
  if (rule.marks === 'exclamations') {
    return prose
      .replace(/\?[!！]+/g, '?')
      .replace(/[!！]+(?!=)/g, '.')
      .replace(/(?<=\d)\.(?= =)/g, '!');
  }
  return prose
    .replace(/(?<=\d),(?=\d{3}\b)/g, '')
    .replace(/(?<=\d), (?=\d{1,3}\b)/g, '; ')
    .replace(/[,，](?=\p{L})/gu, ' ')
    .replace(/[,，](?!\d)/g, '');
}

/** The first whole JSON value in a text, with keys that differ only in case put right. */
function jsonIn(text: string, keys: string[]): string {
  const start = text.search(/[[{]/);
  if (start < 0) return '';
  let depth = 0;
  const rest = text.slice(start);
  for (const { 0: piece, index } of rest.matchAll(/"(?:[^"\\\n]|\\.)*"?|[[\]{}]/g)) {
    if (piece.startsWith('"')) continue;
    depth += '[{'.includes(piece) ? 1 : -1;
    if (depth > 0) continue;
    const plain = (key: string): string => key.toLowerCase().replace(/[ _-]/g, '');
    return rest
      .slice(0, index + 1)
      .replace(
        /"((?:[^"\\\n]|\\.)*)("\s*:|"?)|,(?=\s*[\]}])/g,
        (found, name?: string, close?: string) => {
          if (name === undefined) return '';
          const key = close?.endsWith(':') && keys.find((wanted) => plain(wanted) === plain(name));
          return key ? `${JSON.stringify(key)}:` : found;
        },
      );
  }
  return '';
}
