import * as v from 'valibot';
import { MistakeSchema } from '../../../lab/probes/files/schema.ts';
import { count } from '../../../lab/runs/folder/trace-schema.ts';
import { MODES } from '../../../lab/probes/modes.ts';
import { PROTOCOL_IDS } from '../../../lab/probes/problem.ts';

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
