import { AppCache } from '../../store/offline/app-cache.ts';
import { FILE_LIST_PATH, type ServiceMessage } from '../../store/offline/protocol.ts';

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
export function ownController(): ServiceWorker | null {
  return service?.controller?.scriptURL === WORKER_SCRIPT ? service.controller : null;
}

export async function ownRegistration(): Promise<ServiceWorkerRegistration | null> {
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
