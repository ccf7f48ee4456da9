import { CODE, LIST_MARKER } from '../../text/markup.ts';
import { COUNT } from '../../text/numbers.ts';
import { splitSentences } from '../../text/sentences.ts';

/** A prompt's own sentences. Each quotation is set aside, and stands as its index: «0». */
interface OwnWords {
  sentences: string[];
  quotes: string[];
}

export const QUOTE = '«\\d+»';

// No instruction is this long, and the limit bounds the work of every pattern that reads one.
const MAX_SENTENCE_LENGTH = 600;

const QUOTATION =
  /"""[^]*?(?:"""|$)|^>.*|"[^"]*"|[“„][^“”„]*[”“]|«[^«»]*»|[«»]|(?<![\p{L}\p{N}])['‘](?:[^'‘’\n]|(?<=\p{L})['’](?=\p{L})){1,300}['’](?![\p{L}\p{N}])/gmu;

const QUOTED = new RegExp(`${CODE.source}|${QUOTATION.source}`, 'gmu');
const MATERIAL =
  '(?:text|passage|paragraph|sentence|article|e-?mail|message|letter|review|essay|story|poem|' +
  'prompt|document|transcript|note|excerpt|snippet|draft|post|tweet|content|input|example|context)s?';
const WORK_ON =
  '(?:translat|summari[sz]|rewrit|rephras|paraphras|proofread|correct|fix|edit|improv|shorten|' +
  'simplif|classif|analy[sz]|critiqu|grad|rate|count|extract|convert|review)';
// What comes before a colon when the text after it is there to be worked on.
const SUPPLIES = new RegExp(
  `^(?:\\w+ )?${MATERIAL}$|^(?:options|database)$|(?:^|please |you )${WORK_ON}|\\b(?:this|these|following|my|here is an?|here's an?) (?:\\w+ )?${MATERIAL}\\b|\\b(?:says?|said|wrote|reads?|asked|told \\w+|means?)(?: this)?$`,
  'i',
);
const NAMES_A_VALUE =
  /\b(?:(?:the|these|following) (?:\w+ )?(?:words?|keywords?|terms?|phrases?|keys|fields|rules)|keys|(?:start|begin|end|finish|close)\b.* with\b.*)$/i;
const POINTS_BELOW = new RegExp(
  `\\b(?:(?:following|this) (?:\\w+ )?${MATERIAL}|${MATERIAL} below)\\b|^(?:please )?${WORK_ON}\\w* (?:this|the following)\\b`,
  'i',
);
const ONE_QUOTE = new RegExp(`^ ?${QUOTE}(?:[.,]? |\\.?$)`);
const ADDRESSES_THE_REPLY =
  /^(?:please )?(?:answer|reply|respond)\b|\byour (?:answer|reply|response|summary)\b/i;

/**
 * The user's own words in a prompt, without quotations and without text that is supplied to be
 * worked on.
 */
export function ownWordsOf(prompt: string): OwnWords {
  const quotes: string[] = [];
  const masked = prompt.replace(QUOTED, (quoted: string, offset: number) => {
    const inner = quoted.slice(1, -1);
    const next = prompt.slice(offset + quoted.length, offset + quoted.length + 2);
    const closesSentence = /[.!?]$/.test(inner) && /^ \p{Lu}/u.test(next);
    return `«${quotes.push(inner.trim()) - 1}»${closesSentence ? '.' : ''}`;
  });
  const lines = masked
    .split('\n')
    .map((line) => line.replace(/\s+/g, ' ').replaceAll('**', '').replaceAll('’', "'").trim());

  const sentences: string[] = [];
  for (const [index, line] of lines.entries()) {
    if (line === '') continue;
    const { own, supplies } = readLine(line);
    for (const sentence of own) sentences.push(sentence);
    if (!supplies) continue;
    let next = index + 1;
    while (lines[next] === '') next++;
    if (supplies === 'below' && ONE_QUOTE.test(lines[next] ?? '')) continue;
    // Where supplied text ends is unknown, so only a closing word about the reply counts after it.
    const last = lines.findLastIndex(Boolean);
    const isApart = lines[last - 1] === '' && (supplies === 'here' ? last > index : last > next);
    const closing = isApart && ADDRESSES_THE_REPLY.test(lines[last]) ? lines[last] : '';
    return { sentences: [...sentences, ...readLine(closing).own], quotes };
  }
  return { sentences, quotes };
}

