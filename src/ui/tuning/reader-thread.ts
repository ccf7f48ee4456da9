import { Thread } from '../experiments/thread.ts';
import type { Reader } from './reader.worker.ts';

export class ReaderThread extends Thread<Reader> {
  constructor() {
    super(new Worker(new URL('./reader.worker.ts', import.meta.url), { type: 'module' }));
  }
}
