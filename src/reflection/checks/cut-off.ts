import { fencedBlocks } from '../text/markup.ts';
import type { Finding } from '../trace.ts';
import type { Subject } from './check.ts';

const CONTEXT_LENGTH = 200;
const MIN_WORDS = 4;
// "The missing word is the" names its last word and does not use it.
const DANGLING_WORD =
  /(?<!\b(?:word|article|conjunction)s?\b.{0,40}|:) (?:the|and|or|but|because|than|their|your|our|such as|in order to|one of the most|(?:is|was|as|of|with|for) an)$/;
// These also close whole sentences, so they count only where the writer uses full stops.
const MAY_DANGLE =
  /[a-z][.!?] [A-Z][^.!?]* (?:of|to|with|from|into|by|(?:of|with|in) a|which|is|are|were)$/;
const STRANDS_A_WORD =
  /\b(?:what|who|where|how|\w+thing|someone|answer|option|letter|vitamin)\b[^.!?]*$|\b(?:it|there|they|you|we|he|she|that|sure|love|like|happy|glad) \w+$/i;
const LONE_MARKER = /^\s*(\d{1,3})[.)]$/;
const PROMISES_MORE = /\b(?:here (?:is|are)|here['’]s|following|as follows)\b[^.!?]*:$/i;
const DANGLING_OPERATOR = /[\d)](?: [-+*/×÷]| ?=)$/;

/** Finds an answer that stops before it is finished. */
export function checkCutOff(subject: Subject): Finding[] {
  const text = subject.answer.trimEnd();
  const lastLine = text.slice(-CONTEXT_LENGTH).split('\n').at(-1)!;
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
  const marker = LONE_MARKER.exec(lastLine)?.[1];
  if (marker && new RegExp(`^ *${Number(marker) - 1}[.)] \\S`, 'm').test(answer)) {
    return 'its last item is empty';
  }
  const dangles =
    DANGLING_WORD.test(lastLine) ||
    (MAY_DANGLE.test(lastLine) && !STRANDS_A_WORD.test(lastLine)) ||
    lastLine.endsWith(',') ||
    PROMISES_MORE.test(lastLine);
  const stopsShort = DANGLING_OPERATOR.test(lastLine) || (dangles && words.length >= MIN_WORDS);
  return stopsShort ? `its last sentence stops at “${words.at(-1)}”` : null;
}
