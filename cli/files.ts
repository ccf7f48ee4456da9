import { readFile, stat } from 'node:fs/promises';
import { sep } from 'node:path';
import { badInput, Fault, messageOf } from '../src/engine/fault.ts';
import { DiskFolder } from '../src/engine/hosts/node/disk-folder.ts';
import type { Precision } from '../src/engine/model.ts';
import { checkSize, type SourceFile } from '../src/lab/tasks/files/table.ts';
import { readCalibration, type Calibration } from '../src/reflection/gate/calibration.ts';
import { decodeText } from '../src/reflection/text/decode.ts';
import { cannotWrite } from './folder-lock.ts';

export async function readSourceFile(path: string): Promise<SourceFile> {
  try {
    const stats = await stat(path);
    if (stats.isDirectory()) throw badInput(`${path} is a folder. Name a file within it.`);
    checkSize(path, stats.size);
    return { name: path.replaceAll(sep, '/'), bytes: await readFile(path) };
  } catch (error) {
    if (error instanceof Fault) throw error;
    const missing = (error as NodeJS.ErrnoException).code === 'ENOENT';
    const cause = missing ? 'there is no such file' : messageOf(error);
    throw badInput(`${path} cannot be read: ${cause}. Check the path.`, error);
  }
}

export async function writeInto(
  folder: string,
  name: string,
  text: string | AsyncIterable<string>,
): Promise<void> {
  async function* bytes(): AsyncGenerator<Uint8Array> {
    for await (const piece of typeof text === 'string' ? [text] : text) yield Buffer.from(piece);
  }
  try {
    await new DiskFolder(folder).write(name, bytes());
  } catch (error) {
    throw cannotWrite(folder, error);
  }
}

export async function loadCalibration(path: string): Promise<Calibration> {
  const { bytes } = await readSourceFile(path);
  return readCalibration(await decodeText(path, bytes));
}

/** Rejects a calibration that matches none of these models. A precision may still be unknown. */
export function checkCalibration(
  { model, precision }: Calibration,
  models: { id: string; precision?: Precision | null }[],
): void {
  const named = models.filter(({ id }) => id === model);
  if (named.length === 0) {
    throw badInput(
      `This calibration was made for ${model}. Use that model, or drop --calibration.`,
    );
  }
  const other = named.find((each) => (each.precision ?? precision) !== precision);
  if (!other) return;
  throw badInput(
    `This calibration was made at ${precision}, but ${model} runs at ${other.precision}. Give --precision ${precision}, or drop --calibration.`,
  );
}
