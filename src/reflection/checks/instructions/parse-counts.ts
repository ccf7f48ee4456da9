import { COUNT, parseCount } from '../../text/numbers.ts';
import { isNegated, matchesIn, type Match } from './context.ts';
import type { Unit } from './count.ts';
import { GENRE } from './directives.ts';
import type { RuleOf } from './rule.ts';

type Bounds = Pick<RuleOf<'count'>, 'least' | 'most'>;

// "About 100 words" allows 50 to 150, and so does a bare "100 words".
const TOLERANCE = 0.5;
const MAX_WORDS_MEANT_EXACTLY = 12;

const AT_MOST =
  'at (?:the )?most|(?:no|not) (?:more|longer|greater) than|up to|within|(?:a )?max(?:imum|\\.)?(?: length)?(?: of|:)?|(?:a )?(?:limit|ceiling|cap)(?: of|:| is)|(?:not|never|without) (?:to )?(?:exceed(?:ing)?|(?:go(?:ing)? )?(?:over|beyond|past))';
const AT_LEAST =
  'at (?:the )?least|(?:no|not) (?:fewer|less|shorter) than|(?:a )?min(?:imum|\\.)?(?: length)?(?: of|:)?';
const BELOW = 'under|below|(?:fewer|less|shorter) than';
const ABOVE = 'over|above|beyond|past|exceed(?:ing)?|(?:more|longer) than';
const ROUGHLY = 'about|around|roughly|approximately|approx\\.?|close to|nearly|some';
const BOUND = `(?:(?<atMost>${AT_MOST})|(?<atLeast>${AT_LEAST})|(?<below>${BELOW})|(?<above>${ABOVE})|(?<roughly>${ROUGHLY})|(?<exactly>exactly|precisely)|(?<only>just|only)|(?<between>between|from))`;
const ADJECTIVE =
  '(?:very|short|brief|simple|complete|full|clear|concise|plain|separate|distinct|different|long|quick|rhyming|markdown|key|main|total|english)';
const UNIT =
  '(?:char(?:acter)?s?|words?|sentences?|lines?|paragraphs?|bullet(?:ed)?(?:[- ](?:points?|items?))?s?|numbered (?:points?|items?|steps?|lines?|\\w+s))';
const AMOUNT = `(?<![\\w$.,-])(?:${BOUND} )?(?:an? )?(?:(?<low>${COUNT})(?<link> ?[-–] ?| to | or | and ))??(?<number>${COUNT})(?: or (?<or>more|fewer|less)|(?<plus>\\+))?`;
const TAIL =
  '(?: long| in length| in total| total)?(?:,? \\(?(?:(?<orLess>or (?:fewer|less|under|shorter)|at (?:the )?most|max(?:imum)?|tops|limit)|(?<orMore>or (?:more|longer|over)|at (?:the )?least|min(?:imum)?)|(?<orSo>or so)|(?<exact>exactly))\\b(?! (?:than|of|\\d|' +
  `${COUNT})))?`;

const LENGTH = new RegExp(
  `${AMOUNT}(?<joint>[- ])(?:${ADJECTIVE},? ){0,2}(?<unit>${UNIT})\\b(?!-(?!long))${TAIL}`,
  'gi',
);
const THINGS = new RegExp(
  `${AMOUNT} (?!of\\b)(?:[a-z-]+ ){0,2}?(?<noun>[a-z]{2,}[^\\Ws]s|people)\\b`,
  'gi',
);
const SHARED_UNIT = new RegExp(
  `\\b((?:${AT_LEAST}|${ABOVE}) ${COUNT})(,? (?:and|but) (?:${AT_MOST}|${BELOW}) ${COUNT} (${UNIT}))\\b`,
  'gi',
);
const NAMED_COUNT = new RegExp(
  `\\b(word|character|sentence) (?:(limit)|count)(?::| is| of| (?:must|should) (?:be|stay))? ((?:(?:${AT_MOST}|${AT_LEAST}|${BELOW}|${ABOVE}) )?${COUNT})\\b(?! ${UNIT})`,
  'gi',
);

const ASKS_FOR =
  '(?:write|give|provide|compose|create|produce|generate|draft|craft|make|offer|share|want|need|like|return|output)(?: (?:me|us|it))?';