function readLine(line: string): { own: string[]; supplies: 'here' | 'below' | null } {
  const sentences = splitSentences(line.replace(LIST_MARKER, ''));
  const own: string[] = [];
  let pointsBelow = false;
  for (const [index, sentence] of sentences.entries()) {
    const colon = sentence.slice(0, MAX_SENTENCE_LENGTH).search(/:(?: |$)/);
    const [head, rest] = [sentence.slice(0, Math.max(0, colon)), sentence.slice(colon + 1)];
    if (SUPPLIES.test(head) && !NAMES_A_VALUE.test(head)) {
      own.push(head);
      if (ONE_QUOTE.test(rest)) continue;
      return { own, supplies: rest === '' && index === sentences.length - 1 ? 'below' : 'here' };
    }
    if (sentence.length > MAX_SENTENCE_LENGTH) continue;
    own.push(sentence);
    pointsBelow ||= POINTS_BELOW.test(sentence) && !sentence.includes('«');
  }
  return { own, supplies: pointsBelow ? 'below' : null };
}

const anyOf = (words: string): string => `(?:${words.trim().split(/\s+/).join('|')})`;

export const REPLY = anyOf('answers? repl(?:y|ies) responses? output text summary explanation');

/** The source of a pattern for the kinds of text that a whole reply may be. */
export const GENRE = anyOf(`
  answer reply response output text summary explanation description thing poem story note message
  e-?mail letter essay post article advert(?:isement)? ad blog review speech song haiku limerick
  tweet joke riddle translation pitch report proposal bio(?:graphy)? dialogue script rap rewrite`);

const VERB = anyOf(`
  answer reply respond write rewrite rephrase paraphrase compose draft create generate produce
  give provide offer tell say explain describe define summari[sz]e sum outline list name suggest
  recommend compare contrast discuss introduce present return output format put lay set structure
  organi[sz]e arrange split divide break make keep stay stick limit restrict cap aim use include
  mention work incorporate avoid omit leave skip exclude refrain start begin open end finish close
  conclude sign wrap type share state express invent come think brainstorm pitch teach help show
  translate shorten condense turn convert number ensure remember be try go do don't never talk
  speak craft argue persuade convince thank invite greet congratulate apologi[sz]e announce
  advertise review recount narrate identify capitali[sz]e spell shout steer drop get fit plan`);
const LEAD_IN =
  "(?:\\(|(?:please|kindly|now|also|and|but|so|just|only|always|briefly|simply|first|ok|okay|hi|hey|hello|importantly|oh)[,!]? |(?:[\\w']+ ){0,2}(?:rules?|notes?|important|format|length|constraints?|requirements?|instructions?|task|style|condition|thing|catch): )";
const LEAD_INS = new RegExp(`^${LEAD_IN}{1,4}`, 'i');

const SUBJECT = `(?:(?:your|the|all|every|each) (?:\\w+ ){0,2}(?:${REPLY}|${GENRE}|letters|words?|list|paragraph|sentence|object|json|result|length|count)(?: (?:in|of) (?:your|the) ${GENRE})?|it|everything|you|there)`;
const IMPERATIVE = new RegExp(
  `^(?:${VERB}\\b(?! (?:you|we|they|i) )|(?:can|could|would|will) you\\b|i(?:'d| would)? (?:want|need|like)\\b` +
    `|${SUBJECT} (?:must|should|shall|ha(?:s|ve) to|needs? to|(?:is|are) to|cannot|can't|may (?:not|only)|(?:is|are) not allowed)` +
    `|you (?:always|only|never|will|answer|reply|respond)\\b|(?:must|should) ` +
    `|(?:(?:the|these) )?(?:key)?(?:words?|phrases?|terms?|${QUOTE}|commas|digits|exclamation|capital) ?.{0,100}\\b(?:must|should|has to|needs? to|not allowed|forbidden|banned|off.limits)\\b` +
    `|(?:required|forbidden|banned) (?:key)?words?:|words to (?:use|include|avoid):)`,
  'i',
);

