import { mount, unmount } from 'svelte';
import { OWN_PREFIX } from '../../engine/hosts/browser/notes.ts';
import { beginErasing, isErasing, openStorage } from '../../store/settings/erase.ts';
import { attempt, notices } from '../notices.svelte.ts';
import Erasing from './Erasing.svelte';

// A page holds settings, traces and running work in memory. So when what is stored is replaced or
// erased, every tab starts again.

const NOTICES = {
  erased: 'Everything has been erased.',
  restored: 'Your backup has been restored.',
};
type Reason = keyof typeof NOTICES;
const NOTICE_KEY = `${OWN_PREFIX}news`;

const restores = new BroadcastChannel('second-thought:restored');
let isRestarting = false;

/** Await this before the page touches any storage. */
export async function joinOpenTabs(): Promise<void> {
  // This runs before the app's own listener, which would ask whether to leave a reply unfinished.
  addEventListener('beforeunload', (event) => isRestarting && event.stopImmediatePropagation());
  restores.onmessage = () => restart('restored');
  await attempt('reach this site’s storage', join());
}

export async function eraseEverywhere(): Promise<void> {
  await beginErasing();
  restart('erased');
}

export function showRestoredEverywhere(): void {
  restores.postMessage(null);
  restart('restored');
}

async function join(): Promise<void> {
  const reason = sessionStorage.getItem(NOTICE_KEY) as Reason | null;
  sessionStorage.removeItem(NOTICE_KEY);
  if (isErasing()) await showErasing();
  addEventListener('storage', () => isErasing() && restart('erased'));
  await openStorage();
  if (reason) notices.set(NOTICES[reason], { tone: 'info' });
}

function showErasing(): Promise<void> {
  return new Promise((resolve) => {
    const onErased = (): void => resolve(unmount(page));
    const page = mount(Erasing, { target: document.body, props: { onErased } });
  });
}

function restart(reason: Reason): void {
  isRestarting = true;
  // The chat or run in the URL may no longer exist.
  history.replaceState(null, '', '#/');
  try {
    sessionStorage.setItem(NOTICE_KEY, reason);
  } finally {
    location.reload();
  }
}
