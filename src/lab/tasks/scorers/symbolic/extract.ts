import {
  afterRetraction,
  announcementsIn,
  isAside,
  lastBoxIn,
  REASON,
  replyProper,
  sentencesOf,
  withoutCheck,
} from '../../../../reflection/text/answer.ts';
import { MATHS_WORDS } from './notation.ts';

const DISPLAYED = /\$\$[^$]*\$\$|\\\[(?:[^\\]|\\[^[\]])*\\\]/g;
// A word of prose: not a command, a function, a product such as xy, or the inside of \text{...}.
const PROSE = new RegExp(
  String.raw`\\(?:text\w*|mbox|begin|end|math\w+) ?\{[^{}]*\}|\\[a-zA-Z]+|\b(?:${MATHS_WORDS}|and|or|inf|infinity)\b` +
    String.raw`|(?<!\w)([A-Za-z][a-z']{2,}|(?:[Ii][snft]|[Ss]o|[Ww]e|[Aa][snt]|[Tt]o|of|on|by|be|no|us|do)\b|[aAI](?= [a-z]{2})|:(?!\d))`,
  'g',
);
// Maths after one of these words is the question again, or a condition.
const CIRCUMSTANCE = /^(?:when|where|if|for|of|to|in|into|at|equation|expression|satisfies)$/i;

/** The part of a reply that gives its answer, chosen without sight of the target. */
export function extractAnswer(reply: string): string {
  const proper = replyProper(reply);
  const corrected = afterRetraction(proper);
  const text = mathsIn(corrected).length > 0 ? corrected : proper;
  const last = lastBoxIn(text);
  if (!last) return announced(text) || concluding(withoutCheck(text, concluding));
  const afterwards = announcedIn(text.slice(last.end))?.statements[0] ?? '';
  const [correction] = mathsIn(afterwards);
  return correction && tidy(afterwards).startsWith(correction) ? correction : last.text;
}

function statementsOf(text: string): string[] {
  const joined = text.replace(DISPLAYED, (maths) => maths.replace(/\s+/g, ' '));
  // Neither a factorial nor LaTeX's \! ends a sentence.
  const sentences = sentencesOf(joined.replace(/(?<=[\d)\\])! /g, '!'));
  return sentences.map((sentence) => {
    const [claim] = sentence.split(REASON, 1);
    return mathsIn(claim).length > 0 ? claim : sentence;
  });
}

function announcedIn(text: string): { words: string; statements: string[] } | null {
  const last = announcementsIn(text).at(-1);
  if (!last) return null;
  return { words: last.text, statements: statementsOf(text.slice(last.end)) };
}

function announced(text: string): string {
  const { words = '', statements = [] } = announcedIn(text) ?? {};
  const [statement = ''] = statements;
  const [maths] = mathsIn(statement);
  // "Answer:" may also be the heading over the working.
  const isHeading = !/\b(?:is|be)\b/.test(words) && statements.length > 1;
  if (isHeading && maths && (maths !== tidy(statement) || /^\d\.$/.test(statement))) return '';
  return maths ?? tidy(statement.split(',')[0]);
}

function concluding(text: string): string {
  const statements = statementsOf(text).filter((said, index) => index === 0 || !isAside(said));
  for (let index = statements.length - 1; index >= 0; index--) {
    const maths = mathsIn(statements[index]).at(-1);
    if (maths) return withOtherUnknown(maths, statements[index - 1] ?? '');
  }
  return tidy(
    statements
      .at(-1)
      ?.split(/\b(?:is|are)\b/)
      .at(-1) ?? '',
  );
}

/** "x = 2" and "y = 3" on lines of their own are one answer. */
function withOtherUnknown(maths: string, lineBefore: string): string {
  const solved = /^([a-z]) ?=[^=a-z]+$/;
  const other = tidy(lineBefore);
  const [a, b] = [solved.exec(other), solved.exec(maths)];
  return a && b && a[1] !== b[1] ? `${other}, ${maths}` : maths;
}

/** The stretches of maths between the words of a sentence, less those that only set the scene. */
export function mathsIn(sentence: string): string[] {
  const stretches: { text: string; lead: string }[] = [];
  let start = 0;
  let lead = '';
  for (const word of sentence.matchAll(PROSE)) {
    if (!word[1]) continue;
    stretches.push({ text: tidy(sentence.slice(start, word.index)), lead });
    start = word.index + word[0].length;
    const isResult = word[1] === 'to' && /^(?:equal|simplifie|reduce|expand|evaluate)/.test(lead);
    lead = isResult ? '' : word[1];
  }
  stretches.push({ text: tidy(sentence.slice(start)), lead });
  const maths = stretches.filter(({ text }) => /[\d=\\+^/π]|\bpi\b|\w ?- ?\w\b/.test(text));
  const central = maths.filter((stretch) => !CIRCUMSTANCE.test(stretch.lead));
  return (central.length > 0 ? central : maths).map(({ text }) => text);
}

function tidy(stretch: string): string {
  const words = stretch
    .replace(/(?<!\\)\$|(?<!\\)\\[()[\]]|[`"]|(?<![\w)])\*\*|\*\*(?![\w(-])/g, '')
    .replace(/^\s*[-*] (?=[a-z] ?=)/, '')
    .split(/\s+/);
  const isContent = (word: string): boolean => !/^(?:and|or|[.,;:(]?)$/.test(word);
  const content = words.slice(words.findIndex(isContent), words.findLastIndex(isContent) + 1);
  return content.join(' ').replace(/[.,;:]$/, '');
}
