import { parseHandIn, type ClassFile } from '../../../lab/probes/classroom/hand-in.ts';
import { checkClassFileSize } from '../../../lab/probes/classroom/reading.ts';
import { decodeText } from '../../../reflection/text/decode.ts';
import { messageOf } from '../../../engine/fault.ts';
import { readAll, type Picked } from '../../experiments/picked.ts';

export async function textIn(picked: Picked): Promise<string> {
  checkClassFileSize(picked.path, picked.file.size);
  const [{ bytes }] = await readAll([picked]);
  return decodeText(picked.path, bytes);
}

/** One bad file does not stop the rest. Each refusal names its file. */
export async function readHandIns(
  picked: Picked[],
): Promise<{ files: ClassFile[]; refusals: string[] }> {
  const files: ClassFile[] = [];
  const refusals: string[] = [];
  for (const each of picked) {
    try {
      files.push(parseHandIn(each.path, await textIn(each)));
    } catch (error) {
      refusals.push(messageOf(error));
    }
  }
  return { files, refusals };
}
