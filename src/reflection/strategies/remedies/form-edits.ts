import { brokenFormats } from '../../checks/format.ts';
import { checkHouseRules } from '../../checks/house-rules.ts';
import { violationOf, type Violation } from '../../checks/instructions/check.ts';
import { countOf } from '../../checks/instructions/count.ts';
import type { Rule, RuleOf } from '../../checks/instructions/rule.ts';
import type { HouseRules } from '../../settings.ts';
import { fidelityOf, hasContentOfItsOwn, restatedIn } from '../../text/fidelity.ts';
import { hasFence, LIST_MARKER, VERBATIM } from '../../text/markup.ts';
import { inWords, parseNumeral } from '../../text/numbers.ts';
import { endsWithStop, splitSentences } from '../../text/sentences.ts';
import { capitalised, spansOf } from '../../text/words.ts';

/** Everything that constrains the form of a reply. */
export interface FormRules {
  question: string;
  system?: string;
  rules: Rule[];
  house: HouseRules;
}

const PREAMBLE =
  /^\s*(?:(?:sure|certainly|of course|absolutely|okay)(?:[!.]|,(?= here)) *)?(?:here(?:'s|’s| is| are)\b[^\n:]{0,200}:(?= *\n))?\s*/i;

// A number that stands alone: not "H2O", "3rd", "$5", "10:30", "1/2", "007" or "555 0100".
const PLAIN_NUMBER =
  /(?<![\p{L}\p{N}\p{Sc}:/.,#+^=_−-]|\d\)? )(?!0\d)(\d{1,3}(?:,\d{3}){1,3}|\d{1,4})(?:\.(\d{1,6}))?(%)?(?![\p{L}\p{N}°^!_%]|[:/.,-]\d|\)? \d)/gu;
// "Apollo 11" and "221 Baker Street" are names.
const NAME_BEFORE =
  /(?<!\b(?:In|By|On|At|Of|The|About|Since|Until|Over|Only)) $(?<=\p{Lu}[\p{L}.]* )/u;
const NAME_AFTER = /^ \p{Lu}/u;

// Changing the case of a unit would turn 5 mW into 5 MW.
const CASED_UNIT = /(?<=\d ?)[mMkKGT]?(?:[WBbVAJ]|Wh|Hz|Pa)\b|(?<=\d ?)(?:m[gLlm]|M[gm]?)\b/;
const PROTECTED = new RegExp(`(${VERBATIM.source}|${CASED_UNIT.source})`, 'u');
// Any other comma may carry meaning: "No, children are welcome".
const OPTIONAL_COMMA =
  /,(?= (?:and|but|or|so|yet) )|(?<=(?:^|[.!?] )(?:Also|Finally|Overall|Therefore|Additionally|Moreover|Furthermore|Meanwhile|Unfortunately)),/gm;
const NAME_OR_NUMBER =
  /\p{Lu}[\p{L}\p{M}]+(?:[ -]\p{Lu}[\p{L}\p{M}]+){0,5}|[-−]?\p{Sc}?\d+(?:[.,:/]\d+)*(?:%| ?°[CF]?)?/gu;
const VOWEL_SOUND =
  /^(?:[Hh](?:our|onest|onou?r|eir)|[AEFHILMNORSX](?![a-z])|(?![Uu](?:ni[^mn]|[rst][aeiou])|U[A-Z]|[Ee]u|[Oo]nc?e\b)[AEIOUaeiou8])/;

/** Makes every edit that lowers the form penalty and cannot change the meaning. */
export function applyFormEdits(text: string, form: FormRules): string {
  const { rules } = form;
  const better = (current: string, edit: string): string =>
    formPenalty(edit, form) < formPenalty(current, form) ? edit : current;
  const json = ruleOf(rules, 'json');
  if (json) {
    const bare = better(text, extractJson(text, json.keys ?? []));
    return better(bare, applySpelling(bare, form));
  }
  const laid = applyLayout(text, rules);
  const bodies = [text, laid, withoutPreamble(laid)].map((body) => addEdgePhrases(body, form));
  // Most of these are the same text, and each costs a pass of the checks.
  return [...new Set([text, ...bodies, shortAnswer(text, form)])]
    .map((body) => applySpelling(body, form))
    .reduce(better, text);
}

/** The integer part counts the faults, and the fraction grows with their size. */
export function formPenalty(answer: string, form: FormRules): number {
  const subject = { ...form, answer };
  const violations = violationsOf(answer, form.rules);
  const distance = violations.reduce((total, violation) => total + violation.distance, 0);
  const faults =
    violations.length + checkHouseRules(subject).length + brokenFormats(subject).length;
  return faults + distance / (distance + 1);
}

export function violationsOf(text: string, rules: Rule[]): Violation[] {
  return rules.flatMap((rule) => violationOf(text, rule) ?? []);
}

export function ruleOf<Kind extends Rule['kind']>(
  rules: Rule[],
  kind: Kind,
): RuleOf<Kind> | undefined {
  return rules.find((rule): rule is RuleOf<Kind> => rule.kind === kind);
}

export const countRules = (rules: Rule[]): RuleOf<'count'>[] =>
  rules.filter((rule) => rule.kind === 'count');

export function forbiddenBy({ rules, house }: FormRules): string[] {
  const excluded = rules.flatMap((rule) => (rule.kind === 'exclude' ? [rule.phrase] : []));
  return [...excluded, ...house.forbidden];
}

/**
 * Reduces an answer to a name or number, such as "Tokyo", if the rest only repeats the question.
 */
function shortAnswer(text: string, { question }: FormRules): string {
  const names = (text.match(NAME_OR_NUMBER) ?? []).filter((name) => !question.includes(name));
  return restatedIn(text, names, question) ?? text;
}

/** Adds a closing phrase, and an opening one that can stand before any sentence. */
function addEdgePhrases(body: string, { rules, question }: FormRules): string {
  const phraseFor = (kind: 'start' | 'end'): string => {
    const rule = ruleOf(rules, kind);
    return rule && /\p{L}/u.test(rule.phrase) && violationOf(body, rule) ? rule.phrase : '';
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
  // "Yes." in front of a no would be a claim of its own.
  const isClaim = text !== body && fidelityOf(body, text, { question }) === 'changed';
  return isClaim ? body : text;
}

function applySpelling(text: string, { rules, house }: FormRules): string {
  let result = '';
  let from = 0;
  for (const { start, end, replacement } of checkHouseRules({ answer: text, house })) {
    if (replacement === undefined) continue;
    result += withArticleFor(replacement, text.slice(from, start)) + replacement;
    from = end;
  }
  return rules
    .filter(({ kind }) => kind === 'case' || kind === 'without')
    .sort((a, b) => Number(a.kind === 'case') - Number(b.kind === 'case'))
    .reduce(applyToProse, result + text.slice(from));
}

function withArticleFor(term: string, before: string): string {
  // A capital A inside a sentence is a name, as in "plan A".
  const article = /(?:(?<![\p{L}\p{N}])(a)|(?<=^|[.!?:] |\n|[-*"“] ?)(A))n?( [*_"“]{0,2})$/u;
  return before.replace(article, VOWEL_SOUND.test(term) ? '$1$2n$3' : '$1$2$3');
}

function applyToProse(text: string, rule: Rule): string {
  // Whether a number may be spelt out depends on its neighbours, so this edit reads the whole text.
  if (rule.kind === 'without' && rule.marks === 'digits') return spellNumbers(text);
  return text
    .split(PROTECTED)
    .map((part, index) => (index % 2 === 0 ? applyRule(part, rule) : part))
    .join('');
}

function applyRule(prose: string, rule: Rule): string {
  if (rule.kind === 'case') {
    return rule.letters === 'lower' ? prose.toLowerCase() : prose.toUpperCase();
  }
  if (rule.kind === 'without' && rule.marks === 'commas') return prose.replace(OPTIONAL_COMMA, '');
  // After a digit it may be a factorial.
  return prose.replace(/\?[!！]+/g, '?').replace(/(?<![\d!])[!！]+(?=["”’)*_]*(?:\s|$))/g, '.');
}

/** Removes pleasantries round the JSON and trailing commas, and corrects the spelling of keys. */
function extractJson(text: string, keys: string[]): string {
  const [start, end] = [text.search(/[[{]/), text.search(/[\]}][^\]}]*$/) + 1];
  const chatter = `${text.slice(0, start)}\n${text.slice(end)}`.replace(/```\w*|JSON/g, '');
  if (start < 0 || end <= start || hasContentOfItsOwn(chatter)) return text;
  const plain = (key: string): string => key.toLowerCase().replace(/[ _-]/g, '');
  return text
    .slice(start, end)
    .replace(
      /"((?:[^"\\\n]|\\.)*)("\s*:|"?)|,(?=\s*[\]}])/g,
      (found, name?: string, close?: string) => {
        if (name === undefined) return '';
        const key = close?.endsWith(':') && keys.find((wanted) => plain(wanted) === plain(name));
        return key ? `${JSON.stringify(key)}:` : found;
      },
    );
}

export const markerOf = (list: 'bullets' | 'numbered', index: number): string =>
  list === 'bullets' ? '-' : `${index + 1}.`;

/** Removes a preamble such as "Sure! Here is your poem:". */
function withoutPreamble(text: string): string {
  const [preamble] = PREAMBLE.exec(text)!;
  return (!hasContentOfItsOwn(preamble) && text.slice(preamble.length)) || text;
}

/** Lays the same sentences out as the list, prose, lines or paragraphs that the rules ask for. */
function applyLayout(text: string, rules: Rule[]): string {
  // Code, tables and nested lists hold meaning in their layout.
  if (hasFence(text) || /^\s*\||^(?: {2}|\t)/m.test(text)) return text;
  return countRules(rules).reduce(
    (current, rule) => (violationOf(current, rule) ? layoutFor(current, rule) : current),
    text,
  );
}

function layoutFor(text: string, { of, least = 0, most = Infinity }: RuleOf<'count'>): string {
  const body = withoutPreamble(text).trim();
  const lines = body.split('\n');
  const isList = lines.some((line) => LIST_MARKER.test(line));
  const sentences = splitSentences(body, { cautious: true });

  if (of === 'bullets' || of === 'numbered') {
    if (most === 0) return asProse(lines);
    if (countOf(of, text) > 0) return text;
    let index = 0;
    const marker = (): string => `${markerOf(of, index++)} `;
    if (isList) return lines.map((line) => line.replace(LIST_MARKER, marker)).join('\n');
    const items = sentences.map((one) => (isItem(one) ? marker() + one : one));
    // A single item is not a list.
    return index < 2 ? text : items.join('\n');
  }
  if (of !== 'lines' && of !== 'paragraphs') return text;
  const count = countOf(of, body);
  if (count >= least && count <= most) return body;
  const gap = of === 'lines' ? '\n' : '\n\n';
  const isProse = !isList && sentences.every((sentence) => endsWithStop(sentence));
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

/** Writes numbers in English words, and turns a numbered list into bullets. */
function spellNumbers(text: string): string {
  const verbatim = spansOf(VERBATIM, text);
  const spell = (found: string, whole: string, decimals = '', percent = '', at = 0): string => {
    const before = text.slice(Math.max(0, at - 40), at);
    const after = text.slice(at + found.length, at + found.length + 2);
    const isMarker = /(?:^|\n) *$/.test(before) && /^[.)] /.test(after);
    const isNamed = NAME_BEFORE.test(before) || NAME_AFTER.test(after);
    const isVerbatim = verbatim.some(({ start, end }) => start <= at && at < end);
    if (isMarker || isNamed || isVerbatim) return found;
    const isYear =
      /^1[1-9][1-9]\d$/.test(whole) && /\b(?:in|since|by|until|year|\d,) $/i.test(before);
    const groups = isYear ? [whole.slice(0, 2), whole.slice(2)] : [whole];
    const words = [
      ...groups.map(parseNumeral).map(inWords),
      ...(decimals ? ['point', ...[...decimals].map(Number).map(inWords)] : []),
      ...(percent ? ['per cent'] : []),
    ].join(' ');
    return /(?:^|[.!?] |\n)$/.test(before) ? capitalised(words) : words;
  };
  const spelt = text.replace(PLAIN_NUMBER, spell);
  return verbatim.length > 0 ? spelt : spelt.replace(/^( {0,8})\d{1,2}[.)](?= )/gm, '$1-');
}
