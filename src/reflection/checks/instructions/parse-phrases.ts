import { COUNT, parseCount } from '../../text/numbers.ts';
import {
  FORBIDS,
  isDoublyNegated,
  isNegated,
  isOfWholeReply,
  matchesIn,
  type Match,
} from './context.ts';
import { GENRE, QUOTE, REPLY } from './directives.ts';
import type { Rule } from './rule.ts';

const MAX_PHRASE_LENGTH = 200;

// After "the word", these carry the sentence on: they are not the word itself.
const BARE = `(?!(?:in|as|at|of|on|to|for|from|with|that|which|you|i|we|is|are|and|or|the|an?|below|above|given|provided|listed|count|limit|correctly|must|should|it|do|don't|never|use|keep|write|make|end|start|avoid)\\b)[a-zÀ-ɏ][\\wÀ-ɏ'-]*`;
const AND = '(?:,? (?:and|or|nor|as well as)(?: also)?(?: the (?:word|phrase))? )';
const QUOTED_LIST = `\\[?${QUOTE}(?:(?:${AND}|,? )${QUOTE}){0,30}\\]?`;
const BARE_LIST = `${BARE}(?:, ${BARE}){0,30}(?:${AND}${BARE})?`;

/** The source of a pattern for a list of words, quoted or not. */
export const LIST = `(?:${QUOTED_LIST}|${BARE_LIST})`;

const WHICH = `(?:(?:all|both|each|any|either|one)(?: of)? )?(?:(?:the|these|this) )?(?:(?:following|exact|specific|${COUNT}) ){0,2}`;
const NOUN = '(?:(?:key ?)?word|phrase|term|name|expression)';
const WORDS =
  `(?<which>${WHICH})(?:(?:${NOUN}s?(?: like| such as)?:? )?(?<quoted>${QUOTED_LIST})` +
  `|(?<=(?:the|these|following|${COUNT}) )(?:(?:key ?)?word|term)(?:s:? (?<several>${BARE_LIST})|:? (?<one>${BARE})))`;

const REQUIRES =
  '(?:includ(?:e|es|ing)|us(?:e|es|ing)|mention(?:s|ing)?|contain(?:s|ing)?|incorporat(?:e|es|ing)|featur(?:e|es|ing)|repeat|(?:work|fit|slip|weave|working) in|(?:say|put|get|work|has|have|with)(?= the (?:key)?(?:word|phrase)))';
const REQUIRED = new RegExp(`\\b${REQUIRES}:? ${WORDS}`, 'gi');
const FORBIDDEN = new RegExp(`\\b${FORBIDS}:? ${WORDS}`, 'gi');
const PASSIVE = new RegExp(
  `(?:^|(?<=[ (]))${WORDS} (?:(?:(?:must|should|may|has to|have to|needs? to|does|do|can)(?<not> ?not| never|n't)?(?: (?:all|both|each))? |(?<never>never ))?(?:appears?|occurs?|shows? up|comes? up|(?:be|is|are) (?:used|included|mentioned|present|in))|(?:is|are) (?<banned>not allowed|forbidden|banned|off.limits))\\b`,
  'gi',
);
const LABELLED = new RegExp(
  `^(?:(?<banned>(?:forbidden|banned) words?|words to avoid)|required (?:key)?words?|words to (?:use|include)): (?<several>${LIST})`,
  'gi',
);
const TIMES = new RegExp(
  `^(?: (?:in|into) (?:it|(?:your|the) \\w+))?,?(?: for)? (?:(?<capped>at most|no more than|more than|fewer than|less than|up to|only)|at least|exactly|a minimum of|no (?:fewer|less) than)? ?(?:(?<word>once|twice|thrice)|(?<number>${COUNT})(?: or more)? times?)\\b(?<orLess> or (?:less|fewer)| at most)?`,
  'i',
);

const EDGE_VERB =
  '(?:(?<start>start(?:s|ing)?|begin(?:s|ning)?|open(?:s|ing)?|lead)|end(?:s|ing)?|finish(?:es|ing)?|clos(?:e|es|ing)|conclud(?:e|es|ing)|sign(?:ing)? off|wrap up)';
