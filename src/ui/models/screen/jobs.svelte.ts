import { SvelteMap } from 'svelte/reactivity';
import { folderNameOf } from '../../../engine/hosts/browser/installed.ts';
import {
  deleteModel,
  repairModel,
  verifyModel,
  type StoredModel,
} from '../../../engine/hosts/browser/stored-models.ts';
import {
  isMlcBuild,
  type LoadProgress,
  type ModelSpec,
  type ProgressListener,
} from '../../../engine/spec.ts';
import { Fault, messageOf } from '../../../engine/fault.ts';
import { isWorking, STILL_WORKING } from '../../offline/service-worker.ts';
import { preferences } from '../../preferences.svelte.ts';
import { shareFiles } from '../fit/situation.ts';
import { library } from '../library.svelte.ts';
import { describeVerdict, type Outcome } from './stored-wording.ts';
import { hold, pool } from '../shared-pool.ts';
import { critic, generator, type ModelSlot } from '../slots.svelte.ts';

type Job =
  | { name: string; progress: LoadProgress; cancel: (() => void) | null }
  | { name: null; outcome: Outcome };

type Work = (onProgress: ProgressListener, signal: AbortSignal) => Promise<Outcome | null>;

// They go on when the person leaves the screen.
const jobs = new SvelteMap<string, Job>();

/** What is being done to a stored model, or else how the last thing ended. Reactive. */
export function jobOn({ spec }: Pick<StoredModel, 'spec'>): Job | undefined {
  return jobs.get(folderNameOf(spec));
}

export function verify(model: Pick<StoredModel, 'spec'>): Promise<void> {
  return perform(model, 'Verifying', async (onProgress) => {
    const verdict = await verifyModel(model.spec, (bytes) =>
      onProgress({ ...bytes, phase: 'checking' }),
    );
    return describeVerdict(verdict, model);
  });
}

/** Fetches whatever is missing or damaged, and leaves the choice of model as it is. */
export function mend(model: StoredModel): Promise<void> {
  const { spec, state } = model;
  const work: Work = async (onProgress, signal) => {
    // A copy in memory may have read the damage, and WebLLM's files are fetched only by loading them.
    const isReloaded =
      isMlcBuild(spec.id) || slotsWith(spec).some(({ state }) => state.status === 'ready');
    const mustWait = async (): Promise<boolean> => isReloaded && isWorking();
    if (await mustWait()) return { text: STILL_WORKING, isBad: true };
    await repairModel(spec, onProgress, signal);
    if (isMlcBuild(spec.id)) {
      if (await mustWait()) return { text: STILL_WORKING, isBad: true };
      pool.unload(spec);
      const release = hold(spec);
      await pool.acquire(spec, { onProgress, signal }).finally(release);
    } else {
      for (const { state } of slotsWith(spec))
        if (state.status === 'ready') pool.unload(state.spec);
    }
    for (const slot of slotsWith(spec)) {
      const { state } = slot;
      const hasOtherFault = state.status === 'failed' && state.fault.code !== 'download-broken';
      if (state.spec && !hasOtherFault) void slot.load(state.spec);
    }
    return { text: state === 'damaged' ? 'Repaired.' : 'It is all here now.', isBad: false };
  };
  return perform(model, state === 'damaged' ? 'Repairing' : 'Resuming', work, true);
}

function slotsWith(spec: ModelSpec): ModelSlot[] {
  return [generator, critic].filter(({ state }) => state.spec && shareFiles(state.spec, spec));
}

/** Takes it from the chat first. A reply or run that is using it keeps it in memory to its end. */
export function remove(model: Pick<StoredModel, 'spec'>): Promise<void> {
  const { spec } = model;
  return perform(model, 'Deleting', async () => {
    for (const slot of [generator, critic]) slot.giveUp((chosen) => shareFiles(chosen, spec));
    const usedModels = preferences.current.usedModels.filter((used) => !shareFiles(used, spec));
    preferences.change({ usedModels });
    await deleteModel(spec);
    return null;
  });
}

async function perform(
  { spec }: Pick<StoredModel, 'spec'>,
  name: string,
  work: Work,
  isCancellable = false,
): Promise<void> {
  const key = folderNameOf(spec);
  const stopper = new AbortController();
  const cancel = isCancellable ? (): void => stopper.abort() : null;
  const show: ProgressListener = (progress) => jobs.set(key, { name, progress, cancel });
  show({ phase: 'checking', done: 0, total: 0 });
  const outcome = await work(show, stopper.signal).catch((error: unknown) =>
    error instanceof Fault && error.code === 'cancelled'
      ? null
      : { text: messageOf(error), isBad: true },
  );
  await library.refresh();
  if (outcome) jobs.set(key, { name: null, outcome });
  else jobs.delete(key);
}
