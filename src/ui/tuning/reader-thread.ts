import { Thread } from '../experiments/thread.ts';
import type { Reader } from '../../../workers/tuning.worker.ts';

export class ReaderThread extends Thread<Reader> {
  constructor() {
    super(
      new Worker(new URL('../../../workers/tuning.worker.ts', import.meta.url), { type: 'module' }),
    );
  }
}
