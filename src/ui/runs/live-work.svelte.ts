import type { LoadProgress, ModelSpec } from '../../engine/spec.ts';
import type { LoadedModels, QueueRequest } from '../../lab/runs/queue.ts';
import type { RunEnding } from '../../lab/runs/run.ts';
import { timeLeftEstimator } from '../../store/models/time-left.ts';
import { pool } from '../models/shared-pool.ts';

type Phase =
  | { name: 'starting' | 'queued' }
  | { name: 'loading'; spec: ModelSpec; progress: LoadProgress; msLeft: number | null }
  | { name: 'running'; msLeft: number | null; done?: number; total?: number };

// Two runs at once would spoil each other's timings, and need the memory of both.
const DEVICE_LOCK = 'second-thought:experiment-turn';

/** What a long job receives when it gets the device. */
export type Turn = Required<Pick<QueueRequest<unknown>, 'loadModels' | 'onProgress' | 'signal'>>;

type Work = (turn: Turn) => Promise<RunEnding>;

/** A long job of this tab, from when it joins the queue until it stops. */
export class LiveWork {
  phase = $state.raw<Phase>({ name: 'starting' });
  paused = $state(false);
  private readonly controller = new AbortController();

  pause(): void {
    this.paused = true;
    this.controller.abort();
  }

  /** Waits for the device to be free, then runs `work`. Resolves with whether it finished. */
  async takeTurn(work: Work): Promise<boolean> {
    const { signal } = this.controller;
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
        signal: this.controller.signal,
        loadModels: (generator, critic) => this.loadModels(generator, critic),
        onProgress: (progress) => (this.phase = { name: 'running', ...progress }),
      });
      return ending === 'finished';
    } finally {
      pool.release(this);
    }
  }

  private async loadModels(generator: ModelSpec, critic: ModelSpec | null): Promise<LoadedModels> {
    const { signal } = this.controller;
    const estimate = timeLeftEstimator();
    const onProgress = (progress: LoadProgress, spec: ModelSpec): void => {
      this.phase = {
        name: 'loading',
        spec,
        progress,
        msLeft: estimate(progress, performance.now()),
      };
    };
    onProgress({ phase: 'checking', done: 0, total: 0 }, generator);
    const models = await pool
      .acquire(this, [generator, critic ?? generator], { signal, onProgress })
      .finally(() => signal.throwIfAborted());
    this.phase = { name: 'running', msLeft: null };
    return { generator: models[0], critic: models[1] };
  }
}
