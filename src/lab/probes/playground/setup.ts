// The playground is the "One problem" tab. Its set-up is one question and chain that the user can
// edit.
import * as v from 'valibot';
import { count } from '../../runs/trace-schema.ts';
import { MistakeSchema } from '../format.ts';
import { MODES } from '../probe.ts';
import { PROTOCOL_IDS, type Mistake } from '../problem.ts';
import { DEFAULT_TRIGGERS } from '../triggers.ts';

/** The number of problems that each level offers. */
export const MAX_PROBLEMS = 100;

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

/** A set-up may be half-written: `checkSetup` validates it before a run. */
export const SetupSchema = v.object({
  /** The generated problem that it began as. */
  source: v.object({
    task: v.string(),
    level: ordinal,
    problem: v.pipe(ordinal, v.maxValue(MAX_PROBLEMS)),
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
  /** The default is to score by value. */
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

export function hasCustomTriggers({ triggers }: Setup): boolean {
  return triggers.some((trigger) => !DEFAULT_TRIGGERS.includes(trigger));
}

/** Parsing puts the fields in a fixed order, so the JSON can be compared. */
export function isSameSetup(a: Setup, b: Setup): boolean {
  const [first, second] = [a, b].map((setup) =>
    JSON.stringify(v.safeParse(SetupSchema, setup).output),
  );
  return first === second;
}

const WORD_CHARACTER = /[\p{L}\p{N}]/u;

type Range = Pick<Mistake, 'start' | 'end'>;

/** Applies an edit to the chain's text, after which the caret is at `caret`. */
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
 * Moves a marked range to follow one edit. A range whose text is deleted stays, empty, to take what
 * is typed there next.
 */
export function followEdit(mark: Range, before: string, after: string, caret: number): Range {
  // The texts alone cannot tell which 1 of "11" is new, but an edit ends at the caret.
  const shortest = Math.min(before.length, after.length);
  let tail = 0;
  const maxTail = Math.min(shortest, after.length - caret);
  while (tail < maxTail && before.at(-1 - tail) === after.at(-1 - tail)) tail++;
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
  // Text that replaces more than the range, such as a whole new chain, is not marked.
  if (from < mark.start && oldEnd > mark.end) return { start: newEnd, end: newEnd };
  return { start: Math.min(mark.start, from), end: Math.max(mark.end + shift, newEnd) };
}

/** Turns a selection into a mistake, without the space around it. Each line counts as a step. */
export function mistakeAt(text: string, selection: Range): Mistake | null {
  const selected = text.slice(selection.start, selection.end);
  if (!selected.trim()) return null;
  const start = selection.end - selected.trimStart().length;
  const end = start + selected.trim().length;
  const step = text.slice(0, start).split('\n').length - 1;
  return { kind: null, step, steps: text.split('\n').length, start, end };
}
