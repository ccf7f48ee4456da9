import { Fault } from '../../fault.ts';

const LOCK = 'second-thought:engines';
// After a reload, the page before it holds the lock for a moment more.
const UNNOTICED_WAIT_MS = 400;

export type LeaseState = 'none' | 'waiting' | 'held' | 'taken';

interface Claim {
  /** Resolves with a signal that aborts if another tab takes over. */
  granted: Promise<AbortSignal>;
  grant(): void;
  lost: AbortController;
  /** Aborting it withdraws the request for the lock, or lets go of the lock. */
  ticket: AbortController;
}

/**
 * The right to download and run models, which one tab has at a time: few devices have the memory for
 * two copies. It is a Web Lock, so it passes to the next tab when this one closes or crashes.
 */
export class TabLease {
  onChange?: (state: LeaseState) => void;
  private state: LeaseState = 'none';
  private claim: Claim | null = null;

  /**
   * Waits for the lease, and resolves with a signal that aborts if another tab takes it. `onWait`
   * hears of a wait that is long enough to notice.
   */
  async obtain(signal?: AbortSignal, onWait?: () => void): Promise<AbortSignal> {
    if (signal?.aborted) throw cancelled();
    const { granted } = (this.claim ??= this.open());
    const timer = setTimeout(() => {
      this.become('waiting');
      onWait?.();
    }, UNNOTICED_WAIT_MS);
    return new Promise<AbortSignal>((resolve, reject) => {
      signal?.addEventListener('abort', () => reject(cancelled()));
      void granted.then(resolve);
    }).finally(() => clearTimeout(timer));
  }

  /** Ends the wait at once, even if the other tab is busy or frozen. */
  takeOver(): void {
    if (this.claim && this.state === 'waiting') this.request(this.claim, true);
  }

  /** Call it only when nothing is loaded and nothing waits. */
  release(): void {
    this.claim?.ticket.abort();
    this.claim = null;
    this.become('none');
  }

  private open(): Claim {
    const lost = new AbortController();
    let grant!: () => void;
    const granted = new Promise<AbortSignal>((resolve) => (grant = () => resolve(lost.signal)));
    const claim = { granted, grant, lost, ticket: new AbortController() };
    this.request(claim, false);
    return claim;
  }

  private request(claim: Claim, steal: boolean): void {
    claim.ticket.abort();
    const { signal } = (claim.ticket = new AbortController());
    const hold = async (): Promise<void> => {
      if (signal.aborted) return;
      claim.grant();
      this.become('held');
      await new Promise((resolve) => signal.addEventListener('abort', resolve));
    };
    navigator.locks.request(LOCK, steal ? { steal } : { signal }, hold).catch(() => {
      if (signal.aborted) return;
      this.claim = null;
      claim.lost.abort();
      this.become('taken');
    });
  }

  private become(state: LeaseState): void {
    if (state === this.state) return;
    this.state = state;
    this.onChange?.(state);
  }
}

function cancelled(): Fault {
  return new Fault('cancelled', 'Loading was cancelled.');
}
