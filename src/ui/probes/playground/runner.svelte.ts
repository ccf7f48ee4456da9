import { runSetup, type PlaygroundRun } from '../../../lab/probes/playground/run.ts';
import type { Setup } from '../../../lab/probes/playground/setup.ts';
import type { Reflection } from '../../../lab/probes/probe.ts';
import { snapshot } from '../../../reflection/stages.ts';
import { createPythonSandbox } from '../../../reflection/tools/python-sandbox.ts';
import { pool } from '../../models/shared-pool.ts';
import { generator } from '../../models/slots.svelte.ts';
import { playground } from './playground.svelte.ts';

/** Runs one set-up at a time on the chosen model, and streams it to the desk. */
class Runner {
  status = $state<'idle' | 'waiting' | 'running'>('idle');
  private stopper = new AbortController();
  private frame = 0;

  async start(setup: Setup, reflection: Reflection): Promise<void> {
    if (this.status !== 'idle') return;
    const { signal } = (this.stopper = new AbortController());
    this.status = 'waiting';
    await generator.whenReady(signal);
    const { state } = generator;
    if (!signal.aborted && state.status === 'ready') {
      const release = pool.retain([state.spec]);
      const python = createPythonSandbox();
      [this.status, playground.run] = ['running', null];
      const tools = { generator: state.model, python, signal };
      this.show(await runSetup(setup, reflection, tools, (run) => this.showSoon(run)));
      python.close();
      release();
    }
    this.status = 'idle';
  }

  stop(): void {
    this.stopper.abort();
  }

  private showSoon(run: PlaygroundRun): void {
    this.frame ||= requestAnimationFrame(() => this.show(run));
  }

  private show(run: PlaygroundRun): void {
    cancelAnimationFrame(this.frame);
    this.frame = 0;
    playground.run = { ...run, trace: snapshot(run.trace, playground.run?.trace ?? null) };
  }
}

export const runner = new Runner();
