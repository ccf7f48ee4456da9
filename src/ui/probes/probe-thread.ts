import { Thread } from '../experiments/thread.ts';
import type { ProbeLab } from './probe.worker.ts';

export class ProbeThread extends Thread<ProbeLab> {
  constructor() {
    super(new Worker(new URL('./probe.worker.ts', import.meta.url), { type: 'module' }));
  }
}
