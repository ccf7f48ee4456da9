import { wrap, type Remote } from 'comlink';
import { transferFaults } from '../../engine/hosts/spawn.ts';
import { Fault } from '../../engine/fault.ts';

transferFaults();

/** Reading files, planning and statistics can take seconds, so they happen off the page's thread. */
export class Thread<Lab> {
  private readonly worker: Worker;
  private readonly lab: Remote<Lab>;
  private readonly broken: Promise<Fault>;

  constructor(worker: Worker) {
    this.worker = worker;
    this.lab = wrap<Lab>(worker);
    this.broken = new Promise((resolve) => {
      const message =
        'The part of the app that reads questions and results stopped. Reload the page.';
      worker.onerror = () => resolve(new Fault('unexpected', message));
    });
  }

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
