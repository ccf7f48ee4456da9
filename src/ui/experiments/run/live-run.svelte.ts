import type { LoadedModels } from '../../../lab/queue.ts';
import type { LoadProgress, ModelSpec } from '../../../models/spec.ts';
import type { LanguageModel } from '../../../reflection/model.ts';
import type { RunPlan } from '../../../store/runs.ts';
import { hold } from '../../models/shared-pool.ts';
import { timeLeftEstimator } from '../../models/time-left.ts';
import { acquire } from './acquire.ts';
import type { RunKind } from './kind.ts';

type Phase =
  | { name: 'starting' | 'queued' }
  | { name: 'loading'; spec: ModelSpec; progress: LoadProgress; msLeft: number | null }
  | { name: 'running'; msLeft: number | null };

// Two runs at once would spoil each other's timings, and need the memory of both.
const DEVICE_LOCK = 'second-thought:experiment-turn';

/** An experiment or probe that this tab is running, from its place in the queue until it stops. */
export class LiveRun {
  phase = $state.raw<Phase>({ name: 'starting' });
  paused = $state(false);
  readonly kind: RunKind;
  private readonly stopper = new AbortController();
  private release = (): void => {};

  constructor(kind: RunKind) {
    this.kind = kind;
  }

  pause(): void {
    this.paused = true;
    this.stopper.abort();
  }

  /** Resolves with whether it is finished. */
  async perform(plan: RunPlan): Promise<boolean> {
    const { signal } = this.stopper;
    const { held = [] } = await navigator.locks.query();
    if (held.some(({ name }) => name === DEVICE_LOCK)) this.phase = { name: 'queued' };
    try {
      return await navigator.locks.request(DEVICE_LOCK, { signal }, () => this.run(plan));
    } catch (error) {
      if (error === signal.reason) return false;
      throw error;
    }
  }

  private async run(plan: RunPlan): Promise<boolean> {
    const { kind } = this;
    this.phase = { name: 'starting' };
    try {
      const ending = await kind.run(plan, {
        finished: await kind.store.loadResults(plan.id),
        signal: this.stopper.signal,
        loadModels: (generator, critic) => this.loadModels(generator, critic),
        save: (item) => kind.store.saveItem(plan.id, item),
        onProgress: ({ msLeft }) => (this.phase = { name: 'running', msLeft }),
      });
      return ending === 'finished';
    } finally {
      this.release();
    }
  }

  private async loadModels(generator: ModelSpec, critic: ModelSpec | null): Promise<LoadedModels> {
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
