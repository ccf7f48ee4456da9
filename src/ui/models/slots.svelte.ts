import { requireFeature } from '../../engine/external/openai/reference.ts';
import { displayName } from '../../engine/catalogue.ts';
import { toFaultRecord, type FaultRecord } from '../../engine/fault.ts';
import { isInstalled } from '../../engine/hosts/browser/installed.ts';
import type { LoadedModel } from '../../engine/model.ts';
import { isMlcBuild, specKey, type LoadProgress, type ModelSpec } from '../../engine/spec.ts';
import {
  findUnfinished,
  markStep,
  type Step,
  type Unfinished,
} from '../../store/models/device-notes.ts';
import { timeLeftEstimator } from '../../store/models/time-left.ts';
import { preferences } from '../preferences.svelte.ts';
import { pool } from './shared-pool.ts';

type SlotState =
  | { status: 'restoring' | 'empty'; spec: null }
  /** The model is chosen but not stored. `isBegun` says that a reload or a closed tab cut its download. */
  | { status: 'absent'; spec: ModelSpec; isBegun: boolean }
  | { status: 'loading'; spec: ModelSpec; progress: LoadProgress; msLeft: number | null }
  | { status: 'ready'; spec: ModelSpec; model: LoadedModel }
  | { status: 'failed'; spec: ModelSpec; fault: FaultRecord };

const NOT_BEGUN: LoadProgress = { phase: 'checking', done: 0, total: 0 };
/** A tab that is killed in any step but loading was not short of memory for the model. */
const STEPS: Partial<Record<LoadProgress['phase'], Step>> = {
  throttled: 'downloading',
  downloading: 'downloading',
  converting: 'loading',
  starting: 'loading',
  tuning: 'loading',
  testing: 'loading',
};

/** The model that the person chose for one role, from its download until it is ready. */
export class ModelSlot {
  state = $state.raw<SlotState>({ status: 'restoring', spec: null });
  readonly role: 'generator' | 'critic';
  private loading: AbortController | null = null;
  private waiters: (() => void)[] = [];
  private marker: { step: Step; unmark: () => void } | null = null;
  /** An unfinished step is remembered until the person chooses how to go on. */
  private unfinished: Unfinished | null = null;

  constructor(role: 'generator' | 'critic') {
    this.role = role;
  }

  /** Loads the last model that worked, but never starts a download or repeats a crash unasked. */
  async restore(): Promise<void> {
    const state = this.unload();
    const crash = await findUnfinished('loading', this.role);
    const unfinished = crash ?? (await findUnfinished('downloading', this.role));
    const spec = unfinished?.spec ?? preferences.current[this.role];
    const isHere = spec !== null && !crash && (await isStored(spec));
    if (this.state !== state) return;
    this.unfinished = unfinished;
    if (!spec) return this.settle({ status: 'empty', spec });
    if (isHere) return this.load(spec);
    if (crash) return this.settle({ status: 'failed', spec, fault: crashFault(spec) });
    this.settle({ status: 'absent', spec, isBegun: unfinished !== null });
  }

  /** Also replaces a worker that has died. Failure is reported through `state`. */
  async load(spec: ModelSpec): Promise<void> {
    const same = this.state.spec !== null && specKey(this.state.spec) === specKey(spec);
    if (same && this.loading) return;
    const { signal } = this.begin(spec)!;
    const estimate = timeLeftEstimator();
    const onProgress = (progress: LoadProgress): void => {
      const msLeft = estimate(progress, performance.now());
      if (signal.aborted) return;
      const step = STEPS[progress.phase];
      if (step !== this.marker?.step) this.dropMarker();
      if (step) this.marker ??= { step, unmark: markStep(step, this.role, spec) };
      this.state = { status: 'loading', spec, progress, msLeft };
    };
    if (!same || this.state.status !== 'ready') onProgress(NOT_BEGUN);
    try {
      const [model] = await pool.acquire(this, [spec], { onProgress });
      if (signal.aborted) return;
      if (this.role === 'generator') requireFeature(model.info, 'logprobs');
      if (this.state.status === 'loading') this.remember(spec);
      this.settle({ status: 'ready', spec, model });
    } catch (error) {
      if (!signal.aborted) this.settle({ status: 'failed', spec, fault: toFaultRecord(error) });
    }
  }

  /** Releases the current model first, even if it is the same one. */
  reload(spec: ModelSpec): Promise<void> {
    this.unload();
    return this.load(spec);
  }

  /** Goes from `former` to the model that another tab chose, unless one was picked here too. */
  follow(former: ModelSpec | null): void {
    const [was, chosen, held] = [former, preferences.current[this.role], this.state.spec].map(
      (spec) => spec && specKey(spec),
    );
    if (chosen !== was && held === was) void this.restore();
  }

  /** Unloads a model that is about to be deleted, and no longer starts with it. */
  forgetDeleted(isDeleted: (spec: ModelSpec) => boolean): void {
    const saved = preferences.current[this.role];
    if (saved && isDeleted(saved)) preferences.change({ [this.role]: null });
    if (this.state.spec && isDeleted(this.state.spec)) void this.restore();
  }

