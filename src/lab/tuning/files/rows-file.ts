import * as v from 'valibot';
import { heldToContent } from '../on-content.ts';
import { checkRowCount, fingerprint, type Row } from '../row.ts';
import { badInput } from '../../../engine/fault.ts';
import { checkSize, linesOf, type SourceFile } from '../../tasks/files/table.ts';
import { decodeText } from '../../../reflection/text/decode.ts';
import { RowSchema } from './schema.ts';

/** One row a line, so that a person can edit it. The app and the command line both read it. */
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
        `${file.name}, line ${line}, ${cause}. Mend that line, or give a data set that the Tuning screen or "tune build" saved.`,
      );
    }
    if (rows.has(parsed.output.id)) {
      throw badInput(`${file.name}, line ${line}, repeats an earlier id. Give it one of its own.`);
    }
    checkRowCount(rows.set(parsed.output.id, heldToContent(withoutStale(parsed.output))).size);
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
