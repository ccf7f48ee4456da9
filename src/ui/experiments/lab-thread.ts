import type { Lab } from '../../../workers/experiments.worker.ts';
import { Thread } from './thread.ts';

export class LabThread extends Thread<Lab> {
  constructor() {
    super(
      new Worker(new URL('../../../workers/experiments.worker.ts', import.meta.url), {
        type: 'module',
      }),
    );
  }
}
