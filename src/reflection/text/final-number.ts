import {
  afterRetraction,
  announcementsIn,
  isAside,
  lastBoxIn,
  REASON,
  replyProper,
  withoutCheck,
} from './answer.ts';
import {
  isUnworked,
  mentionsIn,
  plainText,
  ungrouped,
  withScalesSpelt,
  type Mention,
  type WrittenNumber,
} from './numbers.ts';
import { splitSentences } from './sentences.ts';

/** A number with the few words on each side of it, which show whether it stands alone. */
export interface FinalNumber extends WrittenNumber {
  before: string;
  after: string;
  isBoxed: boolean;
}

interface QuestionHints {
  given: Set<number>;
  /** The "egg" of "How many eggs". */
  counted: string | undefined;
  wantsYear: boolean;
}

// Numbers that count nothing: list markers, step numbers, ordinals and times of day.
const LABELS =
  /^[ #*]{0,8}\d{1,2}[.)](?=\** \S)|\bstep \d+|\b\d+(?:st|nd|rd|th)\b|\b\d{1,2}:\d\d\b/gim;
const HEDGE =
  /^(?:(?:about|approximately|exactly|roughly|indeed|actually|still|therefore|just|[a-z] ?=) ?)?\**$/i;
const OPERATOR_BEFORE =
  /(?:[+×÷/^]|[\w)] ?[-*]|[\d)] ?x|\b(?:plus|minus|times|(?<!(?:creased|rose|fell|grew|up|down) )by)) ?\(?$/i;
const OPERATOR_AFTER = /^\)? ?(?:[+×÷^]|[-*x/] ?[\d(]|(?:plus|minus|(?:divided|multiplied) by)\b)/i;
const RESULT_BEFORE = /(?:=|\bequals) ?\**$/i;
// "12 apples after 3 days", "each of the 4 boxes": these numbers set the scene.
const SCENE_BEFORE =
  /(?:\b(?:after|before|in|for|over|within|during|on|at|from|with|per|each|every|all|the|these|those|his|her|their|(?:out|each|all) of|among|between|into|first|last|next|than|if|when)|\() ?$/i;
const DENIAL_BEFORE = /(?:\bnot|n['’]t|\brather than|\binstead of) \**$/i;
// Within brackets, "(2,5)" is a pair.
const DECIMAL_COMMA = /(?<![\d.,([])(?:\d{1,3}(?:\.\d{3}){1,6}|\d+),\d\d?(?![.,]?\d)/g;
const HOURS_AND_MINUTES = /(?<![\d.])(\d+) ?(?:hours?|hrs?|h),?(?: and)? (\d\d?) ?min(?:ute)?s?\b/g;
const CLAUSE_END = /[;(\n]|[,.!?](?!\d)| (?:which|that|because|since|as|so|and|or|but)\b/i;
// In "3 boxes hold 36 eggs", a verb leads to a second number.
const VERB_BEFORE = /\w\** (?!(?:of|to|by|an?) )[a-z]+ (?:a total of )?\**$/i;
// More characters than any of the patterns above needs to see.
const CONTEXT_LENGTH = 32;

/**
 * The number that a reply gives as its answer, or null if it holds none. The last one that is boxed
 * or announced wins; failing that, the one that the closing sentence is about. Passing the question
 * helps to tell that number from those that the sentence only repeats.
 */
export function finalNumber(reply: string, question = ''): FinalNumber | null {
  const text = replyProper(reply);
  const hints = {
    given: new Set(mentionsIn(plainAnswer(question)).map(({ value }) => value)),
    counted: /\bhow many (?:more )?([a-z]+?)(?:ies|e?s)\b/.exec(question.toLowerCase())?.[1],
    wantsYear: /\b(?:what|which) year\b|^when (?:did|was|were|is|does)\b/i.test(question),
  };
  return answerIn(afterRetraction(text), hints) ?? answerIn(text, hints);
}

/** Like `plainText`, but also turns each way of writing an answer into one number. */
export function plainAnswer(text: string): string {
  return plainText(withScalesSpelt(ungrouped(text)))
    .replace(DECIMAL_COMMA, (number) => number.replaceAll('.', '').replace(',', '.'))
    .replace(/(?<=\d) (?:(lakh)|crore)s?\b/gi, (_, lakh) => (lakh ? 'e5' : 'e7'))
    .replace(HOURS_AND_MINUTES, (_, hours, minutes) => `${Number(hours) + minutes / 60} hours`);
}

function answerIn(text: string, hints: QuestionHints): FinalNumber | null {
  const box = lastBoxIn(text);
  const closing = (part: string): FinalNumber | null => concludingNumber(readable(part), hints);
  const boxed = box && concludingNumber(plainAnswer(box.text), hints);
  return (
    announcedNumber(readable(text.slice(box?.end ?? 0)), hints) ??
    (boxed && { ...boxed, isBoxed: true }) ??
    closing(withoutCheck(text, (working) => closing(working)?.text ?? ''))
  );
}

function readable(text: string): string {
  return plainAnswer(text).replace(LABELS, '');
}

function announcedNumber(text: string, hints: QuestionHints): FinalNumber | null {
  const starts = announcementsIn(text).map(({ end }) => end);
  for (let index = starts.length - 1; index >= 0; index--) {
    const rest = text.slice(starts[index], starts[index + 1]);
    const [first, ...later] = mentionsIn(rest);
    const follows = first && HEDGE.test(rest.slice(0, first.start));
    if (!follows || OPERATOR_AFTER.test(after(first, rest))) continue;
    const end = first.end + rest.slice(first.end).split(CLAUSE_END, 1)[0].length;
    const rivals = later.filter((mention) => {
      const lead = before(mention, rest);
      return mention.end <= end && VERB_BEFORE.test(lead) && !SCENE_BEFORE.test(lead);
    });
    return withContext(subjectOf(rest, [first, ...rivals], hints), rest);
  }
  return null;
}

function concludingNumber(text: string, hints: QuestionHints): FinalNumber | null {
  let passing: FinalNumber | null = null;
  // List markers are gone by now, so a number that opens a line is a sentence of its own.
  const sentences = text.split('\n').flatMap((line) => splitSentences(line, { midLine: true }));
  for (const sentence of sentences.reverse()) {
    const claim = claimOf(sentence);
    const mentions = mentionsIn(claim).filter(
      (mention) => !DENIAL_BEFORE.test(before(mention, claim)),
    );
    if (mentions.length === 0) continue;
    const firm = mentions.filter((mention) => !isFigureOfSpeech(mention, claim));
    if (firm.length > 0 && !isAside(sentence))
      return withContext(subjectOf(claim, firm, hints), claim);
    passing ??= withContext(mentions[mentions.length - 1], claim);
  }
  return passing;
}

function withContext(mention: Mention, text: string): FinalNumber {
  const { start, end, ...number } = mention;
  return { ...number, before: before(mention, text), after: after(mention, text), isBoxed: false };
}

function claimOf(sentence: string): string {
  const [claim] = sentence.split(REASON, 1);
  return mentionsIn(claim).length > 0 ? claim : sentence;
}

/** "The two numbers", "one more thing". */
function isFigureOfSpeech(mention: Mention, text: string): boolean {
  if (/\d/.test(mention.text)) return false;
  const lead = before(mention, text);
  const stated =
    /(?:\b(?:is|has|have|had|only|be|gets?|equals)|=) $/i.test(lead) &&
    !/^ (?:way|of|more|method)\b/.test(after(mention, text));
  return /^(?:one|half)$/i.test(mention.text) ? !stated : SCENE_BEFORE.test(lead);
}

function subjectOf(sentence: string, mentions: Mention[], hints: QuestionHints): Mention {
  const { given, counted, wantsYear } = hints;
  const isOperand = (mention: Mention): boolean =>
    OPERATOR_BEFORE.test(before(mention, sentence)) ||
    OPERATOR_AFTER.test(after(mention, sentence));
  const isResult = (mention: Mention): boolean =>
    RESULT_BEFORE.test(before(mention, sentence)) && !isOperand(mention);
  const preferences: ((mention: Mention) => boolean)[] = [
    (mention) => !isOperand(mention),
    (mention) => !isUnworked(mention),
    (mention) => isResult(mention) || !given.has(mention.value),
    (mention) => /(?:^|\s)\*\*$/.test(before(mention, sentence)),
    (mention) => wantsYear && /^\d{4}$/.test(mention.text),
    (mention) => !SCENE_BEFORE.test(before(mention, sentence)),
    (mention) =>
      counted !== undefined &&
      after(mention, sentence)
        .replace(/^ (?:more|fewer)\b/, '')
        .startsWith(` ${counted}`),
    (mention) => /\d/.test(mention.text),
  ];
  let candidates = mentions.slice(Math.max(0, mentions.findLastIndex(isResult)));
  for (const isPreferred of preferences) {
    if (candidates.some(isPreferred)) candidates = candidates.filter(isPreferred);
  }
  return candidates[candidates.length - 1];
}

function before({ start }: Mention, text: string): string {
  return text.slice(Math.max(0, start - CONTEXT_LENGTH), start);
}

function after({ end }: Mention, text: string): string {
  return text.slice(end, end + CONTEXT_LENGTH);
}
