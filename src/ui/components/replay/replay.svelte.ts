import { messageOf } from '../../../engine/fault.ts';
import type { LanguageModel, ModelInfo } from '../../../engine/model.ts';
import type { LoadProgress, ModelSpec } from '../../../engine/spec.ts';
import { ReplaySession, type Cut, type ReplayTools } from '../../../reflection/replay.ts';
import { snapshot } from '../../../reflection/stages.ts';
import type { Trace } from '../../../reflection/trace.ts';
import {
  isSameWeights,
  modelsForReplay,
  replayTrace,
  type ReplayModel,
} from '../../../store/chat/replay.ts';
import { pool } from '../../models/shared-pool.ts';
import { critic, generator, isStored } from '../../models/slots.svelte.ts';
import { preferences } from '../../preferences.svelte.ts';

/** The state of one replay dialog. Its replays are never saved. It holds its models until it closes. */
export class Replay {
  /** Replaced at most once a frame. */
  trace = $state.raw<Trace | null>(null);
  /** The ids, in the replay, of the stages that came from the record. */
  reusedIds = $state.raw<string[]>([]);
  /** Models that would have to be downloaded, which needs the user's consent. */
  missing = $state.raw<ModelSpec[]>([]);
  loading = $state.raw<{ id: string; progress: LoadProgress } | null>(null);
  /** Models whose weights, precision or device differ from those of the original. */
  changed = $state.raw<[recorded: ModelInfo, now: ModelInfo][]>([]);
  fault = $state<string | null>(null);
  isRunning = $state(false);
  private controller = new AbortController();
  private frame = 0;

  async run(cut: Cut, { mayDownload = false } = {}): Promise<void> {
    if (this.isRunning) return;
    const { signal } = (this.controller = new AbortController());
    [this.isRunning, this.trace, this.fault] = [true, null, null];
    try {
      const needs = await modelsForReplay(cut.original, {
        loaded: [generator, critic].flatMap(({ state }) => (state.status === 'ready' ? state : [])),
        preferences: preferences.current,
        isStored,
      });
      this.missing = needs.filter((need) => !need.isStored && !mayDownload).map(({ spec }) => spec);
      signal.throwIfAborted();
      if (this.missing.length === 0) await this.write(cut, await this.load(needs, signal), signal);
    } catch (error) {
      if (!signal.aborted) this.fault = messageOf(error);
    } finally {
      [this.isRunning, this.loading] = [false, null];
    }
  }

  stop(): void {
    this.controller.abort();
  }

  close(): void {
    this.stop();
    pool.release(this);
  }

  private async load(needs: ReplayModel[], signal: AbortSignal): Promise<LanguageModel[]> {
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
      this.reusedIds = [...session.taken.keys()];
      this.trace = snapshot(session.trace, this.trace);
    };
    const tools: ReplayTools = {
      generator: models[0],
      critic: models.at(1),
      signal,
      openSession: (trace, input) => (session = new ReplaySession(trace, input, cut)),
      onEvent: () => (this.frame ||= requestAnimationFrame(show)),
    };
    await replayTrace(cut, tools, preferences.current);
    show();
  }
}
