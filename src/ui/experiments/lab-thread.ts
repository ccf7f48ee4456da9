import { wrap, type Remote } from 'comlink';
import { transferFaults } from '../../models/fault-transfer.ts';
import { Fault } from '../../reflection/fault.ts';
import type { Lab } from './lab.worker.ts';

transferFaults();

/** Reading files, planning and statistics can take seconds, so they happen off the page's thread. */
export class LabThread {
  private readonly worker = new Worker(new URL('./lab.worker.ts', import.meta.url), {
    type: 'module',
  });
  private readonly lab = wrap<Lab>(this.worker);
  private readonly broken = new Promise<Fault>((resolve) => {
    const message =
      'The part of the app that reads questions and results stopped. Reload the page.';
    this.worker.onerror = () => resolve(new Fault('unexpected', message));
  });

  ask<T>(call: (lab: Remote<Lab>) => Promise<T>): Promise<T> {
    return new Promise((resolve, reject) => {
      call(this.lab).then(resolve, reject);
      void this.broken.then(reject);
    });
  }

  /** Calls that are under way never settle. */
  close(): void {
    this.worker.terminate();
  }
}
