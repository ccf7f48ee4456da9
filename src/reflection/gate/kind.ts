import { announcementsIn } from '../text/answer.ts';
import { isWordOne, mentionsIn, plainText } from '../text/numbers.ts';
import { sentencesIn } from '../text/sentences.ts';

/**
 * `working` is a calculation, and `reasoning` an argument that ends on its answer. `fact` is any
 * other answer that can be wrong, and `open` one that cannot.
 */
export const ANSWER_KINDS = ['working', 'reasoning', 'fact', 'open'] as const;
export type AnswerKind = (typeof ANSWER_KINDS)[number];

// A prompt says what it wants at its start or its end; the middle may be a pasted document.
const EDGE_LENGTH = 400;

const PLEASANTRY =
  /\b(?:hello|hi|hey|greetings|good (?:morning|afternoon|evening|night|day)|(?:good)?bye|thanks?(?: you)?(?: (?:so|very) much| a lot)?|cheers|please|there|(?:nice|good|pleased) to (?:meet|see) you|(?:can|could|would|will) you|i(?:'d| would) like you to|i (?:want|need) you to)\b/gi;
const INTRODUCTION = /\b(?:[Mm]y name is|I'm|I am|[Tt]his is) \p{Lu}\p{Ll}+\b/gu;
const SMALL_TALK =
  /^(?:how(?:'s| is| are| was| have| do) (?:you|your|it going|things|life|everything)|what(?:'s| is| are) (?:up|new|your|you)\b|who are you|what (?:can|do) you (?:do|think|like)|(?:are|do) you (?!know)|i(?:'m| am| feel| had| just)\b[^?]*$|(?:that|this)(?:'s| was| is| helps| helped)\b[^?]*$|tell me about yourself)/i;
const COMPOSES =
  /(?:^|[.!?,:\n] ?)(?:write|compose|draft|imagine|invent|make up|brainstorm|suggest|recommend|describe|rewrite|rephrase|summari[sz]e|continue|pretend|come up with|help me|make (?:it|that|this)|another|shorter|longer)\b/i;
const GENRES = String.raw`(?:poem|haiku|limerick|sonnet|verse|song|rap|story|tale|joke|riddle|pun|slogan|toast|speech|essay|e-?mail|letter|greeting|idea|tip|advice)s?\b`;
const WANTS_A_GENRE = new RegExp(
  String.raw`\b(?:tell|give|create|make|share|want|need|like|list|generate|sing|recite) (?:(?!wh|how|the )[\w-]+ ){0,5}${GENRES}`,
  'i',
);
const NAMES_A_GENRE = new RegExp(`^(?:an?|one|some|another) (?:\\w+ ){0,2}${GENRES}`, 'i');
export const TECHNICAL =
  /\b(?:sql(?:ite)?|query|function|code|program|script|regex|equation|proof)\b/i;
const ASKS = /\?|\b(?:who|whom|whose|what|when|where|which|why|how)\b/i;
const ASKS_FOR_AMOUNT =
  /\bhow (?:many|much|long|old|far|big|tall|fast)\b|\b(?:calculate|compute|solve|simplify|evaluate|total|sum|product|percent(?:age)?)\b|\d ?[-+*/×÷^] ?[\d(]/i;
const CONCLUDES = /^\W*(?:therefore|thus|hence|so,)|\\boxed\b/i;
const CALCULATES = /= ?\\?[$€£(]? ?-?\d/;

export const OVERVIEW =
  /\b(?:summar\w+|zusammenfass\w+|fasse? .{1,60} zusammen|resum(?:en|ir)|résume[rz]?|overview|outline|gist|tl;?dr|(?:main|key) (?:points?|ideas?|findings?)|what(?:'s| is| are) (?:this|it|these|the \w+)(?: \w+)? about)\b/i;

/** What sort of answer this is, from the English words of the prompt and the shape of the reply. */
export function kindOf(question: string, answer: string): AnswerKind {
  const prompt =
    question.length > 2 * EDGE_LENGTH
      ? `${question.slice(0, EDGE_LENGTH)}\n${question.slice(-EDGE_LENGTH)}`
      : question;
  const isTechnical = TECHNICAL.test(prompt);
  const numbers = mentionsIn(plainText(prompt)).filter((number) => !isWordOne(number)).length;
  if (numbers > 0 && CALCULATES.test(answer) && !/```(?!\n?$)|\bselect\b.*\bfrom\b/i.test(answer)) {
    return 'working';
  }
  const request = prompt
    .replaceAll('’', "'")
    .replace(PLEASANTRY, '')
    .replace(INTRODUCTION, '')
    .replace(/^[^\p{L}\p{N}]+/u, '');
  if (!isTechnical && [COMPOSES, WANTS_A_GENRE, NAMES_A_GENRE].some((form) => form.test(request)))
    return 'open';
  if (numbers > 1 && ASKS_FOR_AMOUNT.test(prompt) && !/\bsql|\bquery\b/i.test(prompt)) {
    return 'working';
  }
  const isBrief = request.length < 24 && request.split(/\s+/).length <= 2 && numbers === 0;
  if (SMALL_TALK.test(request) || (isBrief && !ASKS.test(request))) return 'open';
  return !isTechnical && endsOnConclusion(answer) ? 'reasoning' : 'fact';
}

function endsOnConclusion(answer: string): boolean {
  const closing = sentencesIn(answer.slice(-2 * EDGE_LENGTH))
    .slice(1)
    .slice(-2);
  return closing.some(({ text }) => CONCLUDES.test(text) || announcementsIn(text).length > 0);
}

export function wantsOverview(question: string): boolean {
  return OVERVIEW.test(question);
}
