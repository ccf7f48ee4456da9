import { COUNT, parseCount } from '../../text/numbers.ts';
import {
  FORBIDS,
  isDoublyNegated,
  isNegated,
  isOfWholeReply,
  mentionsOf,
  type Mention,
} from './context.ts';
import { QUOTE, REPLY, WORK } from './directives.ts';
import type { Rule } from './rule.ts';

const LONGEST_PHRASE = 200;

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
  `\\b(?:${EDGE_VERB}(?: off)?(?: (?:it|everything|(?:your|the|every|each|all) (?:whole |entire |full |final )?(?:${REPLY}|${WORK})))?(?: off)?(?: exactly)? (?:with|on|by (?:saying|writing))` +
    `|(?:(?<first>first|opening)|last|final|closing) (?:\\w+ )?(?:words?|sentence|line|phrase)(?: of (?:your|the)(?: entire| whole)? ${WORK})? (?:(?:must|should|has to|have to|needs? to) be|is|are))` +
    `:?(?: exactly)?(?: (?:the|this|these))?(?: (?:exact|following|precise)){0,2}(?:(?: (?:words?|phrase|sentence|line|question|text|greeting|sign-off))?(?: exactly| of)?[:,]? (?<quoted>${QUOTE})` +
    `| word:? (?<one>${BARE})| (?:words|phrase|sentence|line): (?<rest>[^«]+$)| an? (?<mark>question(?: mark)?|exclamation (?:mark|point))(?=$|[,;]| and))`,
  'gi',
);
const NAMES_THE_REPLY = new RegExp(
  `^(?:write|compose|draft)\\b|\\b(?:${WORK}|sure|ensure)\\b`,
  'i',
);
// After a closing phrase these say that nothing follows it, or begin another instruction.
const NOTHING_FOLLOWS =
  /^(?:$|[;)]|,? (?:and |but |with )?(?:nothing|no|do|don't|never|avoid|use|using|keep|write|make|start|begin|include|mention|stay|be|have|contain|without|exactly|as (?:the|your)|at the|on (?:a|its)|in)\b)/i;

/** The words that a reply must have or must not, and those that it must start or end with. */
export function wordingIn(directive: string, quotes: string[]): Rule[] {
  const phrasesOf = ({ groups }: Mention): string[] =>
    listed(groups.quoted ?? groups.several ?? groups.one!, quotes);

  const required = (mention: Mention): Rule[] => {
    const { which = '', quoted, several } = mention.groups;
    const times = TIMES.exec(mention.after)?.groups ?? {};
    const isChoice = /^(?:any|either|one)\b/i.test(which) || / or /i.test(quoted ?? several ?? '');
    if (isChoice || times.capped || times.orLess) return [];
    const isCounted = Boolean(times.word ?? times.number);
    if (!isCounted && /^ (?:as|for|to|if|when|where|instead)\b/i.test(mention.after)) return [];
    const byWord = ['once', 'twice', 'thrice'].indexOf(times.word?.toLowerCase()) + 1;
    const count = times.number ? parseCount(times.number) : byWord;
    return phrasesOf(mention).map((phrase) => ({
      kind: 'include',
      phrase,
      ...(count > 1 && { times: count }),
    }));
  };
  const forbidden = (mention: Mention): Rule[] =>
    TIMES.test(mention.after) ||
    /^ (?:too|as|to|when|if|at the|so|for|after|before|more|twice)\b/i.test(mention.after)
      ? []
      : phrasesOf(mention).map((phrase) => ({ kind: 'exclude', phrase }));

  return [
    ...mentionsOf(REQUIRED, directive).filter(isRequirement).flatMap(required),
    ...mentionsOf(FORBIDDEN, directive)
      .filter((mention) => !isDoublyNegated(mention))
      .flatMap(forbidden),
    ...[PASSIVE, LABELLED]
      .flatMap((pattern) => mentionsOf(pattern, directive))
      .filter(({ clause }) => /^(?:(?:make sure|ensure|be sure)(?: that)? )?$/i.test(clause))
      .flatMap((mention) => {
        const { not, never, banned } = mention.groups;
        return (not ?? never ?? banned) ? forbidden(mention) : required(mention);
      }),
    ...mentionsOf(EDGE, directive).flatMap((mention) => edgeOf(mention, quotes)),
  ];
}

/** The members of a list that `LIST` matched. */
export function listed(list: string, quotes: string[]): string[] {
  const members = list.includes('«')
    ? list.match(/\d+/g)!.map((index) => quotes[Number(index)].replace(/(?<=\p{L})[.,]$/u, ''))
    : list.split(new RegExp(`${AND}|, `, 'i'));
  return members.filter(isPhrase);
}

function isPhrase(text: string): boolean {
  return text !== '' && text.length <= LONGEST_PHRASE && !/[\n<[{]|\.\.\.|…|__/.test(text);
}

function isRequirement(mention: Mention): boolean {
  const isOtherUse =
    /(?:\b(?:start|begin|open|end|finish|clos|conclud|replac|rhym|swap|confus|wrong)\w*(?: \S+){0,3}|\bnot|n't|\bavoid\w*|\bfrom|\bnever|\bwithout(?: ever)?|\b(?:may|can|could)|allowed to) $/i;
  return !isNegated(mention) && !isOtherUse.test(mention.clause);
}

function edgeOf(mention: Mention, quotes: string[]): Rule[] {
  const { start, first, quoted, one, rest, mark } = mention.groups;
  const kind = (start ?? first) ? 'start' : 'end';
  // "..., starting with «0»" goes with whatever came before the comma.
  const lead = /^\w+ing\b/.test(mention.words)
    ? mention.before.replace(/, $/, ' ')
    : mention.clause;
  const clause = lead.replace(/(?:that|which|the|your)(?: very)? $/i, '');
  if (isNegated(mention) || !isOfWholeReply({ ...mention, clause })) return [];
  // "A word that starts with «0»" is about the word.
  if (/\b(?:that|which) $/i.test(mention.clause) && !NAMES_THE_REPLY.test(clause)) return [];
  if (/^,? or\b/i.test(mention.after)) return [];
  if (kind === 'end' && !NOTHING_FOLLOWS.test(mention.after)) return [];
  if (mark) return kind === 'end' ? [{ kind, phrase: /^q/i.test(mark) ? '?' : '!' }] : [];
  const written = quoted ? quotes[Number(quoted.slice(1, -1))] : (one ?? rest!);
  // The full stop inside the quotes round one word is the prompt's own.
  const phrase = written.replace(/^(\p{L}+)\.$/u, '$1');
  return isPhrase(phrase) && !/^\p{L}$/u.test(phrase) ? [{ kind, phrase }] : [];
}
