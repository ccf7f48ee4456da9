import { spansOf, type TextSpan } from './words.ts';

/** The reply without its thinking, and without a further question that the model made up. */
export function replyProper(reply: string): string {
  const spoken = reply.split('</think>').at(-1) ?? '';
  return spoken.trim().split(/\n(?:Q|Question):/)[0];
}

/** The contents of each closed `\boxed{...}` or `<answer>` tag, in order. */
function boxesIn(text: string): TextSpan[] {
  const boxes: TextSpan[] = [];
  const open: (RegExpExecArray | null)[] = [];
  const marks = /\\(?:boxed|fbox) *\{|<answer>|<\/answer>|\\.|[{}]/g;
  for (const mark of text.matchAll(marks)) {
    if (mark[0] === '{') open.push(null);
    else if (mark[0] === '}' || mark[0] === '</answer>') {
      const opening = open.pop();
      // Of nested boxes, the innermost holds the answer.
      if (!opening || opening.index < (boxes.at(-1)?.start ?? -1)) continue;
      const content = text.slice(opening.index + opening[0].length, mark.index).trim();
      if (content)
        boxes.push({ text: content, start: opening.index, end: mark.index + mark[0].length });
    } else if (mark[0].length > 2) open.push(mark);
  }
  return boxes;
}

// What may stand between the boxes of one answer: "\boxed{1}$ and $x = \boxed{2}".
const BETWEEN_BOXES = /^(?:[\s$,]|\\[()]|and|or|[a-z] ?=)+$/;

/** The last box. A run of boxes gives their contents as a list. */
export function lastBoxIn(text: string): TextSpan | undefined {
  const boxes = boxesIn(text);
  if (boxes.length === 0) return undefined;
  const first = boxes.findLastIndex(
    (box, index) => index === 0 || !BETWEEN_BOXES.test(text.slice(boxes[index - 1].end, box.start)),
  );
  const run = boxes.slice(first);
  const contents = run.map((box) => box.text.replace(/^\\text\w*\{([^{}]*)\}$/, '$1'));
  return { text: [...new Set(contents)].join(', '), start: run[0].start, end: run.at(-1)!.end };
}

const FORMER = '(?:previous|earlier|original|initial|first|old)';
const ANNOUNCEMENT = new RegExp(
  String.raw`(?:\b(?:(?<!${FORMER} |(?:check|verify) (?:my|our|the|this) )answer|correct (?:result|total|value|solution))\b(?: to (?:the|this|your) \w+)?\**(?: (?:is|was|(?:would|will|should|must) be)\b(?! not\b)| ?[:=])|(?<=^|\n)A:|(?<!#)####(?!#))[\s:*]*`,
  'gi',
);
const RECALLS = new RegExp(
  String.raw`^(?:My|The|Your) ${FORMER} answer (?:was|of) (?!.*(?:\bbut\b|;))`,
);

/**
 * The words that announce an answer, each up to where it starts. "My answer is correct" announces
 * none, unless "correct" is among the `possible` answers.
 */
export function announcementsIn(text: string, possible: string[] = []): TextSpan[] {
  return spansOf(ANNOUNCEMENT, text).filter(({ end }) => {
    const verdict = verdictOpening(text.slice(end));
    return !verdict || possible.some((answer) => answer.trim().toLowerCase() === verdict);
  });
}

/** What follows one of these words explains an answer that came before it. */
export const REASON = /\b(?:because|since)\b/i;

/** A question, or a remark on an answer already given: "This is the number in 3 boxes." */
export function isAside(sentence: string): boolean {
  return (
    sentence.endsWith('?') ||
    RECALLS.test(sentence) ||
    /^(?:This|That) is (?:the|how|what) (?!same)/.test(sentence)
  );
}

// Patterns for what a reply says about its own answer: that it is wrong, right, or being checked.

const SENTENCE_START = String.raw`(?<=^|\n|[.!?] )[#* ]{0,8}`;
const PAUSE = String.raw`(?:wait|no|oops|hmm|actually|but|however)\b[,.!]{0,3} `;
const IS_WRONG = String.raw`(?:that|this|my answer)(?: is| was|['’]s) (?:wrong|incorrect|a mistake|not (?:right|correct))`;
const RETRACTION = new RegExp(
  String.raw`(?:${SENTENCE_START}(?:${PAUSE}){1,3}(?:${IS_WRONG}|I was wrong|I made an? (?:mistake|error))|(?<=\n\n)${IS_WRONG})` +
    String.raw`(?: (?:because|since)\b[^.\n]{0,200})?[.,:;!\n]`,
  'gi',
);
const CHECK = new RegExp(
  String.raw`${SENTENCE_START}(?:${PAUSE})?(?:(?:to|let me|let['’]s|let us|we can|we may) )?(?:double-)?(?:check(?:ing)?|verif(?:y|ying|ication))\b`,
  'i',
);
const REOPENS =
  /\b(?:not|wrong|incorrect|mistake|actually|instead)\b|n['’]t\b|≠|\\neq?\b|\b(?:so|therefore|thus)\b[^.\n]{0,80}\d/i;
const JUDGEMENT =
  /^(?:(?:indeed|still|therefore) )?(correct|right|incorrect|wrong|accurate|unchanged|the same(?: as before)?)\** ?(?:$|[.,:;!\n]|(?:because|since|as|and)\b)/i;

/** What follows the last "Wait, that is wrong."; empty if the reply takes nothing back. */
export function afterRetraction(text: string): string {
  const last = [...text.matchAll(RETRACTION)].at(-1);
  return last ? text.slice(last.index + last[0].length).trim() : '';
}

/** The text without a closing check that puts its answer back into the question and finds no fault. */
export function withoutCheck(text: string, answerIn: (text: string) => string): string {
  const start = text.search(CHECK);
  if (start <= 0) return text;
  const [working, check] = [text.slice(0, start), text.slice(start)];
  const numeralsIn = (part: string): string[] => part.match(/\d+/g) ?? [];
  const [answer, used] = [numeralsIn(answerIn(working)), new Set(numeralsIn(check))];
  const confirms = answer.length > 0 && answer.every((numeral) => used.has(numeral));
  return confirms && !REOPENS.test(check) ? working : text;
}

/** The word that follows "the answer is", if it judges an answer instead of giving one. */
function verdictOpening(text: string): string | undefined {
  return JUDGEMENT.exec(text)?.[1].toLowerCase();
}
