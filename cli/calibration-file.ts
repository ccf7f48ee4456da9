import { readCalibration } from '../src/reflection/gate/calibration-file.ts';
import { decodeText } from '../src/reflection/text/decode.ts';
import { badInput } from '../src/engine/fault.ts';
import type { Calibration } from '../src/reflection/gate/calibration.ts';
import type { Precision } from '../src/engine/model.ts';
import { readSourceFile } from './question-files.ts';

export async function loadCalibration(path: string): Promise<Calibration> {
  const { bytes } = await readSourceFile(path);
  return readCalibration(await decodeText(path, bytes));
}

/** Refuses a calibration that is for none of these models. One that is not loaded may have no precision yet. */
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
