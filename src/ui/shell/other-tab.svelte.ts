import { pool } from '../models/shared-pool.ts';
import { critic, generator } from '../models/slots.svelte.ts';

let isWaiting = $state(false);

pool.lease.onChange = (state) => {
  isWaiting = state === 'waiting';
  if (state !== 'taken') return;
  // The chat's models queue again, and so come back when the other tab closes.
  for (const slot of [generator, critic]) {
    if (slot.state.status === 'ready') void slot.load(slot.state.spec);
  }
};

export const otherTab = {
  /** Whether this tab wants a model, and must wait for another that runs some. */
  get hasModels(): boolean {
    return isWaiting;
  },
  takeOver: (): void => pool.lease.takeOver(),
};