// An instruction without a verb, such as "No commas, please", is made of these words alone.
const TERSE_WORD = anyOf(`
  in using use with without within as no not none only just all any at most least more less fewer
  longer shorter than under over below up to between and or but of a an the single exactly
  precisely about around roughly approximately max maximum min minimum limit count total tops long
  short brief please thanks allowed permitted whatsoever anywhere throughout entirely strictly
  words? sentences? lines? paragraphs? characters? chars bullets? bulleted points? numbered list
  items? steps lower upper case lowercase uppercase capitals? caps small letters commas? digits
  emojis? markdown yes numerals numbers exclamation marks? json valid raw object format keys? nothing else other text
  is are hundred plain prose phrase saying answer reply \\d+ ${QUOTE}`);
const TERSE = new RegExp(`^(?:${TERSE_WORD}|${COUNT})$`, 'i');

const QUESTION = /^(?:what|who|why|how|when|where|which|is|are|does|do|did|can|should)\b/i;
const ASKS_ADVICE = /^(?:should|must|do)\b(?! (?:not|it|this|me)\b)/i;
const IS_A_DEMAND = /^no |\b(?:only|max(?:imum)?|at most|please|or (?:less|fewer))\b/i;
const ABOUT_LANGUAGE =
  /\b(?:many|much|words?|sentences?|verbs?|nouns?|clauses?|commas?|say|said|fits?|write|written|used?|be|go|possible)\b/i;
