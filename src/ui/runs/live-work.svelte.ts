import type { LoadedModels, QueueRequest } from '../../lab/runs/queue.ts';
import type { LoadProgress, ModelSpec } from '../../engine/spec.ts';
import type { LanguageModel } from '../../engine/model.ts';
import { hold } from '../models/shared-pool.ts';
import { timeLeftEstimator } from '../../store/models/time-left.ts';
import { acquire } from '../experiments/run/acquire.ts';

type Phase =
  | { name: 'starting' | 'queued' }
  | { name: 'loading'; spec: ModelSpec; progress: LoadProgress; msLeft: number | null }
  | { name: 'running'; msLeft: number | null; done?: number; total?: number };

// Two runs at once would spoil each other's timings, and need the memory of both.
const DEVICE_LOCK = 'second-thought:experiment-turn';

/** What long work needs in order to use the device. */
export type Turn = Required<Pick<QueueRequest<unknown>, 'loadModels' | 'onProgress' | 'signal'>>;

type Work = (turn: Turn) => Promise<'finished' | 'paused'>;

/** Long work that this tab is doing, from its place in the queue until it stops. */
export class LiveWork {
  phase = $state.raw<Phase>({ name: 'starting' });
  paused = $state(false);
  private readonly stopper = new AbortController();
  private release = (): void => {};

  pause(): void {
    this.paused = true;
    this.stopper.abort();
  }

  /** Resolves with whether it is finished. */
  async takeTurn(work: Work): Promise<boolean> {
    const { signal } = this.stopper;
    const { held = [] } = await navigator.locks.query();
    if (held.some(({ name }) => name === DEVICE_LOCK)) this.phase = { name: 'queued' };
    try {
      return await navigator.locks.request(DEVICE_LOCK, { signal }, () => this.run(work));
    } catch (error) {
      if (error === signal.reason) return false;
      throw error;
    }
  }

  private async run(work: Work): Promise<boolean> {
    this.phase = { name: 'starting' };
    try {
      const ending = await work({
        signal: this.stopper.signal,
        loadModels: (generator, critic) => this.loadModels(generator, critic),
        onProgress: (progress) => (this.phase = { name: 'running', ...progress }),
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
