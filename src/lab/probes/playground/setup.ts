import * as v from 'valibot';
import type { Range } from '../../../ui/components/markdown/marks.ts';
import { count } from '../../runs/trace-schema.ts';
import { MistakeSchema } from '../format.ts';
import { MODES } from '../modes.ts';
import { PROTOCOL_IDS, type Mistake } from '../problem.ts';

/** How far into a level's problems a person can go. */
export const MOST_PROBLEMS = 100;

const ordinal = v.pipe(count, v.minValue(1));

const ChainSchema = v.pipe(
  v.object({
    text: v.string(),
    answer: v.string(),
    mistake: v.nullable(MistakeSchema),
  }),
  v.check(
    ({ text, mistake }) => !mistake || (mistake.start <= mistake.end && mistake.end <= text.length),
    'The marked mistake lies outside the chain.',
  ),
);

/** All that the by-hand screen holds, as plain data. It may be half-written: a run checks it. */
export const SetupSchema = v.object({
  /** The generated problem that it began as. */
  source: v.object({
    task: v.string(),
    level: ordinal,
    problem: v.pipe(ordinal, v.maxValue(MOST_PROBLEMS)),
  }),
  protocol: v.picklist(PROTOCOL_IDS),
  question: v.object({
    input: v.string(),
    given: v.optional(v.string()),
    target: v.array(v.string()),
    clean: v.nullable(v.string()),
  }),
  chain: ChainSchema,
  triggers: v.array(v.string()),
  mode: v.picklist(MODES),
  /** By value, unless given. */
  marking: v.optional(v.literal('paper')),
  /** Null takes the published limit. */
  maxTokens: v.nullable(v.number()),
});

export type Setup = v.InferOutput<typeof SetupSchema>;

/** Whether the chain is meant to be right: it has no marked mistake and no wrong answer. */
export function isClean({ mistake, answer }: Setup['chain']): boolean {
  return mistake === null && answer.trim() === '';
}

export function cleanChain(text: string): Setup['chain'] {
  return { text, answer: '', mistake: null };
}

/** Parsing puts the fields in one order. */
export function isSameSetup(a: Setup, b: Setup): boolean {
  const [first, second] = [a, b].map((setup) =>
    JSON.stringify(v.safeParse(SetupSchema, setup).output),
  );
  return first === second;
}

const WORD_CHARACTER = /[\p{L}\p{N}]/u;

/** The set-up after the person typed in the chain, and left the caret at `caret`. */
export function withChainText(setup: Setup, text: string, caret: number): Setup {
  const { chain, question } = setup;
  const mistake = chain.mistake && {
    ...chain.mistake,
    ...followEdit(chain.mistake, chain.text, text, caret),
  };
  return {
    ...setup,
    chain: { ...chain, text, mistake },
    question: isClean(chain) ? { ...question, clean: text } : question,
  };
}

/**
 * Where a mark lies after one edit. A mark whose text is deleted stays, empty, for what is typed
 * there next.
 */
export function followEdit(mark: Range, before: string, after: string, caret: number): Range {
  // The texts alone cannot tell which 1 of "11" is new, but an edit ends at the caret.
  const shortest = Math.min(before.length, after.length);
  let tail = 0;
  const mostTail = Math.min(shortest, after.length - caret);
  while (tail < mostTail && before.at(-1 - tail) === after.at(-1 - tail)) tail++;
  let from = 0;
  while (from < shortest - tail && before[from] === after[from]) from++;
  const [oldEnd, newEnd] = [before.length - tail, after.length - tail];
  const shift = newEnd - oldEnd;

  const joins = (at: number): boolean =>
    WORD_CHARACTER.test(after[at - 1] ?? '') && WORD_CHARACTER.test(after[at] ?? '');
  const isTyped = from === oldEnd;
  const fills = isTyped && from === mark.start && from === mark.end;
  if (!fills && oldEnd <= mark.start && !(isTyped && from === mark.start && joins(newEnd))) {
    return { start: mark.start + shift, end: mark.end + shift };
  }
  if (!fills && from >= mark.end && !(isTyped && from === mark.end && joins(from))) {
    return { start: mark.start, end: mark.end };
  }
  // What replaces more than the mark, such as a whole new chain, is not all a mistake.
  if (from < mark.start && oldEnd > mark.end) return { start: newEnd, end: newEnd };
  return { start: Math.min(mark.start, from), end: Math.max(mark.end + shift, newEnd) };
}

/** A selection as the mistake, without the space around it. Each line counts as a step. */
export function mistakeAt(text: string, selection: Range): Mistake | null {
  const selected = text.slice(selection.start, selection.end);
  if (!selected.trim()) return null;
  const start = selection.end - selected.trimStart().length;
  const end = start + selected.trim().length;
  const step = text.slice(0, start).split('\n').length - 1;
  return { kind: null, step, steps: text.split('\n').length, start, end };
}
