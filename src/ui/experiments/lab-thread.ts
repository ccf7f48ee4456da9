import type { Lab } from './lab.worker.ts';
import { Thread } from './thread.ts';

export class LabThread extends Thread<Lab> {
  constructor() {
    super(new Worker(new URL('./lab.worker.ts', import.meta.url), { type: 'module' }));
  }
}
