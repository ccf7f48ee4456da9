import { readFileSync } from 'node:fs';
import { applyMapping } from '../questions.ts';
import { guessMapping } from '../mapping.ts';
import { readTable } from '../read.ts';

export const file = (name: string, text: string) => ({
  name,
  bytes: new TextEncoder().encode(text),
});

/** The Parquet fixtures were written by PyArrow, and the SQLite file by Python in WAL mode. */
export const fixture = (name: string) => ({
  name,
  bytes: readFileSync(new URL(`../fixtures/${name}`, import.meta.url)),
});

export const jsonLines = (...rows: unknown[]) =>
  file('rows.jsonl', rows.map((row) => JSON.stringify(row)).join('\n'));

/** Both steps, as the page and the command line take them. */
export async function read(files, chosen = {}, databases = []) {
  const table = await readTable([files].flat(), chosen);
  const mapping = guessMapping(table, chosen);
  const questions = applyMapping(table, mapping, databases);
  return {
    ...questions,
    scorer: mapping.scorer,
    pairs: questions.listed.map(({ input, target }) => [input, target]),
    targets: questions.listed.map(({ target }) => target),
    badLines: questions.problems.map(({ line }) => line),
  };
}