const EDGE = new RegExp(
  `\\b(?:${EDGE_VERB}(?: off)?(?: (?:it|everything|(?:your|the|every|each|all) (?:whole |entire |full |final )?(?:${REPLY}|${GENRE})))?(?: off)?(?: exactly)? (?:with|on|by (?:saying|writing))` +
    `|(?:(?<first>first|opening)|last|final|closing) (?:\\w+ )?(?:words?|sentence|line|phrase)(?: of (?:your|the)(?: entire| whole)? ${GENRE})? (?:(?:must|should|has to|have to|needs? to) be|is|are))` +
    `:?(?: exactly)?(?: (?:the|this|these))?(?: (?:exact|following|precise)){0,2}(?:(?: (?:words?|phrase|sentence|line|question|text|greeting|sign-off))?(?: exactly| of)?[:,]? (?<quoted>${QUOTE})` +
    `| word:? (?<one>${BARE})| (?:words|phrase|sentence|line): (?<rest>[^«]+$)| an? (?<mark>question(?: mark)?|exclamation (?:mark|point))(?=$|[,;]| and))`,
  'gi',
);
const NAMES_THE_REPLY = new RegExp(
  `^(?:write|compose|draft)\\b|\\b(?:${GENRE}|sure|ensure)\\b`,
  'i',
);
// After a closing phrase these say that nothing follows it, or begin another instruction.
const NOTHING_FOLLOWS =
  /^(?:$|[;)]|,? (?:and |but |with )?(?:nothing|no|do|don't|never|avoid|use|using|keep|write|make|start|begin|include|mention|stay|be|have|contain|without|exactly|as (?:the|your)|at the|on (?:a|its)|in)\b)/i;

/** The words that a reply must have or must not, and those that it must start or end with. */
export function parsePhrases(directive: string, quotes: string[]): Rule[] {
  const phrasesOf = ({ groups }: Match): string[] =>
    listMembers(groups.quoted ?? groups.several ?? groups.one!, quotes);

  const required = (match: Match): Rule[] => {
    const { which = '', quoted, several } = match.groups;
    const times = TIMES.exec(match.after)?.groups ?? {};
    const isChoice = /^(?:any|either|one)\b/i.test(which) || / or /i.test(quoted ?? several ?? '');
    if (isChoice || times.capped || times.orLess) return [];
    const isCounted = Boolean(times.word ?? times.number);
    if (!isCounted && /^ (?:as|for|to|if|when|where|instead)\b/i.test(match.after)) return [];
    const byWord = ['once', 'twice', 'thrice'].indexOf(times.word?.toLowerCase()) + 1;
    const count = times.number ? parseCount(times.number) : byWord;
    return phrasesOf(match).map((phrase) => ({
      kind: 'include',
      phrase,
      ...(count > 1 && { times: count }),
    }));
  };
  const forbidden = (match: Match): Rule[] =>
    TIMES.test(match.after) ||
    /^ (?:too|as|to|when|if|at the|so|for|after|before|more|twice)\b/i.test(match.after)
      ? []
      : phrasesOf(match).map((phrase) => ({ kind: 'exclude', phrase }));

  return [
    ...matchesIn(REQUIRED, directive).filter(isRequirement).flatMap(required),
    ...matchesIn(FORBIDDEN, directive)
      .filter((match) => !isDoublyNegated(match))
      .flatMap(forbidden),
    ...[PASSIVE, LABELLED]
      .flatMap((pattern) => matchesIn(pattern, directive))
      .filter(({ clause }) => /^(?:(?:make sure|ensure|be sure)(?: that)? )?$/i.test(clause))
      .flatMap((match) => {
        const { not, never, banned } = match.groups;
        return (not ?? never ?? banned) ? forbidden(match) : required(match);
      }),
    ...matchesIn(EDGE, directive).flatMap((match) => edgeOf(match, quotes)),
  ];
}

/** The members of a list that `LIST` matched. */
export function listMembers(list: string, quotes: string[]): string[] {
  const members = list.includes('«')
    ? list.match(/\d+/g)!.map((index) => quotes[Number(index)].replace(/(?<=\p{L})[.,]$/u, ''))
    : list.split(new RegExp(`${AND}|, `, 'i'));
  return members.filter(isPhrase);
}

function isPhrase(text: string): boolean {
  return text !== '' && text.length <= MAX_PHRASE_LENGTH && !/[\n<[{]|\.\.\.|…|__/.test(text);
}

function isRequirement(match: Match): boolean {
  const isOtherUse =
    /(?:\b(?:start|begin|open|end|finish|clos|conclud|replac|rhym|swap|confus|wrong)\w*(?: \S+){0,3}|\bnot|n't|\bavoid\w*|\bfrom|\bnever|\bwithout(?: ever)?|\b(?:may|can|could)|allowed to) $/i;
  return !isNegated(match) && !isOtherUse.test(match.clause);
}

function edgeOf(match: Match, quotes: string[]): Rule[] {
  const { start, first, quoted, one, rest, mark } = match.groups;
  const kind = (start ?? first) ? 'start' : 'end';
  // "..., starting with «0»" goes with whatever came before the comma.
  const lead = /^\w+ing\b/.test(match.words) ? match.before.replace(/, $/, ' ') : match.clause;
  const clause = lead.replace(/(?:that|which|the|your)(?: very)? $/i, '');
  if (isNegated(match) || !isOfWholeReply({ ...match, clause })) return [];
  // "A word that starts with «0»" is about the word.
  if (/\b(?:that|which) $/i.test(match.clause) && !NAMES_THE_REPLY.test(clause)) return [];
  if (/^,? or\b/i.test(match.after)) return [];
  if (kind === 'end' && !NOTHING_FOLLOWS.test(match.after)) return [];
  if (mark) return kind === 'end' ? [{ kind, phrase: /^q/i.test(mark) ? '?' : '!' }] : [];
  const written = quoted ? quotes[Number(quoted.slice(1, -1))] : (one ?? rest!);
  // The full stop inside the quotes round one word is the prompt's own.
  const phrase = written.replace(/^(\p{L}+)\.$/u, '$1');
  return isPhrase(phrase) && !/^\p{L}$/u.test(phrase) ? [{ kind, phrase }] : [];
}
