import { spawn, type Spawned } from '../../engine/hosts/spawn.ts';
import type { UploadedFile } from '../runs/uploads.ts';
import type { InstructionChoices, InstructionsRead } from './instructions.ts';
import type { Row } from './row.ts';

export interface TuningWorker {
  readRows(file: UploadedFile): Promise<Row[]>;
  /** Resolves with the file's columns. */
  open(file: UploadedFile): Promise<string[]>;
  interpret(choices: InstructionChoices): Promise<InstructionsRead>;
}

/** Reading a large file can take seconds, which the page's thread cannot spare. */
export function startTuningWorker(): Spawned<TuningWorker> {
  return spawn(
    new Worker(new URL('../../../workers/tuning.worker.ts', import.meta.url), { type: 'module' }),
  );
}
