import { checkHouseRules } from '../../../checks/house-rules.ts';
import { fidelityOf, hasContentOfItsOwn, isRestatement } from '../../../content.ts';
import { breachOf } from '../../../checks/instructions/breach.ts';
import type { Rule } from '../../../checks/instructions/rule.ts';
import { capitalised, VERBATIM } from '../../../checks/instructions/spans.ts';
import { faultiness, ruleOf, type Demands } from './demands.ts';
import { laidOut, withoutPreamble } from './layout.ts';
import { spellNumbers } from './numbers.ts';

// Another case would make 5 mW into 5 MW.
const CASED_UNIT = /(?<=\d ?)[mMkKGT]?(?:[WBbVAJ]|Wh|Hz|Pa)\b|(?<=\d ?)(?:m[gLlm]|M[gm]?)\b/;
const KEPT_AS_WRITTEN = new RegExp(`(${VERBATIM.source}|${CASED_UNIT.source})`, 'u');
// Any other comma may carry meaning: "No, children are welcome".
const IDLE_COMMA =
  /,(?= (?:and|but|or|so|yet) )|(?<=(?:^|[.!?] )(?:Also|Finally|Overall|Therefore|Additionally|Moreover|Furthermore|Meanwhile|Unfortunately)),/gm;
const NAME_OR_NUMBER =
  /\p{Lu}[\p{L}\p{M}]+(?:[ -]\p{Lu}[\p{L}\p{M}]+){0,5}|[-−]?\p{Sc}?\d+(?:[.,:/]\d+)*(?:%| ?°[CF]?)?/gu;
const SOUNDS_A_VOWEL =
  /^(?:[Hh](?:our|onest|onou?r|eir)|[AEFHILMNORSX](?![a-z])|(?![Uu](?:ni[^mn]|[rst][aeiou])|U[A-Z]|[Ee]u|[Oo]nc?e\b)[AEIOUaeiou8])/;

/** The text after every edit that cannot change its meaning and brings it nearer to the demands. */
export function edited(text: string, demands: Demands): string {
  const { rules } = demands;
  const better = (current: string, edit: string): string =>
    faultiness(edit, demands) < faultiness(current, demands) ? edit : current;
  const json = ruleOf(rules, 'json');
  if (json) {
    const bare = better(text, bareJson(text, json.keys ?? []));
    return better(bare, respelled(bare, demands));
  }
  const laid = laidOut(text, rules);
  const bodies = [text, laid, withoutPreamble(laid)].map((body) => framed(body, demands));
  // Most of these are the same text, and each costs a pass of the checks.
  return [...new Set([text, ...bodies, bareAnswer(text, demands)])]
    .map((body) => respelled(body, demands))
    .reduce(better, text);
}

/** "Tokyo", where every other word of the answer only repeats the question. */
function bareAnswer(text: string, { question }: Demands): string {
  const isBare = (name: string): boolean =>
    !question.includes(name) && isRestatement(text, name, question);
  return text.match(NAME_OR_NUMBER)?.find(isBare) ?? text;
}

/** Adds a closing phrase, and an opening one that can stand before any sentence. */
function framed(body: string, { rules, question }: Demands): string {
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
  // "Yes." in front of a no would be a claim of its own.
  const isClaim = text !== body && fidelityOf(body, text, { question }) === 'changed';
  return isClaim ? body : text;
}

function respelled(text: string, { rules, house }: Demands): string {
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
    .reduce(inProse, result + text.slice(from));
}

function withArticleFor(term: string, before: string): string {
  // A capital A inside a sentence is a name, as in "plan A".
  const article = /(?:(?<![\p{L}\p{N}])(a)|(?<=^|[.!?:] |\n|[-*"“] ?)(A))n?( [*_"“]{0,2})$/u;
  return before.replace(article, SOUNDS_A_VOWEL.test(term) ? '$1$2n$3' : '$1$2$3');
}

function inProse(text: string, rule: Rule): string {
  // Whether a number stands alone depends on what is beside it, so this one reads the whole text.
  if (rule.kind === 'without' && rule.marks === 'digits') return spellNumbers(text);
  return text
    .split(KEPT_AS_WRITTEN)
    .map((part, index) => (index % 2 === 0 ? spelledFor(part, rule) : part))
    .join('');
}

function spelledFor(prose: string, rule: Rule): string {
  if (rule.kind === 'case') {
    return rule.letters === 'lower' ? prose.toLowerCase() : prose.toUpperCase();
  }
  if (rule.kind === 'without' && rule.marks === 'commas') return prose.replace(IDLE_COMMA, '');
  // After a digit it may be a factorial.
  return prose.replace(/\?[!！]+/g, '?').replace(/(?<![\d!])[!！]+(?=["”’)*_]*(?:\s|$))/g, '.');
}

/** The JSON alone where only courtesy is round it, with keys that differ only in case put right. */
function bareJson(text: string, keys: string[]): string {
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
