import { Thread } from '../experiments/thread.ts';
import type { ProbeLab } from '../../../workers/probes.worker.ts';

export class ProbeThread extends Thread<ProbeLab> {
  constructor() {
    super(
      new Worker(new URL('../../../workers/probes.worker.ts', import.meta.url), { type: 'module' }),
    );
  }
}
