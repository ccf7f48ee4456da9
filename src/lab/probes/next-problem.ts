import { announcementsIn } from '../../reflection/text/answer.ts';
import { NEXT_PROBLEM } from './explicit/own-words.ts';

const HEADING =
  /(?<=\n)[ #*]{0,8}(?:(?:(?:next|new|another|practice|similar|bonus) )?(?:question|problem|example|exercise|task|q) ?#?\d{0,3}\**(?:[:.)]|(?=\n))|solve (?:this|the following)\b)|\b(?:here is|here['’]s|now,? (?:try|solve|for)) (?:another|the next|a (?:new|similar|harder))\b/i;
const SENTENCE = /\S(?:[^.!?\n]|[.!?](?!\s|$))*[.!?]?/g;
const POSES =
  /\b(?:how|what|which|who|when|where)\b.*\?$|^(?:\d+[.)] )?(?:find|solve|calculate) .*\d/i;
const RECONSIDERS =
  /\b(?:wait|hm+|oops|actually|however|mistake|wrong|incorrect|(?:re|double-)?check|verify|again|redo|sorry|really|supposed|not right)\b|^\W*(?:but|no)\b/i;
// "Tom has 3 ...", "A farmer sells 12 ...": the start of a story, which may be cut off before its question.
const STORY =
  /^(?:An? ([a-z]+)|(?!(?:That|This|It|He|She|Which|Each|One|\w+ing|Answer|Total|Result|Sum)\b)([A-Z][a-z]+)) [a-z]+[sd] \$?\d[^=]*$/;
const ABOUT_ITSELF = /\b(?:I|we|you|that|this|here|happened)\b/i;
const NUMBER_OR_NAME = /\d+(?:\.\d+)?|(?<=[a-z] )[A-Z][a-z]+/g;

/**
 * A continuation up to where the model invents another problem. `context` is the question and the
 * chain: to ask about those, or to doubt an answer, is still part of the model's own answer.
 */
export function beforeNextProblem(continuation: string, context: string): string {
  const headings = [HEADING, NEXT_PROBLEM].map((pattern) => continuation.search(pattern));
  const text = continuation.slice(0, Math.min(...headings.filter((at) => at >= 0), Infinity));
  const announcements = announcementsIn(text);
  // Where the latest passage began: after a line break, or after a stated answer.
  let start: number | null = null;
  let answerEnd: number | null = null;
  let end = 0;
  for (const { 0: sentence, index } of text.matchAll(SENTENCE)) {
    const gap = text.slice(end, index);
    end = index + sentence.length;
    const opensParagraph = /\n\s*\n/.test(gap);
    if (opensParagraph || gap.includes('\n')) start = opensParagraph ? index : (start ?? index);
    if (RECONSIDERS.test(sentence)) start = answerEnd = null;
    else if (announcements.some((words) => words.start >= index && words.start < end)) {
      start = answerEnd = end;
    } else if (start !== null) {
      const known = wordsIn(`${context} ${text.slice(0, start)}`);
      const isNew = (word: string): boolean => !known.has(word.toLowerCase());
      const [, noun, name] = (opensParagraph && STORY.exec(sentence)) || [];
      if ((noun ?? name) && isNew(noun ?? name)) return text.slice(0, index);
      const isForeign = text.slice(start, end).match(NUMBER_OR_NAME)?.some(isNew);
      const startsAfresh =
        answerEnd !== null &&
        text.slice(answerEnd, end).includes('\n') &&
        !ABOUT_ITSELF.test(sentence);
      if (POSES.test(sentence) && (startsAfresh || isForeign)) return text.slice(0, start);
      // A sum works on the problem in hand, and its result is no stranger.
      if (sentence.includes('=')) start = null;
    }
  }
  return text;
}

function wordsIn(text: string): Set<string> {
  return new Set(text.toLowerCase().match(/\d+(?:\.\d+)?|\p{L}+/gu));
}
