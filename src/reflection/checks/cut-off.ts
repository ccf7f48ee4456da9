import type { Finding } from '../trace.ts';
import type { Subject } from './check.ts';
import { fencedBlocks } from './fences.ts';

const REACH = 200;
const LEAST_WORDS = 4;
// "The missing word is the" names its last word and does not use it.
const DANGLING_WORD =
  /(?<!\b(?:word|article|conjunction)s?\b.{0,40}|:) (?:the|an|and|or|but|because)$/;
const DANGLING_OPERATOR = /[\d)](?: [-+*/×÷]| ?=)$/;

/** An answer that stops before it is finished. */
export function checkCutOff(subject: Subject): Finding[] {
  const text = subject.answer.trimEnd();
  const lastLine = text.slice(-REACH).split('\n').at(-1)!;
  const cause = causeOf(subject, lastLine);
  if (!cause) return [];
  const start = text.length - lastLine.split(' ').at(-1)!.length;
  return [
    { check: 'cut-off', message: `The answer is cut off: ${cause}.`, start, end: text.length },
  ];
}

function causeOf({ answer, endReason }: Subject, lastLine: string): string | null {
  if (endReason === 'token-limit') return 'it ran into the limit on tokens';
  if (endReason === 'context-full') return 'it filled the model’s context';
  if (endReason) return null;
  const block = fencedBlocks(answer).at(-1);
  // A bare fence with nothing after it is a stray mark, or closes one that opened within a line.
  if (block && !block.closed && (block.language || block.code.trim())) {
    return 'a code block is never closed';
  }
  const words = lastLine.split(' ');
  const dangles = DANGLING_WORD.test(lastLine) || lastLine.endsWith(',');
  const stopsShort = DANGLING_OPERATOR.test(lastLine) || (dangles && words.length >= LEAST_WORDS);
  return stopsShort ? `its last sentence stops at “${words.at(-1)}”` : null;
}
