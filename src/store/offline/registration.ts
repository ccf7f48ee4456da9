// The page's side of the service worker: registering it, talking to it, and finding its build.
import { AppCache, FILE_LIST_PATH, type ServiceMessage } from './app-cache.ts';

/** This is undefined in some private windows, and under the development server, which builds no worker. */
const service: ServiceWorkerContainer | undefined = import.meta.env.PROD
  ? navigator.serviceWorker
  : undefined;

const FOLDER = new URL('.', location.href).href;
const WORKER_SCRIPT = `${FOLDER}sw.js`;
// The entry script's name has a hash that changes with any part of the build.
const OWN_SCRIPT = document.querySelector<HTMLScriptElement>('script[type=module]')!.src;

let cached: { controller: ServiceWorker; app: AppCache } | null = null;

export function postToWorker(
  worker: ServiceWorker | null | undefined,
  type: ServiceMessage['type'],
): void {
  worker?.postMessage({ type } satisfies ServiceMessage);
}

/** Under a sub-path, the site around the app may have a service worker of its own. */
export function ownController(): ServiceWorker | null {
  return service?.controller?.scriptURL === WORKER_SCRIPT ? service.controller : null;
}

async function ownRegistration(): Promise<ServiceWorkerRegistration | null> {
  const registration = await service?.getRegistration().catch(() => null);
  return registration?.active?.scriptURL === WORKER_SCRIPT ? registration : null;
}

/** Gives null if the browser refuses, as it does for a certificate that it does not trust. */
export async function register(): Promise<ServiceWorkerRegistration | null> {
  // Registering again would queue behind any check for an update, which may take minutes.
  const registration =
    (await ownRegistration()) ?? (await service?.register(WORKER_SCRIPT).catch(() => null));
  // A hard reload leaves the page without the worker that is already there.
  if (!ownController()) postToWorker(registration?.active, 'CLAIM');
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

/** The build that would start offline, or null if no service worker is there to serve one. */
export async function controllingBuild(): Promise<AppCache | null> {
  const controller = ownController();
  // Clearing a site's data ends the registration, but may leave open pages their controller.
  if (!controller || !(await ownRegistration())) return null;
  if (cached?.controller !== controller) {
    const files = await fetch(FILE_LIST_PATH)
      .then((response) => response.json())
      .catch(() => null);
    cached = files && { controller, app: new AppCache(FOLDER, files) };
  }
  return cached?.app ?? null;
}

export function isThisBuild(app: AppCache): boolean {
  return app.has(OWN_SCRIPT.slice(FOLDER.length));
}

/** Activates the version that is waiting, unless another tab has done so already. */
export async function activateUpdate(): Promise<void> {
  const waiting = (await ownRegistration())?.waiting;
  if (!waiting) return;
  postToWorker(waiting, 'SKIP_WAITING');
  await new Promise((resolve) => waiting.addEventListener('statechange', resolve));
}

/** Calls `offer` whenever a new version has been stored and is waiting. */
export function watchForUpdates(registration: ServiceWorkerRegistration, offer: () => void): void {
  const offerIfWaiting = (): void => {
    if (registration.waiting && registration.active) offer();
  };
  const follow = (): void =>
    registration.installing?.addEventListener('statechange', offerIfWaiting);
  offerIfWaiting();
  follow();
  registration.addEventListener('updatefound', follow);

  // A browser checks only when a page opens, and an installed app may stay open for weeks.
  document.addEventListener('visibilitychange', () => {
    if (!document.hidden) registration.update().catch(() => {});
  });
}