const LEADS_TO_LENGTH = new RegExp(
  `(?:^|[,;:(] ?|\\b(?:in|into|as|to|with|(?:${GENRE}|sentence|paragraph|list|consists?|consisting|up|composed|length|(?:write|compose|draft)(?: me)? an?(?: \\w+){1,2}) of|using|use|be|is|have|has|having|contains?|containing|spans?|aim for|and|but|${ASKS_FOR}) )(?:an? )?(?:${ADJECTIVE},? )?$`,
  'i',
);
const LEADS_TO_COMPOUND = new RegExp(
  `(?:^|\\b(?:in|into|as|with|to|use|using|be|${ASKS_FOR}|tell(?: me| us)?) )(?:an? )?(?:${ADJECTIVE},? )?$`,
  'i',
);
const LEADS_TO_THINGS =
  /(?:^|[,:] |\b(?:you|please) )(?:(?:list|name|give|suggest|provide|share|offer|recommend|brainstorm|tell|write|come up with)(?: me| us| down)?(?: the top)?|(?:\w+ ){0,8}an? (?:\w+ ){0,2}list,? (?:of|with|containing|that has)) $/i;
const IS_A_LIMIT = /\b(?:keep|limit(?:ed)?|restrict|cap|hold|stick|confine)\b.* (?:to|at) $/i;
const SUPPLIED =
  /\b(?:the|these|those|this|that|my|following|first|last|next|add|remove|delete) $/i;
const SETS_WORDS_APART =
  /^ (?:(?:in|with) (?:all|caps|capital|upper|lower|bold|italic)|that|which|starting|beginning|ending)/i;
const PART_OF_REPLY =
  /\b(?:start|begin|open|end|finish|close|conclude)\w*(?: \w+){0,2} with (?:an? )?$/i;
// "Five-word slogans" and "a 500-word essay outline".
const NAMES_OTHER_THINGS = /^ \w+(?:[^\Ws]s| (?:outline|plan|title|topic|idea|prompt)s?)\b/;
/** Each of these is a text of its own, which may well hold a list. */
const PIECES = `${GENRE}s|replies|stories|versions|recipes|plans|drafts|itineraries|routines`;
const SEVERAL = new RegExp(
  `\\b(?!one\\b|1\\b|single\\b|a single\\b)(?:${COUNT}|several|some) (?:[a-z-]+ ){0,2}[a-z]+s\\b`,
  'i',
);

const ASKS_FOR_PIECES = new RegExp(
  `\\b(?!one\\b|1\\b)${COUNT} (?:[a-z]+ ){0,2}(?:${PIECES})\\b|\\b(?:for each|each of) (?:the|these)`,
  'i',
);

/** Where a prompt wants several texts, a length or an opening may be meant for each. */
export const asksForPieces = (directive: string): boolean => ASKS_FOR_PIECES.test(directive);

/** Limits on the length of the whole reply, and how many things it is to list. */
export function parseCounts(directive: string, wantsList: boolean): RuleOf<'count'>[] {
  const plain = directive
    .replace(/\ba total of /gi, '')
    .replace(SHARED_UNIT, '$1 $3$2')
    .replace(NAMED_COUNT, (_, unit, limit, amount) => `in ${amount} ${unit}s${limit ? ' max' : ''}`)
    .replace(/\ban? (sentence|line|word|paragraph) or two\b/gi, 'one or two $1s');
  const lengths = matchesIn(LENGTH, plain)
    .filter(isLengthOfReply)
    .flatMap((match) => ruleOf(unitOf(match.groups.unit!), match));
  const things = matchesIn(THINGS, plain)
    .filter(isListOfThings)
    // "Name two metals" is a quiz, which may well be answered with more and a word on each.
    .filter(
      ({ before, groups }) => wantsList || Boolean(groups.exactly) || !/\bname $/i.test(before),
    )
    .flatMap((match) => ruleOf(listKindIn(directive), match));
  const countsItems = lengths.some(({ of }) => of === 'bullets' || of === 'numbered');
  return countsItems ? lengths : [...lengths, ...things];
}

function unitOf(unit: string): Unit {
  const units = ['numbered', 'bullets', 'characters', 'words', 'sentences', 'lines'] as const;
  return units.find((name) => name.startsWith(unit.slice(0, 4).toLowerCase())) ?? 'paragraphs';
}

function listKindIn(directive: string): Unit {
  return /\bnumbered list (?:of|with)\b/i.test(directive) ? 'numbered' : 'items';
}

