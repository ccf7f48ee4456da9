import type { Experiment } from '../../../lab/experiment/experiment.ts';
import type { RunRequest } from '../../../lab/experiment/runner.ts';
import type { LoadProgress, ModelSpec } from '../../../models/spec.ts';
import type { LanguageModel } from '../../../reflection/model.ts';
import { loadResults, saveItem } from '../../../store/experiments.ts';
import { hold } from '../../models/shared-pool.ts';
import { timeLeftEstimator } from '../../models/time-left.ts';
import { createSqlSandbox } from '../sql-sandbox.ts';
import { acquire } from './acquire.ts';

type Phase =
  | { name: 'starting' | 'queued' }
  | { name: 'loading'; spec: ModelSpec; progress: LoadProgress; msLeft: number | null }
  | { name: 'running'; msLeft: number | null };

// Two runs at once would spoil each other's timings, and need the memory of both.
const DEVICE_LOCK = 'second-thought:experiment-turn';

/** An experiment that this tab is running, from its place in the queue until it stops. */
export class LiveRun {
  phase = $state.raw<Phase>({ name: 'starting' });
  paused = $state(false);
  private readonly stopper = new AbortController();
  private release = (): void => {};

  pause(): void {
    this.paused = true;
    this.stopper.abort();
  }

  /** Resolves with whether the experiment is finished. */
  async perform(experiment: Experiment): Promise<boolean> {
    const { signal } = this.stopper;
    const { held = [] } = await navigator.locks.query();
    if (held.some(({ name }) => name === DEVICE_LOCK)) this.phase = { name: 'queued' };
    try {
      return await navigator.locks.request(DEVICE_LOCK, { signal }, () => this.run(experiment));
    } catch (error) {
      if (error === signal.reason) return false;
      throw error;
    }
  }

  private async run(experiment: Experiment): Promise<boolean> {
    this.phase = { name: 'starting' };
    const { runExperiment } = await import('../../../lab/experiment/runner.ts');
    const sql = createSqlSandbox();
    try {
      const ending = await runExperiment({
        experiment,
        finished: await loadResults(experiment.id),
        sql,
        signal: this.stopper.signal,
        loadModels: (generator, critic) => this.loadModels(generator, critic),
        save: (item) => saveItem(experiment.id, item),
        onProgress: ({ msLeft }) => (this.phase = { name: 'running', msLeft }),
      });
      return ending === 'finished';
    } finally {
      sql.close();
      this.release();
    }
  }

  private async loadModels(
    generator: ModelSpec,
    critic: ModelSpec | null,
  ): ReturnType<RunRequest['loadModels']> {
    const releaseEarlier = this.release;
    this.release = hold(generator, critic ?? generator);
    releaseEarlier();
    const models = {
      generator: await this.load(generator),
      critic: await this.load(critic ?? generator),
    };
    this.phase = { name: 'running', msLeft: null };
    return models;
  }

  private load(spec: ModelSpec): Promise<LanguageModel> {
    const estimate = timeLeftEstimator();
    const show = (progress: LoadProgress): void => {
      const msLeft = estimate(progress, performance.now());
      this.phase = { name: 'loading', spec, progress, msLeft };
    };
    show({ phase: 'checking', done: 0, total: 0 });
    return acquire(spec, show, this.stopper.signal);
  }
}
