import { onDestroy } from 'svelte';
import { Fault, messageOf } from '../../engine/fault.ts';
import { notices } from '../notices.svelte.ts';

type State =
  | { name: 'idle' }
  | { name: 'working'; doing: string; share: number }
  | { name: 'done' | 'failed'; message: string };

/** Says what is being done now, and returns a way to say how far that is. */
type Step = (doing: string) => (share: number) => void;

/** Long work that a component shows in place, because a dialog hides the page's notices. */
export class Job {
  state = $state.raw<State>({ name: 'idle' });
  private isShown = true;

  constructor() {
    onDestroy(() => (this.isShown = false));
  }

  get isWorking(): boolean {
    return this.state.name === 'working';
  }

  /** `work` may resolve with words on how it went. `ifFailed` goes before the cause of a failure. */
  async run(ifFailed: string, work: (step: Step) => Promise<string | void>): Promise<void> {
    if (this.isWorking) return;
    const step: Step = (doing) => {
      const show = (share: number): void => void (this.state = { name: 'working', doing, share });
      show(0);
      return show;
    };
    try {
      const message = await work(step);
      this.state = message ? { name: 'done', message } : { name: 'idle' };
    } catch (error) {
      const cause =
        error instanceof Fault
          ? error.message
          : `The browser said: "${messageOf(error)}" Check that it has room to store data.`;
      const message = `${ifFailed} ${cause}`;
      this.state = { name: 'failed', message };
      if (!this.isShown) notices.set(message, { tone: 'fault' });
    }
  }
}
