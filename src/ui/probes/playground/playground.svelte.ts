import * as v from 'valibot';
import { isEdited } from '../../../lab/probes/playground/problems.ts';
import type { PlaygroundRun } from '../../../lab/probes/playground/run.ts';
import { SetupSchema, type Setup } from '../../../lab/probes/playground/setup.ts';
import { DEFAULT_TRIGGERS } from '../../../lab/probes/triggers.ts';
import { BY_HAND_KEY } from '../../../store/settings/erase.ts';
import { reportFailure } from '../../notices.svelte.ts';

const Saved = v.pipe(
  v.string(),
  v.parseJson(),
  v.object({ setup: SetupSchema, setAside: v.nullable(SetupSchema) }),
);

/** What lies on the by-hand screen. It outlasts the screen, and the set-up outlasts the page. */
class Desk {
  /** Null until the person or a lesson has put something here. */
  setup = $state.raw<Setup | null>(null);
  /** The last edited set-up that another replaced. */
  setAside = $state.raw<Setup | null>(null);
  /** The newest run, which may be of an earlier set-up. */
  run = $state.raw<PlaygroundRun | null>(null);

  constructor() {
    this.read();
    // Otherwise the next edit here would overwrite what was typed in another tab.
    addEventListener('storage', ({ key }) => key === BY_HAND_KEY && this.read());
  }

  private read(): void {
    const saved = v.safeParse(Saved, localStorage.getItem(BY_HAND_KEY));
    if (saved.success) Object.assign(this, saved.output);
  }

  edit(setup: Setup): void {
    this.setup = setup;
    try {
      localStorage.setItem(BY_HAND_KEY, JSON.stringify({ setup, setAside: this.setAside }));
    } catch (error) {
      reportFailure('keep these edits for a reload', error);
    }
  }

  /** Puts a set-up in place of this one, whose edits can still be brought back. */
  replace(setup: Setup): void {
    if (setup === this.setAside) this.setAside = null;
    if (this.setup && isEdited(this.setup)) this.setAside = this.setup;
    this.edit(setup);
  }

  /** The same for a set-up from elsewhere, such as a lesson or a link. */
  open(setup: Setup): void {
    const isOwn = (trigger: string): boolean => !DEFAULT_TRIGGERS.includes(trigger);
    if (this.setup?.triggers.some(isOwn)) this.setAside = this.setup;
    this.replace(setup);
    this.run = null;
  }
}

export const playground = new Desk();
