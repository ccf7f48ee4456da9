import { fencedBlocks } from '../checks/fences.ts';
import { sentencesIn, type Sentence } from './sentences.ts';

const SOURCE = String.raw`(?:text|passages?|documents?|sources?|files?|excerpts?|information|context)`;
const NOT = String.raw`(?:n['’]t| not|not)`;
const DECLINES = new RegExp(
  [
    String.raw`\b(?:${SOURCE}|it|they)\b[^.]{0,30}\bdo(?:es)?${NOT} (?:\w+ly )?(?:say|state|give|mention|specify|provide|contain|include|tell|answer)`,
    String.raw`\bnot (?:\w+ly )?(?:mentioned|stated|specified|given|provided|found|available) (?:\w+ )?in the (?:\w+ )?${SOURCE}`,
    String.raw`\bnot (?:\w+ly )?(?:mentioned|stated|specified|given|provided)\.?$`,
    String.raw`\b(?:is|are) (?:unknown|not known)\.?$`,
    String.raw`\bno (?:\w+ )?(?:information|mention|answer)\b`,
    String.raw`\bI(?: do| can| could| ca|['’]m| am)${NOT} (?:know|sure|find|see|tell|say|answer|have|provide|able)`,
  ].join('|'),
  'i',
);
const ASIDE =
  /^(?:#|I hope|Hope th|Let me know|Please let me|Feel free|If you (?:have|need|want|would)|I apologi[sz]e|(?:I['’]m |I am )?sorry|You(?:['’]re| are) (?:right|correct|welcome))|[?:][*_"”]*$/i;

/** Whether a text says that the sources lack the answer. */
export function declines(text: string): boolean {
  return DECLINES.test(text);
}

/** The sentences of an answer that assert something: no code, heading, question or courtesy. */
export function statementsIn(answer: string): Sentence[] {
  const code = fencedBlocks(answer);
  return sentencesIn(answer)
    .flatMap((sentence) => (declines(sentence.text) ? clausesOf(sentence) : sentence))
    .filter(
      ({ text, start, end }) =>
        !ASIDE.test(text) &&
        !declines(text) &&
        !code.some((block) => end > block.fenceStart && start <= block.start + block.code.length),
    );
}

/** "The text does not say, but it was in 1891" both declines and asserts. */
function clausesOf(sentence: Sentence): Sentence[] {
  const { text, start, end } = sentence;
  const turn = /[,;] (?:and|but|however,?|although|though) /.exec(text);
  if (!turn) return [sentence];
  const after = turn.index + turn[0].length;
  return [
    { text: text.slice(0, turn.index), start, end: start + turn.index },
    { text: text.slice(after), start: start + after, end },
  ];
}