  /** Gives up the load, and goes back to the model before it, if that is another. */
  cancel(): void {
    if (this.state.spec && this.isSaved(this.state.spec)) this.clear();
    else void this.restore();
  }

  clear(): void {
    this.begin(null);
    preferences.change({ [this.role]: null });
    this.settle({ status: 'empty', spec: null });
  }

  /**
   * Resolves once there is a live model, however many loads fail first. The critic's slot also
   * resolves when it is empty, and either does when `signal` aborts.
   */
  async whenReady(signal: AbortSignal): Promise<void> {
    if (this.state.status === 'ready') void this.load(this.state.spec);
    while (!signal.aborted && (this.loading || this.blocksReplies)) {
      await new Promise<void>((resolve) => {
        this.waiters.push(resolve);
        signal.addEventListener('abort', () => resolve(), { once: true });
      });
    }
  }

  get blocksReplies(): boolean {
    const { status } = this.state;
    return status !== 'ready' && !(status === 'empty' && this.role === 'critic');
  }

  /** This is false while the saved model merely starts, which the model button shows without moving the page. */
  get needsAttention(): boolean {
    const { state } = this;
    if (state.status !== 'loading') return this.blocksReplies;
    return (
      !this.isSaved(state.spec) ||
      ['throttled', 'downloading', 'converting'].includes(state.progress.phase)
    );
  }

  /** Tells whether this is the saved choice: the model that last loaded in this slot. */
  isSaved(spec: ModelSpec): boolean {
    const saved = preferences.current[this.role];
    return saved !== null && specKey(saved) === specKey(spec);
  }

  private unload(): SlotState {
    this.begin(null);
    return (this.state = { status: 'restoring', spec: null });
  }

  private begin(spec: ModelSpec | null): AbortController | null {
    this.loading?.abort();
    this.loading = spec && new AbortController();
    this.dropMarker();
    this.unfinished?.dismiss();
    this.unfinished = null;
    if (!spec) pool.release(this);
    return this.loading;
  }

  private settle(state: SlotState): void {
    this.state = state;
    this.loading = null;
    this.dropMarker();
    for (const wake of this.waiters.splice(0)) wake();
  }

  private dropMarker(): void {
    this.marker?.unmark();
    this.marker = null;
  }

  private remember(spec: ModelSpec): void {
    const others = preferences.current.usedModels.filter((used) => specKey(used) !== specKey(spec));
    preferences.change({ [this.role]: spec, usedModels: [spec, ...others] });
    // Without this, a browser short of space may drop the models and chats unasked.
    void navigator.storage?.persist();
  }
}

export async function isStored(spec: ModelSpec): Promise<boolean> {
  if (spec.device === 'server') return true;
  if (!isMlcBuild(spec.id)) return isInstalled(spec);
  const builds = await import('../../engine/external/webllm/store.ts')
    .then(({ listMlcBuilds }) => listMlcBuilds())
    .catch(() => []);
  return builds.some(({ build, complete }) => complete && build.id === spec.id);
}

function crashFault({ id }: ModelSpec): FaultRecord {
  return {
    code: 'engine-died',
    message: `The tab closed while ${displayName(id)} was loading, perhaps for lack of memory. Close other tabs and try again, or choose a smaller model.`,
  };
}

export const generator = new ModelSlot('generator');
export const critic = new ModelSlot('critic');

/** The model in the other role, which shares the device with whatever this slot loads. */
export function partnerOf(slot: ModelSlot): ModelSpec | null {
  const { state } = slot === generator ? critic : generator;
  return state.status === 'ready' || state.status === 'loading' ? state.spec : null;
}

interface HeldModels {
  generator: LoadedModel;
  critic?: LoadedModel;
  release(): void;
}

/** The critic's slot does not hold up a reply that will not use it. */
export function slotsInUse(): ModelSlot[] {
  return preferences.current.strategy === 'none' ? [generator] : [generator, critic];
}

/**
 * Waits for the chosen models, and keeps them in memory until they are released, whatever the person
 * picks meanwhile. Null if `signal` aborts first.
 */
export async function holdChosenModels(signal: AbortSignal): Promise<HeldModels | null> {
  do {
    await Promise.all(slotsInUse().map((slot) => slot.whenReady(signal)));
    if (signal.aborted) return null;
  } while (slotsInUse().some((slot) => slot.blocksReplies));
  const ready = slotsInUse().flatMap(({ state }) => (state.status === 'ready' ? [state] : []));
  const release = pool.retain(ready.map(({ spec }) => spec));
  return { generator: ready[0].model, critic: ready.at(1)?.model, release };
}

/** The chat's slot that holds this model, or is loading it. */
export function chatSlotWith(spec: ModelSpec): ModelSlot | undefined {
  return [generator, critic].find(
    ({ state }) => state.spec && specKey(state.spec) === specKey(spec),
  );
}
