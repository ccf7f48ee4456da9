// The checks that set-up files and hand-ins share.
import * as v from 'valibot';
import { badInput } from '../../../engine/fault.ts';
import { decodeText } from '../../../reflection/text/decode.ts';
import { readUploads, type UploadedFile } from '../../runs/uploads.ts';

/** The limit on a set-up or a hand-in. A usual one is a thousandth of this. */
const MAX_CLASS_FILE_BYTES = 50e6;

export const SETUP_MARK = 'set-up';

const Setup = v.object({ secondThought: v.literal(SETUP_MARK) });
const Results = v.object({ probe: v.object({}), results: v.array(v.unknown()) });

/** Call this before the file is read into memory. */
export function checkClassFileSize(name: string, bytes: number): void {
  if (bytes <= MAX_CLASS_FILE_BYTES) return;
  throw badInput(
    `${name} is larger than ${MAX_CLASS_FILE_BYTES / 1e6} MB. Check that it is the right file, or use fewer items.`,
  );
}

export async function readClassFile(picked: UploadedFile): Promise<string> {
  checkClassFileSize(picked.path, picked.file.size);
  const [{ bytes }] = await readUploads([picked]);
  return decodeText(picked.path, bytes);
}

/** Returns the kind of file that a text claims to be, without validating it. */
export function identify(text: string): {
  kind: 'set-up' | 'results' | 'broken' | 'other';
  value?: unknown;
} {
  try {
    const value: unknown = JSON.parse(text);
    if (v.is(Setup, value)) return { kind: 'set-up', value };
    return { kind: v.is(Results, value) ? 'results' : 'other', value };
  } catch {
    return { kind: text.startsWith('{') ? 'broken' : 'other' };
  }
}

export function checkVersion(name: string, version: unknown, newest: number): void {
  if (typeof version !== 'number' || version <= newest) return;
  throw badInput(`${name} was made by a newer Second Thought. Update the app to open it.`);
}

export function parseOrRefuse<T>(
  schema: v.GenericSchema<unknown, T>,
  value: unknown,
  name: string,
  advice: string,
): T {
  const { success, output, issues } = v.safeParse(schema, value, { abortEarly: true });
  if (success) return output;
  throw badInput(`${name} is damaged at ${v.getDotPath(issues[0]) ?? 'its top'}. ${advice}`);
}
