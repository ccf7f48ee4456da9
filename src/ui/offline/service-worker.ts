import { AppCache, FILE_LIST_PATH, type ServiceMessage } from '../../store/offline/app-cache.ts';
import { chatIsGenerating } from '../chat/state.svelte.ts';
import { notices } from '../notices.svelte.ts';

/** Undefined in some private windows, and under the development server, which builds no worker. */
const service: ServiceWorkerContainer | undefined = import.meta.env.PROD
  ? navigator.serviceWorker
  : undefined;

const FOLDER = new URL('.', location.href).href;
const WORKER_SCRIPT = `${FOLDER}sw.js`;
// Its name changes with any part of the build.
const OWN_SCRIPT = document.querySelector<HTMLScriptElement>('script[type=module]')!.src;

let known: { controller: ServiceWorker; app: AppCache } | null = null;

export function tell(worker: ServiceWorker | null | undefined, type: ServiceMessage['type']): void {
  worker?.postMessage({ type } satisfies ServiceMessage);
}

/** Under a sub-path, the site around the app may have a service worker of its own. */
function ownController(): ServiceWorker | null {
  return service?.controller?.scriptURL === WORKER_SCRIPT ? service.controller : null;
}

async function ownRegistration(): Promise<ServiceWorkerRegistration | null> {
  const registration = await service?.getRegistration().catch(() => null);
  return registration?.active?.scriptURL === WORKER_SCRIPT ? registration : null;
}

/** Null where the browser refuses, as it does on a certificate that it does not trust. */
export async function register(): Promise<ServiceWorkerRegistration | null> {
  // Registering again would queue behind any check for an update, which may take minutes.
  const registration =
    (await ownRegistration()) ?? (await service?.register(WORKER_SCRIPT).catch(() => null));
  // A hard reload leaves the page without the worker that is already there.
  if (!ownController()) tell(registration?.active, 'CLAIM');
  return registration ?? null;
}

/** Resolves with whether the service worker controls this page, as soon as it does. */
export function whenControlled(withinMs?: number): Promise<boolean> {
  return new Promise((resolve) => {
    if (ownController()) return resolve(true);
    service?.addEventListener('controllerchange', () => ownController() && resolve(true));
    if (withinMs) setTimeout(resolve, withinMs, false);
  });
}

/** The build that would start offline. Null if no service worker stands ready to start one. */
export async function controllingBuild(): Promise<AppCache | null> {
  const controller = ownController();
  // Clearing a site's data ends the registration, but may leave open pages their controller.
  if (!controller || !(await ownRegistration())) return null;
  if (known?.controller !== controller) {
    const files = await fetch(FILE_LIST_PATH)
      .then((response) => response.json())
      .catch(() => null);
    known = files && { controller, app: new AppCache(FOLDER, files) };
  }
  return known?.app ?? null;
}

export function isThisBuild(app: AppCache): boolean {
  return app.has(OWN_SCRIPT.slice(FOLDER.length));
}

export const STILL_WORKING =
  'A reply or a run is under way in this tab. Wait for it or stop it, and then try again.';

/** Whether a reply, an experiment or a probe is under way in this tab. */
export async function isWorking(): Promise<boolean> {
  // What cannot be loaded has not been running.
  const [lab, hand] = await Promise.all([
    import('../runs/runs.svelte.ts').catch(() => null),
    import('../probes/playground/runner.svelte.ts').catch(() => null),
  ]);
  return chatIsGenerating() || Boolean(lab?.liveRuns.size) || hand?.runner.status === 'running';
}

/** Reloads this tab, after `prepare`, unless that would cut some work short. */
export async function reloadWhenIdle(prepare?: () => Promise<void>): Promise<void> {
  if (!(await isWorking())) {
    await prepare?.();
    // Preparing takes a moment, in which a reply may begin.
    if (!(await isWorking())) return location.reload();
  }
  notices.set(STILL_WORKING, { tone: 'info' });
}

function offerReload(message: string, label: string, prepare?: () => Promise<void>): void {
  notices.set(message, { tone: 'info', action: { label, run: () => reloadWhenIdle(prepare) } });
}

const LONGEST_BLANK_MS = 3000;
const SLOWER = 'Models on the CPU have only one thread until this page is reloaded.';

/**
 * On a host that sends no isolation headers, only a page that the service worker served has threads.
 * Resolves with true if the page is now reloading for that. Call it before anything can be typed.
 */
export async function reloadForThreads(): Promise<boolean> {
  if (crossOriginIsolated || ownController()) return false;
  const [visit] = performance.getEntriesByType('navigation') as PerformanceNavigationTiming[];
  // A reload never leads to another, so this cannot loop.
  if (visit?.type === 'navigate' && (await isControlledSoon())) {
    location.reload();
    return true;
  }
  void whenControlled().then(() => offerReload(SLOWER, 'Reload'));
  return false;
}

function isControlledSoon(): Promise<boolean> {
  return new Promise((resolve) => {
    void register().then((registration) => registration ?? resolve(false));
    void whenControlled(LONGEST_BLANK_MS).then(resolve);
  });
}

/** A new version waits until the person asks for it, tab by tab. */
export function offerUpdates(registration: ServiceWorkerRegistration): void {
  const offer = (): void =>
    offerReload('A new version is ready. Your chats and models stay.', 'Update', activateUpdate);
  const offerIfWaiting = (): void => {
    if (registration.waiting && registration.active) offer();
  };
  const follow = (): void =>
    registration.installing?.addEventListener('statechange', offerIfWaiting);
  offerIfWaiting();
  follow();
  registration.addEventListener('updatefound', follow);

  // A browser looks only when a page opens, and an installed app may stay open for weeks.
  document.addEventListener('visibilitychange', () => {
    if (!document.hidden) registration.update().catch(() => {});
  });
}

/** Nothing is left to do if another tab has taken the update. */
export async function activateUpdate(): Promise<void> {
  const waiting = (await ownRegistration())?.waiting;
  if (!waiting) return;
  tell(waiting, 'SKIP_WAITING');
  await new Promise((resolve) => waiting.addEventListener('statechange', resolve));
}
