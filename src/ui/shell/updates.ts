import { registerSW } from 'virtual:pwa-register';
import { notices } from '../notices.svelte.ts';

/** Installs the app for offline use. A new version waits until the person asks for it, tab by tab. */
export function offerUpdates(): void {
  const offer = (run: () => void): void => {
    notices.set('A new version is ready. Your chats and models stay.', {
      tone: 'info',
      action: { label: 'Update', run },
    });
  };
  const reload = (): void => location.reload();
  const activate = registerSW({
    onNeedRefresh: () =>
      offer(() => {
        navigator.serviceWorker.addEventListener('controllerchange', reload);
        void activate();
      }),
    // Another tab took the update, so there is nothing left to activate.
    onNeedReload: () => offer(reload),
    onRegisterError: () =>
      notices.set('This browser would not store the app, so it needs the network to start.', {
        tone: 'info',
      }),
  });
}
