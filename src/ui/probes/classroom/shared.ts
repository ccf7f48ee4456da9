import * as v from 'valibot';
import { AssignmentSchema, checkAssignment } from '../../../lab/probes/classroom/assignment.ts';
import {
  packSetup,
  parseSetup,
  setupFile,
  unpackSetup,
} from '../../../lab/probes/classroom/payload.ts';
import type { ExportFile } from '../../../lab/experiments/exports/export.ts';
import type { Picked } from '../../experiments/picked.ts';
import { checkSetup } from '../hand/run.ts';
import { SetupSchema } from '../hand/setup.ts';
import { textIn } from './files.ts';

const SharedSchema = v.variant('kind', [
  AssignmentSchema,
  v.object({ kind: v.literal('hand'), problem: SetupSchema }),
]);

/** A set-up of either kind. */
export type Shared = v.InferOutput<typeof SharedSchema>;

export interface Wrapped {
  /** Null where a link would be too long. */
  payload: string | null;
  file: ExportFile;
}

export async function wrap(shared: Shared): Promise<Wrapped> {
  const sound = checked(shared);
  return { payload: await packSetup(sound), file: setupFile(sound) };
}

export async function unwrap(from: string | Picked): Promise<Shared> {
  if (typeof from === 'string') return checked(await unpackSetup(from, SharedSchema));
  return checked(parseSetup(from.path, await textIn(from), SharedSchema));
}

function checked(shared: Shared): Shared {
  if (shared.kind === 'probe') checkAssignment(shared);
  // The chain may be left for the student, or the model, to write.
  else checkSetup(shared.problem, 'self');
  return shared;
}