function isLengthOfReply(match: Match): boolean {
  const { groups, before, after } = match;
  const unit = unitOf(groups.unit!);
  if (SUPPLIED.test(before) || PART_OF_REPLY.test(before)) return false;
  if (/^ (?:of (?:code|dialogue|the|this)|from|below|above|that (?:rhyme|mean)\w*)\b/i.test(after))
    return false;
  // "Two words in bold" are some of the words.
  if (unit === 'words' && SETS_WORDS_APART.test(after) && !/\bin $/i.test(before)) return false;
  const isBounded = [
    'atMost',
    'atLeast',
    'below',
    'above',
    'exactly',
    'orLess',
    'orMore',
    'or',
  ].some((name) => groups[name]);
  // Characters are as often people or parts of a password, and words as often the things asked for.
  if (unit === 'characters' && (parseCount(groups.number!) < 20 || /password/i.test(before)))
    return false;
  if (unit === 'words' && /\b(?:list|name|suggest|include|give(?: me)?|list of) $/i.test(before)) {
    if (groups.joint === ' ' && !/^(?:$| (?:on|about)\b)/i.test(after)) return false;
  }
  // "Five slogans of under ten words" limits each slogan.
  const isWhole = /\b(?:in|using|use|and|but|it|thing|answer|reply|response|be) $|^$/i.test(before);
  const isTotal = /\b(?:total|overall|altogether|in all|whole|entire)\b/i.test(before + after);
  if (SEVERAL.test(before) && !isWhole && !isTotal && !/bullets|numbered/.test(unit)) return false;
  if (groups.joint === '-')
    return LEADS_TO_COMPOUND.test(before) && !NAMES_OTHER_THINGS.test(after);
  if (groups.roughly === 'about' && !/\b(?:in|of|to|be|use|using|write|for|it) $|^$/i.test(before))
    return false;
  if (/\b(?:about|on|between) $/i.test(before)) return false;
  return isBounded || Boolean(groups.between ?? groups.roughly) || LEADS_TO_LENGTH.test(before);
}

function isListOfThings({ groups, before, after }: Match): boolean {
  const isLength = new RegExp(
    `^(?:${UNIT}|points|times|stanzas|verses|pages|minutes|${PIECES})$`,
    'i',
  );
  // "Three pros and three cons" makes two lists.
  const hasSecondList = new RegExp(
    `(?:,| and| plus| with) (?:${COUNT}|their|its|some) (?!${UNIT})|\\b(?:each|every|per|(?:then|and|also) (?:list|give|name|suggest))\\b`,
    'i',
  );
  const isOfList =
    /\b(?:in|using|with|to|has|have|contains?|of) $/i.test(before) &&
    /^(?:items|entries)$/i.test(groups.noun!) &&
    /\b(?:list|it)\b/i.test(before);
  return (
    (isOfList || LEADS_TO_THINGS.test(before)) &&
    // "One that covers" and "a single thing" ask for no list.
    parseCount(groups.number!) > 1 &&
    !isLength.test(groups.noun!) &&
    !hasSecondList.test(after)
  );
}

function ruleOf(of: Unit, match: Match): RuleOf<'count'>[] {
  const bounds = boundsOf(of, match);
  if (!bounds) return [];
  const { least = 0, most = Number.MAX_SAFE_INTEGER } = bounds;
  const isSound = Number.isInteger(least) && Number.isInteger(most) && least <= most && most > 0;
  return isSound ? [{ kind: 'count', of, ...bounds }] : [];
}

function boundsOf(unit: Unit, match: Match): Bounds | null {
  const { groups, before } = match;
  const number = parseCount(groups.number!);
  if (isNegated(match)) {
    if (groups.above) return { most: number };
    if (groups.below) return { least: number };
    if (!groups.atMost && !groups.atLeast) return null;
  }
  if (groups.low) {
    if (groups.link === ' and ' && !groups.between) return null;
    const least = parseCount(groups.low);
    if (groups.atMost ?? groups.below ?? groups.orLess) return { most: number };
    if (groups.atLeast) return { least };
    return groups.roughly ? widened(least, number) : { least, most: number };
  }
  if (groups.below) return { most: number - 1 };
  if (groups.above) return { least: number + 1 };
  const or = groups.or?.toLowerCase();
  if (groups.atLeast ?? groups.orMore ?? groups.plus ?? or === 'more') return { least: number };
  if (groups.atMost ?? groups.orLess ?? or) return { most: number };
  if (groups.exactly ?? groups.exact) return { least: number, most: number };
  if (groups.roughly ?? groups.orSo) return widened(number, number);
  if (IS_A_LIMIT.test(before)) return { most: number };
  const isFine = unit === 'characters' || (unit === 'words' && number > MAX_WORDS_MEANT_EXACTLY);
  if (!isFine) return { least: number, most: number };
  return groups.only ? { most: number } : widened(number, number);
}

function widened(least: number, most: number): Bounds {
  return { least: Math.floor(least * (1 - TOLERANCE)), most: Math.ceil(most * (1 + TOLERANCE)) };
}
