import { SvelteMap } from 'svelte/reactivity';
import { Fault, messageOf } from '../../../engine/fault.ts';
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
  type Verdict,
} from '../../../engine/spec.ts';
import { sharesFiles } from '../../../store/models/fit.ts';
import { isWorking, STILL_WORKING } from '../../offline/reload.ts';
import { preferences } from '../../preferences.svelte.ts';
import { library } from '../device.svelte.ts';
import { pool } from '../shared-pool.ts';
import { critic, generator, type ModelSlot } from '../slots.svelte.ts';

interface Outcome {
  text: string;
  isBad: boolean;
}

/** The work in progress on a stored model, or else how the last piece of work ended. */
interface Job {
  running?: { name: string; progress: LoadProgress; cancel: (() => void) | null };
  outcome?: Outcome;
}

type Work = (onProgress: ProgressListener, signal: AbortSignal) => Promise<Outcome | null>;

// Jobs are kept here and not in a component, because they continue when the person leaves the screen.
const jobs = new SvelteMap<string, Job>();

/** Reading a model's job is reactive. */
export function jobOn({ spec }: Pick<StoredModel, 'spec'>): Job {
  return jobs.get(folderNameOf(spec)) ?? {};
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
export function repair(model: StoredModel): Promise<void> {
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
      await pool.acquire(work, [spec], { onProgress, signal }).finally(() => pool.release(work));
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
  return [generator, critic].filter(({ state }) => state.spec && sharesFiles(state.spec, spec));
}

/** Deletes a model, and takes it out of the chat. A reply or run that is using it keeps it in memory until it ends. */
export function remove(model: Pick<StoredModel, 'spec'>): Promise<void> {
  const { spec } = model;
  return perform(model, 'Deleting', async () => {
    for (const slot of [generator, critic])
      slot.forgetDeleted((chosen) => sharesFiles(chosen, spec));
    const usedModels = preferences.current.usedModels.filter((used) => !sharesFiles(used, spec));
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
  const controller = new AbortController();
  const cancel = isCancellable ? (): void => controller.abort() : null;
  const show: ProgressListener = (progress) =>
    jobs.set(key, { running: { name, progress, cancel } });
  show({ phase: 'checking', done: 0, total: 0 });
  const outcome = await work(show, controller.signal).catch((error: unknown) =>
    error instanceof Fault && error.code === 'cancelled'
      ? null
      : { text: messageOf(error), isBad: true },
  );
  await library.refresh();
  if (outcome) jobs.set(key, { outcome });
  else jobs.delete(key);
}

const MAX_FILES_NAMED = 3;

function describeVerdict(
  { damaged, unchecked }: Verdict,
  { spec }: Pick<StoredModel, 'spec'>,
): Outcome {
  if (damaged.length > 0) {
    const remedy = `${isMlcBuild(spec.id) ? 'Resume' : 'Repair'} replaces what is damaged.`;
    return { text: `Damaged or missing: ${nameFiles(damaged)}. ${remedy}`, isBad: true };
  }
  const text =
    unchecked.length > 0
      ? `No damage was found, but an earlier version kept no hash of ${nameFiles(unchecked)}.`
      : 'Every file is intact.';
  return { text, isBad: false };
}

function nameFiles(files: string[]): string {
  const more = files.length - MAX_FILES_NAMED;
  return files.slice(0, MAX_FILES_NAMED).join(', ') + (more > 0 ? ` and ${more} more` : '');
}
