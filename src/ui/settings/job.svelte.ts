import { onDestroy } from 'svelte';
import { Fault, messageOf } from '../../engine/fault.ts';
import { notices } from '../notices.svelte.ts';

type State =
  | { name: 'idle' }
  | { name: 'working'; label: string; progress: number }
  | { name: 'done' | 'failed'; message: string };

/** Names the current step, and returns a function that reports its progress from 0 to 1. */
type Step = (label: string) => (progress: number) => void;

/** Long work that a component shows in place, because a dialog hides the page's notices. */
export class Job {
  state = $state.raw<State>({ name: 'idle' });
  private isMounted = true;
  private readonly isVisible: () => boolean;

  /** A failure becomes a notice if the component is gone by then, or `isVisible` is false. */
  constructor(isVisible = () => true) {
    this.isVisible = isVisible;
    onDestroy(() => (this.isMounted = false));
  }

  get isWorking(): boolean {
    return this.state.name === 'working';
  }

  /** `work` may resolve with a message to show. `ifFailed` goes before the cause of a failure. */
  async run(ifFailed: string, work: (step: Step) => Promise<string | void>): Promise<void> {
    if (this.isWorking) return;
    const step: Step = (label) => {
      const show = (progress: number): void =>
        void (this.state = { name: 'working', label, progress });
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
      if (!this.isMounted || !this.isVisible()) notices.set(message, { tone: 'fault' });
    }
  }
}
