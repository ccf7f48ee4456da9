import { maskCode } from '../text/markup.ts';
import { truncate, type TextSpan } from '../text/words.ts';
import type { Finding } from '../trace.ts';
import type { Subject } from './check.ts';

/** The words from `first` up to `end` repeat those that stand `period` words before them. */
interface Repetition {
  first: number;
  end: number;
  period: number;
}

const MAX_PERIOD = 150;
const MIN_SENTENCE_LENGTH = 14;
const MIN_COPIES = { sentence: 3, clause: 5, phrase: 8, term: 25 };
const CLAUSE_WORDS = 3;
const PASSAGE_WORDS = 20;
const LENIENCY = 3;
const MAX_QUOTE_LENGTH = 60;

// Table rows, list numbers and LaTeX's commands are matched only to be passed over.
const WORD =
  /^[ \t]*\|.*|^[ \t]*(?:step )?\d+[.):](?= )|\\(?:begin|end)\{\w+|\\[a-z]+|(?<word>[\p{L}\p{M}\p{N}]+|[=+×])/gimu;
const ASKS_FOR_REPETITION =
  /\b(?:repeat\w*|repetiti\w+|over and over|copies of|(?:write|say|print|type|copy|output)\b[^\n]{0,120}\b(?:times(?! (?:as|more|less|the)\b)|thrice))\b/i;
// Verse has refrains, and a list of questions may well have one answer several times.
const EXPECTS_REPETITION =
  /\b(?:poem|poetry|song|lyrics?|chorus|refrain|verse|rhyme|chant|lullaby|villanelle|mantra|shanty|rap)s?\b|\n\s{0,4}(?:3|c)[.)] /i;

/** Finds words that are repeated back to back. */
export function checkLoop({ question, answer, system = '', endReason }: Subject): Finding[] {
  const prompt = `${system}\n${question}`;
  if (ASKS_FOR_REPETITION.test(prompt)) return [];
  const isLenient = EXPECTS_REPETITION.test(prompt) && endReason !== 'token-limit';
  const words = wordsOf(answer);
  for (const { first, end, period } of repetitionsIn(words)) {
    const copies = 1 + Math.floor((end - first) / period);
    const unit = words.slice(first - period, first);
    // A long passage that is still repeating when the tokens run out has had no room for a third copy.
    const isStuck =
      endReason === 'token-limit' && end >= words.length - 1 && period >= PASSAGE_WORDS;
    if (!isStuck && copies < minCopies(unit) * (isLenient ? LENIENCY : 1)) continue;
    const [start, stop] = [words[first].start, words[end - 1].end];
    if (question.includes(answer.slice(start, stop))) return [];
    const quoted = answer.slice(unit[0].start, unit[period - 1].end).replace(/\s+/g, ' ');
    const shown = truncate(quoted, MAX_QUOTE_LENGTH);
    const message = `The answer goes round in a loop: “${shown}” comes ${copies} times in a row.`;
    return [{ check: 'loop', message, start, end: stop }];
  }
  return [];
}

function wordsOf(answer: string): TextSpan[] {
  return [...maskCode(answer).matchAll(WORD)]
    .filter(({ groups }) => groups!.word)
    .map(({ 0: word, index }) => ({
      text: word.toLowerCase(),
      start: index,
      end: index + word.length,
    }));
}

/** The repetitions that are long enough to consider, those with the shortest period first. */
function* repetitionsIn(words: TextSpan[]): Generator<Repetition> {
  for (let period = 1; period <= MAX_PERIOD; period++) {
    let first = period;
    for (let at = period; at <= words.length; at++) {
      if (words[at]?.text === words[at - period].text) continue;
      if (at - first >= (period < PASSAGE_WORDS ? 2 : 1) * period) yield { first, end: at, period };
      first = at + 1;
    }
  }
}

function minCopies(unit: TextSpan[]): number {
  const text = unit.map((word) => `${word.text} `).join('');
  // Rows of numbers repeat for good reasons, and several copies of a phrase are still that phrase.
  const isMultiple = (text + text).indexOf(text, 1) < text.length;
  const hasWords = /\p{L}{2}/u.test(text);
  if (isMultiple || !(hasWords || text.includes('='))) return Infinity;
  // "5 pens + 5 pens + 5 pens" is a sum.
  if (/[+×]/.test(text) && !text.includes('=')) return MIN_COPIES.term;
  if (hasWords && text.length >= MIN_SENTENCE_LENGTH) return MIN_COPIES.sentence;
  return hasWords && unit.length >= CLAUSE_WORDS ? MIN_COPIES.clause : MIN_COPIES.phrase;
}
