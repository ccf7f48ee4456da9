import {
  AppCache,
  respond,
  type AppFile,
  type ServiceMessage,
} from '../src/store/offline/app-cache.ts';

declare const self: ServiceWorkerGlobalScope & { __WB_MANIFEST: AppFile[] };

const { registration, clients } = self;
const app = new AppCache(registration.scope, self.__WB_MANIFEST);

const ACTIONS: Record<ServiceMessage['type'], () => Promise<void>> = {
  SKIP_WAITING: () => self.skipWaiting(),
  CLAIM: () => clients.claim(),
  TIDY: () => app.tidy(isOnlyVersionInUse),
};

// An update is offered only once it can start offline. The first version must not wait so long,
// because the page needs its headers; the page stores the files afterwards.
self.addEventListener('install', (event) => {
  if (registration.active) event.waitUntil(app.fill());
});

self.addEventListener('activate', (event) => event.waitUntil(clients.claim()));

self.addEventListener('fetch', (event) => {
  const response = respond(event.request, registration.scope, app);
  if (response) event.respondWith(response);
});

self.addEventListener('message', (event) => {
  const { type }: ServiceMessage = event.data;
  event.waitUntil(ACTIONS[type]?.());
});

/** The page that asks runs this version, but any other tab may run an older one. */
async function isOnlyVersionInUse(): Promise<boolean> {
  const tabs = await clients.matchAll({ type: 'window', includeUncontrolled: true });
  const own = tabs.filter(({ url }) => url.startsWith(registration.scope));
  return own.length === 1 && !registration.installing && !registration.waiting;
}