const FRONTED_PHRASE = /^(?:in|using|with|without|within|for|as|starting|beginning|keeping)\b/i;
const OPTIONAL =
  /^(?:if|when|whenever|unless|then|next|finally|afterwards?|after that)\b|\b(?:unless|otherwise|either|optional(?:ly)?|feel free|if (?:you|it is|it's|needed|necessary|possible|asked)|(?:where|when) (?:possible|needed|asked))\b/i;

/**
 * The parts of a sentence that tell the model what to do, as opposed to questions and statements.
 */
export function directivesIn(whole: string): string[] {
  const sentence = whole.replace(LEAD_INS, '').replace(/[.!?)]{1,4}$/, '');
  if (OPTIONAL.test(sentence)) return [];
  const asksAdvice = ASKS_ADVICE.test(sentence) && whole.endsWith('?');
  if (IMPERATIVE.test(sentence) && !asksAdvice) return [sentence];
  if (isTerse(sentence) && !QUESTION.test(sentence)) return [sentence];

  const pieces = sentence.split(/[,:;] | [-–—] |—| ?\(|\)/).filter(Boolean);
  const addresses = (piece: string): boolean => IMPERATIVE.test(piece.replace(LEAD_INS, ''));
  if (FRONTED_PHRASE.test(sentence) && pieces.slice(1).some(addresses)) return [sentence];
  const request = /(?:[,;] (?:so|please)|[;:]| [-–—]) (.+)/.exec(sentence)?.[1];
  if (request && addresses(request)) return [request];
  if (
    !pieces.some((piece) => QUESTION.test(piece)) ||
    /\bhow (?:many|much)\b.*\d|\d.*\bhow (?:many|much)\b/i.test(sentence)
  )
    return [];

  const asides = [pieces[0], pieces.at(-1)!].filter(
    (piece) =>
      isTerse(piece) &&
      (FRONTED_PHRASE.test(piece) || IS_A_DEMAND.test(piece) || sentence.includes(`(${piece}`)),
  );
  const [, asked, tail] =
    /^(.+) (in .{1,30} (?:words?|sentences?)(?: or \w+)?)$/i.exec(sentence) ?? [];
  const closesQuestion = tail && isTerse(tail) && !ABOUT_LANGUAGE.test(asked);
  return closesQuestion ? [...asides, tail] : asides;
}

function isTerse(text: string): boolean {
  return text.split(/[\s,:;()–-]+/).every((word) => word === '' || TERSE.test(word));
}

const STATED_LENGTH = `(?:(?:exactly|only|just|at most|at least|up to) )?${COUNT} (?:short )?(?:words?|sentences?|lines?|paragraphs?)`;
const WORDS = `(?:the words? )?${QUOTE}(?:(?:,| and| or|, and|, or) ${QUOTE}){0,9}|the word \\w+`;
const IN_THE_REPLY = `(?: (?:of|in|for) (?:it|(?:your|the)(?: entire| whole)? ${GENRE}))?`;

// Idioms, each with a plain wording of the same instruction.
const IDIOMS: [idiom: string, plain: string][] = [
  [
    `^(?:you (?:only )?(?:have|get)|(?:i|we) (?:only )?have (?:room|space) for) (${STATED_LENGTH})(?=\\.?$| at most| to (?:answer|explain|do)| for (?:this|it))`,
    'Use $1 at most',
  ],
  [`^(${STATED_LENGTH}) (?:is|are) (?:the|your) (?:limit|maximum)`, 'Use $1 at most'],
  [`^(?:the|your) (?:limit|maximum) is (${STATED_LENGTH})`, 'Use $1 at most'],
  [`(${STATED_LENGTH}),? (?:and )?no more(?: and|,)? (?:no|nor) (?:less|fewer)`, '$1 exactly'],
  [`(${STATED_LENGTH}),? (?:and )?no (?:more|longer)(?=\\.?$)`, '$1 at most'],
  [`^(?:spend|take|devote) (?=${STATED_LENGTH}|no more than)`, 'Use '],
  [
    `\\bnumber(?:ed|ing)?(?: them| the \\w+)?(?: from)? 1 (?:to|through) (${COUNT})\\b`,
    'use $1 numbered items',
  ],
  [`\\b(?:leave|keep) (${WORDS}) out\\b`, 'avoid $1'],
  [`\\b(?:say|write) (${QUOTE})(?= (?:at least |exactly )?(?:twice|${COUNT} times))`, 'use $1'],
  [
    `\\b(?:make|use|with) (?:the (?:word|phrase) )?(${QUOTE}) (?:as )?(?:your|the) (?:very )?(?:first|opening) \\w+`,
    'start with $1',
  ],
  [
    `\\b(?:make|use|with) (?:the (?:word|phrase) )?(${QUOTE}) (?:as )?(?:your|the) (?:very )?(?:last|final|closing) \\w+`,
    'end with $1',
  ],
  [
    `^(?:your|the) (?:very )?(?:first|opening) (?:\\w+ )?(?:words?|sentence|phrase)${IN_THE_REPLY} (?:must|should|ha(?:s|ve) to) be`,
    'Start with',
  ],
  [
    `^(?:your|the) (?:very )?(?:last|final|closing) (?:\\w+ )?(?:words?|sentence|phrase)${IN_THE_REPLY} (?:must|should|ha(?:s|ve) to) be`,
    'End with',
  ],
  ['^(all (?:the )?letters.{0,40} be) capitali[sz]ed\\b', '$1 in capitals'],
  ['^(?:capitali[sz]e every letter|(?:write|make) every letter (?:as )?a capital)', 'Use capitals'],
  ['\\b(?:instead of|rather than)(?: using)? (digits|numerals|bullet points)\\b', 'and use no $1'],
  [
    '^(?:spell|write) out (?:(?:all|any|every|the) )?numbers?(?: (?:in|as) words)?(?=\\.?$| and)',
    'Use no digits',
  ],
  [
    `((?:without|not|n't|never|avoid) (?:\\w+ ){0,3}${QUOTE}),? or (?=(?:any )?(?:commas|digits|exclamation))`,
    '$1 and use no ',
  ],
  [',? one (?:per|on each|to a) line\\b', ''],
  [',? (?:using|with) a (?:dash|hyphen) (?:for|before) each(?: \\w+)?', ' as bullet points'],
  [`(${QUOTE}) (?:key|field),? (and )?an? (?=${QUOTE})`, '$1, $2'],
  [
    `\\b(JSON(?: object)? (?:with|containing)) (?=${QUOTE}(?:,| and) ${QUOTE}(?!.*\\b(?:values?|keys|fields)\\b))`,
    '$1 keys ',
  ],
];

const PATTERNS = IDIOMS.map(([idiom, plain]) => [new RegExp(idiom, 'gi'), plain] as const);

export function replaceIdioms(sentence: string): string {
  return PATTERNS.reduce((text, [idiom, plain]) => text.replace(idiom, plain), sentence);
}
