import * as v from 'valibot';
import { badInput } from '../../engine/fault.ts';
import { decodeText } from '../../reflection/text/decode.ts';
import { amount, count } from '../runs/trace-schema.ts';
import { checkSize, linesOf, type SourceFile } from '../tasks/files/table.ts';
import { SCORER_IDS } from '../tasks/task.ts';
import { withoutFormOnlyPreference } from './preference.ts';
import { checkRowCount, fingerprint, PREFERENCE_SOURCES, type Row } from './row.ts';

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
  betterBy: v.array(v.picklist(PREFERENCE_SOURCES)),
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

const RowSchema: v.GenericSchema<unknown, Row> = v.object(ROW_ENTRIES);

/** Writes JSON Lines, which a user can edit. The app and the command line both read it. */
export function writeRows(rows: Row[]): string {
  return rows.map((row) => `${JSON.stringify(row)}\n`).join('');
}

export async function readRows(file: SourceFile): Promise<Row[]> {
  checkSize(file.name, file.bytes.length);
  const rows = new Map<string, Row>();
  for (const [line, text] of linesOf(await decodeText(file.name, file.bytes))) {
    if (!text.trim()) continue;
    const parsed = v.safeParse(v.pipe(v.string(), v.parseJson(), RowSchema), text);
    if (!parsed.success) {
      const place = v.getDotPath(parsed.issues[0]);
      const cause = place ? `has a wrong or missing value at ${place}` : 'is not a JSON object';
      throw badInput(
        `${file.name}, line ${line}, ${cause}. Correct that line, or give a data set that the Tuning screen or "tune build" saved.`,
      );
    }
    if (rows.has(parsed.output.id)) {
      throw badInput(`${file.name}, line ${line}, repeats an earlier id. Give it one of its own.`);
    }
    checkRowCount(
      rows.set(parsed.output.id, withoutFormOnlyPreference(withoutStale(parsed.output))).size,
    );
  }
  return [...rows.values()];
}

function withoutStale({ scores, losses, ...given }: Row): Row {
  const row = given.improved?.trim() ? given : { ...given, improved: null, betterBy: [] };
  const now = fingerprint(row);
  return {
    ...row,
    ...(scores?.of === now && { scores }),
    ...(losses && { losses: losses.filter(({ of }) => of === now) }),
  };
}
