import { COUNT } from '../../text/numbers.ts';
import {
  FORBIDS,
  isDoublyNegated,
  isNegated,
  isOfWholeReply,
  matchesIn,
  type Match,
} from './context.ts';
import { LIST, listMembers } from './parse-phrases.ts';
import type { Rule } from './rule.ts';

const LOWER = '(?:lower[- ]?case(?: letters?)?|small letters)';
const UPPER =
  '(?:upper[- ]?case(?: letters?)?|(?:block )?capital letters?|(?:block )?capitals|caps)';
const BULLETS = '(?:bullet(?:ed)?(?:[- ]point(?:ed)?)? lists?|bullet[- ]points?|bullets)';

const BANS: [source: string, rule: Rule][] = [
  ['commas?', { kind: 'without', marks: 'commas' }],
  ['(?:numeric(?:al)? )?(?:digits?|numerals?)|numbers', { kind: 'without', marks: 'digits' }],
  ['exclamation(?:s| (?:marks?|points?))', { kind: 'without', marks: 'exclamations' }],
  [`${UPPER}|capitali[sz]ation`, { kind: 'case', letters: 'lower' }],
  [LOWER, { kind: 'case', letters: 'upper' }],
  [`${BULLETS}|lists`, { kind: 'count', of: 'bullets', most: 0 }],
  ['(?:numbered )?lists|numbering', { kind: 'count', of: 'numbered', most: 0 }],
];
const BANNABLE = `(?:(?:any|a single|an?|even one|all(?= commas| digits)) )?(?:${BANS.map(([source]) => source).join('|')}|markdown|emojis?|headings|periods|full stops|semicolons|question marks)\\b`;
const BANNED_LIST = `(?<banned>${BANNABLE}(?:(?:,? (?:or|and|nor) |, )${BANNABLE}){0,8})`;
const BANNED = new RegExp(`\\b(?:${FORBIDS}|not|drop) ${BANNED_LIST}`, 'gi');
const NOT_ALLOWED = new RegExp(
  `^${BANNED_LIST} (?:(?:are|is) (?:not (?:allowed|permitted)|forbidden|banned|off.limits)|(?:must|should) not (?:appear|be used))`,
  'gi',
);
// "No comma splices" and "no numbers above ten" ban something narrower.
const BANS_ALL = new RegExp(
  `^(?:$|[,;:()]| [-–—]| (?:and|or|but|at all|anywhere|whatsoever|allowed|permitted|please|(?:in|from) (?:it|(?:your|the) (?!middle|beginning|start|end|first|last)\\w+(?!\\w| of))|(?:when|while) (?:answer|repl|respond)\\w+|on the (?:topic|subject)|throughout|about|that (?:describes|explains)|(?:are|is) (?:allowed|permitted)|(?:should|may) (?:appear|be used))\\b)`,
  'i',
);

const ONLY = '(?:all|only|entirely|completely|fully|purely|strictly|nothing but)';
const CASE = new RegExp(
  `(?:\\b(?:in|use|using|with) |^|(?<=[,;:(] |\\b(?:and|be|is|are|it|everything|answer|reply|response|letters?|write|contain) ))(?:${ONLY}[- ](?:in )?){0,2}(?:(?<lower>${LOWER})|${UPPER})\\b|\\ban? all[- ](?:(?<allLower>${LOWER})|${UPPER})\\b`,
  'gi',
);
const CASE_OF_ALL =
  /^(?:$|[,;:()]| [-–—]| (?:only|throughout|please|with|without|about|using|but|and(?! (?:lower|upper|small|capital))|in (?:english|your)|how|why|what|describing|explaining|text|answer|reply|response|sentence|message|note)\b)/i;

const AS_LIST = new RegExp(
  `(?:\\b(?:in|into|as|use|using|with|be|write|make|create|provide|give(?: me| us)?|want|need) |^)(?:(?:an?|the form of an?|some|only) )?(?:(?:short|simple|brief|markdown|concise) )?(?:(?<bullets>${BULLETS}|bullet form)|numbered (?:list|steps|points|items))\\b|\\bnumber (?:them|(?:the|your|each) (?:steps?|items?|points?))\\b`,
  'gi',
);

