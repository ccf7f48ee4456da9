import { NUMBER } from './number.ts';
import { QUOTE } from './own-words.ts';

const anyOf = (words: string): string => `(?:${words.trim().split(/\s+/).join('|')})`;

export const REPLY = anyOf('answers? repl(?:y|ies) responses? output text summary explanation');

/** What a reply may be as a whole. */
export const WORK = anyOf(`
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

const SUBJECT = `(?:(?:your|the|all|every|each) (?:\\w+ ){0,2}(?:${REPLY}|${WORK}|letters|words?|list|paragraph|sentence|object|json|result|length|count)(?: (?:in|of) (?:your|the) ${WORK})?|it|everything|you|there)`;
const ADDRESS = new RegExp(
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
const TERSE = new RegExp(`^(?:${TERSE_WORD}|${NUMBER})$`, 'i');

const QUESTION = /^(?:what|who|why|how|when|where|which|is|are|does|do|did|can|should)\b/i;
const ASKS_ADVICE = /^(?:should|must|do)\b(?! (?:not|it|this|me)\b)/i;
const IS_A_DEMAND = /^no |\b(?:only|max(?:imum)?|at most|please|or (?:less|fewer))\b/i;
const ABOUT_LANGUAGE =
  /\b(?:many|much|words?|sentences?|verbs?|nouns?|clauses?|commas?|say|said|fits?|write|written|used?|be|go|possible)\b/i;
const SETS_THE_SCENE = /^(?:in|using|with|without|within|for|as|starting|beginning|keeping)\b/i;
const OPTIONAL =
  /^(?:if|when|whenever|unless|then|next|finally|afterwards?|after that)\b|\b(?:unless|otherwise|either|optional(?:ly)?|feel free|if (?:you|it is|it's|needed|necessary|possible|asked)|(?:where|when) (?:possible|needed|asked))\b/i;

/** The parts of a sentence that tell the model what to do, as against asking or telling of things. */
export function directivesIn(whole: string): string[] {
  const sentence = whole.replace(LEAD_INS, '').replace(/[.!?)]{1,4}$/, '');
  if (OPTIONAL.test(sentence)) return [];
  const asksAdvice = ASKS_ADVICE.test(sentence) && whole.endsWith('?');
  if (ADDRESS.test(sentence) && !asksAdvice) return [sentence];
  if (isTerse(sentence) && !QUESTION.test(sentence)) return [sentence];

  const pieces = sentence.split(/[,:;] | [-–—] |—| ?\(|\)/).filter(Boolean);
  const addresses = (piece: string): boolean => ADDRESS.test(piece.replace(LEAD_INS, ''));
  if (SETS_THE_SCENE.test(sentence) && pieces.slice(1).some(addresses)) return [sentence];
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
      (SETS_THE_SCENE.test(piece) || IS_A_DEMAND.test(piece) || sentence.includes(`(${piece}`)),
  );
  const [, asked, tail] =
    /^(.+) (in .{1,30} (?:words?|sentences?)(?: or \w+)?)$/i.exec(sentence) ?? [];
  const closesQuestion = tail && isTerse(tail) && !ABOUT_LANGUAGE.test(asked);
  return closesQuestion ? [...asides, tail] : asides;
}

function isTerse(text: string): boolean {
  return text.split(/[\s,:;()–-]+/).every((word) => word === '' || TERSE.test(word));
}
