import * as v from 'valibot';
import { isEdited } from '../../../lab/probes/playground/problems.ts';
import { runSetup, type PlaygroundRun } from '../../../lab/probes/playground/run.ts';
import {
  hasCustomTriggers,
  SetupSchema,
  type Setup,
} from '../../../lab/probes/playground/setup.ts';
import type { Reflection } from '../../../lab/probes/probe.ts';
import { snapshot } from '../../../reflection/stages.ts';
import { createPythonSandbox } from '../../../reflection/tools/python-sandbox.ts';
import { PLAYGROUND_KEY } from '../../../store/settings/erase.ts';
import { pool } from '../../models/shared-pool.ts';
import { generator } from '../../models/slots.svelte.ts';
import { reportFailure } from '../../notices.svelte.ts';

const Saved = v.pipe(
  v.string(),
  v.parseJson(),
  v.object({ setup: SetupSchema, setAside: v.nullable(SetupSchema) }),
);

/** The state of the "One problem" tab. It outlives the tab, and the set-up survives a reload. */
class Playground {
  /** This is null until the user, a lesson or a link has opened a problem. */
  setup = $state.raw<Setup | null>(null);
  /** The last edited set-up that another replaced. */
  setAside = $state.raw<Setup | null>(null);
  /** The newest run, which may be of an earlier set-up. */
  run = $state.raw<PlaygroundRun | null>(null);
  status = $state<'idle' | 'waiting' | 'running'>('idle');
  private aborter = new AbortController();
  private frame = 0;

  constructor() {
    this.read();
    // Otherwise the next edit here would overwrite what was typed in another tab.
    addEventListener('storage', ({ key }) => key === PLAYGROUND_KEY && this.read());
  }

  private read(): void {
    const saved = v.safeParse(Saved, localStorage.getItem(PLAYGROUND_KEY));
    if (saved.success) Object.assign(this, saved.output);
  }

  edit(setup: Setup): void {
    this.setup = setup;
    try {
      localStorage.setItem(PLAYGROUND_KEY, JSON.stringify({ setup, setAside: this.setAside }));
    } catch (error) {
      reportFailure('keep these edits for a reload', error);
    }
  }

  /** Replaces the set-up, and sets the old one aside if the user had edited it. */
  replace(setup: Setup): void {
    if (setup === this.setAside) this.setAside = null;
    if (this.setup && isEdited(this.setup)) this.setAside = this.setup;
    this.edit(setup);
  }

  /** Opens a set-up from a lesson or a link. Custom triggers count as edits here. */
  open(setup: Setup): void {
    if (this.setup && hasCustomTriggers(this.setup)) this.setAside = this.setup;
    this.replace(setup);
    this.run = null;
  }

  /** Runs a set-up on the chat's model, once that is ready. Only one runs at a time. */
  async start(setup: Setup, reflection: Reflection): Promise<void> {
    if (this.status !== 'idle') return;
    const { signal } = (this.aborter = new AbortController());
    this.status = 'waiting';
    await generator.whenReady(signal);
    const { state } = generator;
    if (!signal.aborted && state.status === 'ready') {
      const release = pool.retain([state.spec]);
      const python = createPythonSandbox();
      [this.status, this.run] = ['running', null];
      const context = { generator: state.model, python, signal };
      this.show(await runSetup(setup, reflection, context, (run) => this.showSoon(run)));
      python.close();
      release();
    }
    this.status = 'idle';
  }

  stop(): void {
    this.aborter.abort();
  }

  private showSoon(run: PlaygroundRun): void {
    this.frame ||= requestAnimationFrame(() => this.show(run));
  }

  private show(run: PlaygroundRun): void {
    cancelAnimationFrame(this.frame);
    this.frame = 0;
    this.run = { ...run, trace: snapshot(run.trace, this.run?.trace ?? null) };
  }
}

export const playground = new Playground();