const JSON_WORDS =
  '(?:(?:an?|one|single|valid|raw|pure|strict|plain|well-formed|only|just|nothing but|the form of),? ){0,4}JSON\\b';
const AS_JSON = new RegExp(
  `(?:\\b(?<link>in|into|as|with|to|using|use|be|is|return|output|write|produce|generate|create|make|provide|give(?: me| us)?|want|need) |^|(?<=[,;:(] ))${JSON_WORDS}(?! (?:schema|parser|file|librar|web|api|and (?:xml|yaml)|or ))`,
  'gi',
);
const JSON_AS_TOPIC =
  /\b(?:explain|how|why|what|whether|between|compare|about|wrong|errors?|comments?)\b/i;
const NAMES_A_FORMAT = /^(?: format| form| only| object| with| using| that has|,? and nothing)/i;
const KEY_NOUN = '(?:keys?|fields?|propert(?:y|ies)|attributes?)';
const KEYS = new RegExp(
  `\\b${KEY_NOUN}(?: (?:named|called|are|(?:must|should) be))?[:,]? (?<after>${LIST})|\\b(?:with|has|have|having|containing|includes?) (?:(?:the|an?|only|exactly|${COUNT}) ){0,2}(?<before>${LIST})(?: as(?: the| its)?)? ${KEY_NOUN}\\b(?![:,]? «)(?!:)`,
  'gi',
);

/** Rules of layout, letter case and punctuation. */
export function parseFormat(directive: string): Rule[] {
  const affirmed = (pattern: RegExp): Match[] =>
    matchesIn(pattern, directive).filter(
      (match) => !isNegated(match) && !/(?:not|n't|\bor|\bmay|\bcan) $/i.test(match.clause),
    );
  const bans = [
    ...matchesIn(BANNED, directive).filter(
      (match) => !isDoublyNegated(match) && BANS_ALL.test(match.after),
    ),
    ...matchesIn(NOT_ALLOWED, directive),
  ].flatMap(({ groups }) => groups.banned!.split(/,? (?:or|and|nor) |, /i).flatMap(bansOf));
  const cases = affirmed(CASE)
    .filter((match) => CASE_OF_ALL.test(match.after) && isOfWholeReply(match))
    .map(({ groups }): Rule => {
      return { kind: 'case', letters: (groups.lower ?? groups.allLower) ? 'lower' : 'upper' };
    });
  const lists = affirmed(AS_LIST)
    .filter(({ after }) => !/^ or\b/i.test(after))
    .map(({ groups }): Rule => {
      return { kind: 'count', of: groups.bullets ? 'bullets' : 'numbered', least: 1 };
    });
  const isJson = affirmed(AS_JSON).some(
    ({ groups, clause, after }) =>
      groups.link?.toLowerCase() === 'as' ||
      !JSON_AS_TOPIC.test(clause) ||
      (NAMES_A_FORMAT.test(after) && !/\b(?:how|why|whether)\b/i.test(clause)),
  );
  return [...bans, ...cases, ...lists, ...(isJson ? [{ kind: 'json' } as const] : [])];
}

/** The keys of a JSON object. Those of a list's members, or of a nested object, are left out. */
export function parseKeys(directives: string[], quotes: string[]): string[] {
  const isNested =
    /\b(?:array|list) of (?:\w+ ){0,2}objects|JSON (?:array|list)|\b(?:each|nested)\b/i;
  if (directives.some((directive) => isNested.test(directive))) return [];
  return (
    directives
      .map((directive) => directive.replace(/ \([^()]*\)/g, ''))
      .flatMap((directive) => matchesIn(KEYS, directive).slice(0, 1))
      .filter((match) => !isNegated(match) && !/\b(?:no|without)\b/i.test(match.clause))
      .map(({ groups }) => groups.after ?? groups.before!)
      // A lone bare word is more often an adjective: "with suitable keys".
      .filter((list) => /«|, | and /.test(list) && !/ or /.test(list))
      .flatMap((list) => listMembers(list, quotes))
  );
}

function bansOf(words: string): Rule[] {
  const bans = (source: string): boolean =>
    new RegExp(`^(?:(?:any|a single|an?|even one|all) )?(?:${source})$`, 'i').test(words);
  return BANS.filter(([source]) => bans(source)).map(([, rule]) => rule);
}
