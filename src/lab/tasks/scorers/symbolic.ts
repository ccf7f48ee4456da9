// The scorer for algebra. It extracts a reply's answer, and maths/ compares that with the target.
import {
  afterRetraction,
  announcementsIn,
  isAside,
  lastBoxIn,
  REASON,
  replyProper,
  withoutCheck,
} from '../../../reflection/text/answer.ts';
import { splitSentences } from '../../../reflection/text/sentences.ts';
import { binaryScore, userPrompt, type Item, type Score, type Scorer } from '../task.ts';
import { MATHS_WORDS, normalise } from './maths/notation.ts';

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
function extractAnswer(reply: string): string {
  const proper = replyProper(reply);
  const corrected = afterRetraction(proper);
  const text = mathsIn(corrected).length > 0 ? corrected : proper;
  const last = lastBoxIn(text);
  if (!last) return announcedAnswer(text) || concluding(withoutCheck(text, concluding));
  const afterwards = lastAnnouncement(text.slice(last.end))?.statements[0] ?? '';
  const [correction] = mathsIn(afterwards);
  return correction && tidy(afterwards).startsWith(correction) ? correction : last.text;
}

function statementsOf(text: string, midLine = false): string[] {
  const joined = text.replace(DISPLAYED, (maths) => maths.replace(/\s+/g, ' '));
  // Neither a factorial nor LaTeX's \! ends a sentence.
  const sentences = splitSentences(joined.replace(/(?<=[\d)\\])! /g, '!'), { midLine });
  return sentences.map((sentence) => {
    const [claim] = sentence.split(REASON, 1);
    return mathsIn(claim).length > 0 ? claim : sentence;
  });
}

function lastAnnouncement(text: string): { words: string; statements: string[] } | null {
  const last = announcementsIn(text).at(-1);
  if (!last) return null;
  return { words: last.text, statements: statementsOf(text.slice(last.end), true) };
}

function announcedAnswer(text: string): string {
  const { words = '', statements = [] } = lastAnnouncement(text) ?? {};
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
function mathsIn(sentence: string): string[] {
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

// This limit bounds nesting too. The longest answer in MATH-500 has under 100 characters.
const MAX_ANSWER_LENGTH = 500;

export const symbolicScorer: Scorer = {
  id: 'symbolic',
  label: 'symbolic equivalence',
  graded: false,
  maxTokens: 640,
  // Small models do better on the bare question than when told to show their steps.
  prompt: (item) => userPrompt(item, item.input),

  async validateItem(item) {
    if (targetsOf(item).length > 0) return null;
    return `The answer is empty or longer than ${MAX_ANSWER_LENGTH} characters. Give only the final answer, or put it in \\boxed{}.`;
  },

  score: scoreSymbolic,
};

export async function scoreSymbolic(reply: string, item: Item): Promise<Score> {
  const extracted = extractAnswer(reply);
  if (!extracted) return binaryScore(false, '', 'The reply holds no answer.');
  if (extracted.length > MAX_ANSWER_LENGTH) {
    return binaryScore(
      false,
      `${extracted.slice(0, MAX_ANSWER_LENGTH)}…`,
      'The answer is too long to compare.',
    );
  }
  // Only this scorer needs the parser and its number libraries, so they load on first use.
  const { areEquivalent } = await import('./maths/equivalence.ts');
  const matched = targetsOf(item).filter((target) => areEquivalent(extracted, target));
  if (matched.length > 0 && repeatsQuestion(extracted, item.input, matched)) {
    return binaryScore(false, extracted, 'The answer only repeats the expression in the question.');
  }
  return binaryScore(matched.length > 0, extracted);
}

/** A target is the answer itself, or a worked solution with the answer in a box. */
function targetsOf({ target }: Item): string[] {
  return [target]
    .flat()
    .map((text) => (text.includes('\\boxed') ? extractAnswer(text) : text.trim()))
    .filter((text) => text.length <= MAX_ANSWER_LENGTH && normalise(text) !== '');
}

/** Finds an answer that copies the expression to be simplified, which is equivalent but no answer. */
function repeatsQuestion(answer: string, question: string, targets: string[]): boolean {
  if (!/\b(?:simplif|expand|factor|evaluate|compute|rationali[sz]e)/i.test(question)) return false;
  const symbolsOf = (text: string): string =>
    (normalise(text).match(/[\d.]+|\\[a-z]+|[^ {}*+]/gi) ?? []).sort().join(' ');
  const copied = symbolsOf(answer.split('=').at(-1) ?? '');
  const asked = question
    .split(/[.?]\s|\?$/)
    .flatMap(mathsIn)
    .map(symbolsOf);
  return asked.includes(copied) && !targets.map(symbolsOf).includes(copied);
}
