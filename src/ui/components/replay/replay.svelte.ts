import { messageOf } from '../../../engine/fault.ts';
import type { LanguageModel, ModelInfo } from '../../../engine/model.ts';
import type { LoadProgress, ModelSpec } from '../../../engine/spec.ts';
import { ReplaySession, type Cut } from '../../../reflection/replay.ts';
import { snapshot } from '../../../reflection/stages.ts';
import type { Trace } from '../../../reflection/trace.ts';
import { pool } from '../../models/shared-pool.ts';
import { needsOf, type Need } from './models.ts';
import { performReplay } from './perform.ts';

/** The replays of one open dialog. They live in memory only, and their models until it closes. */
export class Replay {
  /** Replaced at most once a frame. */
  trace = $state.raw<Trace | null>(null);
  /** The ids, in the replay, of the stages that came from the record. */
  takenIds = $state.raw<string[]>([]);
  /** Models that would have to be downloaded, which waits for the person's word. */
  missing = $state.raw<ModelSpec[]>([]);
  loading = $state.raw<{ id: string; progress: LoadProgress } | null>(null);
  /** Models that are not quite those of the original. */
  changed = $state.raw<[recorded: ModelInfo, now: ModelInfo][]>([]);
  fault = $state<string | null>(null);
  isRunning = $state(false);
  private stopper = new AbortController();
  private frame = 0;

  async run(cut: Cut, { mayDownload = false } = {}): Promise<void> {
    if (this.isRunning) return;
    const { signal } = (this.stopper = new AbortController());
    [this.isRunning, this.trace, this.fault] = [true, null, null];
    try {
      const needs = await needsOf(cut.original);
      this.missing = needs.filter(({ isHere }) => !isHere && !mayDownload).map(({ spec }) => spec);
      signal.throwIfAborted();
      if (this.missing.length === 0) await this.write(cut, await this.load(needs, signal), signal);
    } catch (error) {
      if (!signal.aborted) this.fault = messageOf(error);
    } finally {
      [this.isRunning, this.loading] = [false, null];
    }
  }

  stop(): void {
    this.stopper.abort();
  }

  close(): void {
    this.stop();
    pool.release(this);
  }

  private async load(needs: Need[], signal: AbortSignal): Promise<LanguageModel[]> {
    const models = await pool.acquire(
      this,
      needs.map(({ spec }) => spec),
      {
        signal,
        onProgress: (progress, { id }) => (this.loading = { id, progress }),
      },
    );
    this.loading = null;
    this.changed = needs
      .map(({ recorded }, at): [ModelInfo, ModelInfo] => [recorded, models[at].info])
      .filter(([recorded, now]) => !isSameWeights(recorded, now));
    return models;
  }

  private async write(cut: Cut, models: LanguageModel[], signal: AbortSignal): Promise<void> {
    let session: ReplaySession;
    const show = (): void => {
      cancelAnimationFrame(this.frame);
      this.frame = 0;
      this.takenIds = [...session.taken.keys()];
      this.trace = snapshot(session.trace, this.trace);
    };
    await performReplay(cut, {
      generator: models[0],
      critic: models.at(1),
      signal,
      openSession: (trace, input) => (session = new ReplaySession(trace, input, cut)),
      onEvent: () => (this.frame ||= requestAnimationFrame(show)),
    });
    show();
  }
}

function isSameWeights(recorded: ModelInfo, now: ModelInfo): boolean {
  const { precision, device, weightsChecksum = now.weightsChecksum } = recorded;
  return (
    precision === now.precision && device === now.device && weightsChecksum === now.weightsChecksum
  );
}
