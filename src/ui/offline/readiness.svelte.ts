import { untrack } from 'svelte';
import { messageOf } from '../../engine/fault.ts';
import { storeEmbedder } from '../../engine/hosts/browser/embedder.ts';
import type { ModelSpec } from '../../engine/spec.ts';
import type { AppFile } from '../../store/offline/app-cache.ts';
import { isWhollyStored } from '../../store/offline/inventory.ts';
import {
  activateUpdate,
  controllingBuild,
  isThisBuild,
  postToWorker,
  register,
  watchForUpdates,
  whenControlled,
} from '../../store/offline/registration.ts';
import { embedder } from '../memory/embedder.svelte.ts';
import { library } from '../models/device.svelte.ts';
import { critic, generator, type ModelSlot } from '../models/slots.svelte.ts';
import { preferences } from '../preferences.svelte.ts';
import { offerReload } from './reload.ts';

type AppState =
  | { status: 'unknown' | 'no-worker' | 'other-version' }
  | { status: 'checked'; files: AppFile[]; missing: AppFile[] };

export interface ChosenModel {
  slot: ModelSlot;
  spec: ModelSpec | null;
  isStored: boolean;
}

const POLL_MS = 3000;
const MIN_GROWTH_BYTES = 1e6;
const CONTROL_TIMEOUT_MS = 5000;
const REFUSED =
  'This browser would not keep the app. Leave any private window, use an address whose certificate is trusted, and reload.';

/** Whether this device has all that the app needs offline. It is read from storage, never assumed. */
class Readiness {
  app = $state.raw<AppState>({ status: 'unknown' });
  isStoring = $state(false);
  /** Why the app's files could not be stored, the last time that was tried. */
  fault = $state<string | null>(null);
  private bytesInUse = 0;
  private checks = 0;

  /** The generator, and the critic if there is a separate one. */
  get chosenModels(): ChosenModel[] {
    const models = library.listing?.models ?? [];
    return [generator, critic]
      .map((slot) => {
        const spec = slot.state.spec ?? preferences.current[slot.role];
        return { slot, spec, isStored: spec !== null && isWhollyStored(spec, models) };
      })
      .filter(({ slot, spec }) => spec || slot === generator);
  }

  get verdict(): 'Ready offline' | 'Not ready offline' | 'Storing the app…' | 'Checking…' {
    const { app } = this;
    if (app.status === 'unknown') return 'Checking…';
    if (app.status !== 'checked') return 'Not ready offline';
    if (app.missing.length > 0) return this.isStoring ? 'Storing the app…' : 'Not ready offline';
    const { isStored: hasEmbedder, state } = embedder;
    if (!library.listing || hasEmbedder === null) return 'Checking…';
    if (!this.chosenModels.every(({ isStored }) => isStored)) return 'Not ready offline';
    if (hasEmbedder) return 'Ready offline';
    return state.status === 'loading' ? 'Storing the app…' : 'Not ready offline';
  }

  /** Keeps this state current for as long as the calling component is mounted. */
  watch(): void {
    $effect(() => {
      untrack(() => void Promise.all([this.checkApp(), library.refresh()]));
      // The browser fires no event when it evicts files.
      const timer = setInterval(() => document.hidden || this.poll(), POLL_MS);
      return () => clearInterval(timer);
    });
  }

  /** Fetches whatever the app's own files lack. A failure is reported through `fault`. */
  async storeApp(): Promise<void> {
    if (this.isStoring) return;
    [this.isStoring, this.fault] = [true, null];
    try {
      if (await register()) await whenControlled(CONTROL_TIMEOUT_MS);
      const build = await controllingBuild();
      if (!build) this.fault = REFUSED;
      await this.checkApp();
      await build?.fill((file) => this.noteStored(file));
    } catch (error) {
      this.fault = messageOf(error);
    }
    await this.checkApp();
    this.isStoring = false;
  }

  /** Once a model has loaded, the far smaller embedder follows it. A failure shows in its state. */
  prefetchEmbedder(): void {
    $effect.root(() => {
      const isReady = $derived(generator.state.status === 'ready');
      $effect(() => {
        if (isReady && !embedder.isDeclined) storeEmbedder().catch(() => {});
      });
    });
  }

  private async poll(): Promise<void> {
    await Promise.all([this.checkApp(), embedder.look()]);
    // The list of models is refreshed anyway when a load ends.
    const isLoading = [generator, critic].some(({ state }) => state.status === 'loading');
    if (this.app.status !== 'checked' || isLoading) return;
    const { usage = 0 } = (await navigator.storage?.estimate()) ?? {};
    // Listing the models starts a worker, so do it only if usage fell, or rose enough to hide a fall.
    const hasGrown = usage > this.bytesInUse + MIN_GROWTH_BYTES;
    if (usage < this.bytesInUse || hasGrown) void library.refresh();
    this.bytesInUse = usage;
  }

  private async checkApp(): Promise<void> {
    const check = ++this.checks;
    const app = await lookUpApp().catch((): AppState => ({ status: 'no-worker' }));
    if (check === this.checks) this.app = app;
  }

  private noteStored({ url }: AppFile): void {
    const { app } = this;
    if (app.status !== 'checked') return;
    this.app = { ...app, missing: app.missing.filter((file) => file.url !== url) };
  }
}

async function lookUpApp(): Promise<AppState> {
  const build = await controllingBuild();
  if (!build) return { status: 'no-worker' };
  if (!isThisBuild(build)) return { status: 'other-version' };
  return { status: 'checked', files: build.files, missing: await build.missing() };
}

export const readiness = new Readiness();

/** Keeps the app on this device, and up to date. */
export async function keepForOffline(): Promise<void> {
  const registration = await register();
  if (!registration) return;
  watchForUpdates(registration, () =>
    offerReload('A new version is ready. Your chats and models stay.', 'Update', activateUpdate),
  );
  await whenControlled();
  readiness.prefetchEmbedder();
  await readiness.storeApp();
  const app = await controllingBuild();
  if (app && isThisBuild(app)) postToWorker(registration.active, 'TIDY');
}
