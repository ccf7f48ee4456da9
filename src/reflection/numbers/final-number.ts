import { afterRetraction, withoutCheck } from './afterthoughts.ts';
import {
  announcementsIn,
  boxesIn,
  isAside,
  REASON,
  replyProper,
  sentencesOf,
} from './reply-parts.ts';
import { isUnworked, mentionsIn, plainText, type Mention, type WrittenNumber } from './written.ts';

// Numbers that count nothing: list markers, step numbers, ordinals and times of day.
const LABELS =
  /^[ #*]{0,8}\d{1,2}[.)](?=\** \S)|\bstep \d+|\b\d+(?:st|nd|rd|th)\b|\b\d{1,2}:\d\d\b/gim;
const HEDGE =
  /^(?:(?:about|approximately|exactly|roughly|indeed|actually|still|therefore|just|[a-z] ?=) ?)?\**$/i;
const OPERATOR_BEFORE = /(?:[+×÷/^]|[\w)] ?[-*]|[\d)] ?x|\b(?:plus|minus|times|by)) ?\(?$/i;
const OPERATOR_AFTER = /^\)? ?(?:[+×÷^]|[-*x/] ?[\d(]|(?:plus|minus|(?:divided|multiplied) by)\b)/i;
const RESULT_BEFORE = /(?:=|\bequals) ?\**$/i;
// "12 apples after 3 days", "each of the 4 boxes": these numbers set the scene.
const SCENE_BEFORE =
  /(?:\b(?:after|before|in|for|over|within|during|on|at|from|with|per|each|every|all|the|these|those|his|her|their|(?:out|each|all) of|among|between|into|first|last|next|than|if|when)|\() ?$/i;
const DENIAL_BEFORE = /(?:\bnot|n['’]t|\brather than|\binstead of) \**$/i;
// More than any of the patterns above needs to see.
const REACH = 32;

/**
 * The number that a reply gives as its answer, or null if it holds none. The last one that is boxed
 * or announced wins; failing that, the one that the closing sentence is about. Passing the question
 * helps to tell that number from those that the sentence only repeats.
 */
export function finalNumber(reply: string, question = ''): WrittenNumber | null {
  const text = replyProper(reply);
  const given = new Set(mentionsIn(plainText(question)).map(({ value }) => value));
  const found = answerIn(afterRetraction(text), given) ?? answerIn(text, given);
  return found && { value: found.value, percent: found.percent, text: found.text };
}

function answerIn(text: string, given: Set<number>): Mention | null {
  const box = boxesIn(text).at(-1);
  const closing = (part: string): Mention | null => concluding(readable(part), given);
  return (
    announced(readable(text.slice(box?.end ?? 0))) ??
    (box && concluding(plainText(box.text), given)) ??
    closing(withoutCheck(text, (working) => closing(working)?.text ?? ''))
  );
}

function readable(text: string): string {
  return plainText(text).replace(LABELS, '');
}

function announced(text: string): Mention | null {
  const starts = announcementsIn(text).map(({ end }) => end);
  for (let index = starts.length - 1; index >= 0; index--) {
    const rest = text.slice(starts[index], starts[index + 1]);
    const [first] = mentionsIn(rest);
    const follows = first && HEDGE.test(rest.slice(0, first.start));
    if (follows && !OPERATOR_AFTER.test(after(first, rest))) return first;
  }
  return null;
}

function concluding(text: string, given: Set<number>): Mention | null {
  let passing: Mention | null = null;
  for (const sentence of sentencesOf(text).reverse()) {
    const claim = claimOf(sentence);
    const mentions = mentionsIn(claim).filter(
      (mention) => !DENIAL_BEFORE.test(before(mention, claim)),
    );
    const firm = mentions.filter((mention) => !isFigureOfSpeech(mention, claim));
    if (firm.length > 0 && !isAside(sentence)) return subjectOf(claim, firm, given);
    passing ??= mentions.at(-1) ?? null;
  }
  return passing;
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

function subjectOf(sentence: string, mentions: Mention[], given: Set<number>): Mention {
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
    (mention) => !SCENE_BEFORE.test(before(mention, sentence)),
    (mention) => /\d/.test(mention.text),
  ];
  let candidates = mentions.slice(Math.max(0, mentions.findLastIndex(isResult)));
  for (const isPreferred of preferences) {
    if (candidates.some(isPreferred)) candidates = candidates.filter(isPreferred);
  }
  return candidates[candidates.length - 1];
}

function before({ start }: Mention, text: string): string {
  return text.slice(Math.max(0, start - REACH), start);
}

function after({ end }: Mention, text: string): string {
  return text.slice(end, end + REACH);
}
