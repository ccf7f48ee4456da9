import { offerReload } from './reload.ts';
import { ownRegistration, tell } from './service.ts';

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
