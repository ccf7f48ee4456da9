import * as v from 'valibot';
import { SCORER_IDS } from '../../tasks/task.ts';
import { VOUCHERS, type Row } from '../row.ts';
import { amount, count } from '../../runs/trace-schema.ts';

const text = v.string();
const verdict = v.optional(v.nullable(v.boolean()), null);

export const PromptSchema = v.pipe(
  v.array(v.object({ role: v.picklist(['system', 'user', 'assistant']), content: text })),
  v.check((turns) => turns.at(-1)?.role === 'user'),
);

const MEASURE = { model: text, weights: text, of: text };
const Difficulty = v.nullable(v.object({ ifd: v.nullish(amount), reverseIfd: v.nullable(amount) }));
const Loss = v.nullable(v.object({ nats: v.number(), tokens: count }));

export const ROW_ENTRIES = {
  id: v.pipe(text, v.nonEmpty()),
  origin: v.variant('kind', [
    v.object({ kind: v.literal('chat') }),
    v.object({ kind: v.literal('file'), name: text }),
    v.object({ kind: v.literal('task'), task: text, level: v.nullable(count) }),
  ]),
  prompt: PromptSchema,
  answer: text,
  critique: text,
  improved: v.nullable(text),
  betterBy: v.array(v.picklist(VOUCHERS)),
  answerGood: verdict,
  improvedGood: verdict,
  cutOff: v.optional(v.array(text)),
  known: v.optional(
    v.object({ targets: v.pipe(v.array(text), v.nonEmpty()), scorer: v.picklist(SCORER_IDS) }),
  ),
  dropped: v.optional(v.boolean()),
  scores: v.optional(v.object({ ...MEASURE, answer: Difficulty, improved: Difficulty })),
  losses: v.optional(v.array(v.object({ ...MEASURE, answer: Loss, improved: Loss }))),
};

export const RowSchema: v.GenericSchema<unknown, Row> = v.object(ROW_ENTRIES);
