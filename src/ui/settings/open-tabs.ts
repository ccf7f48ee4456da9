import { mount, unmount } from 'svelte';
import { beginErasing, isErasing, openStorage, OWN_PREFIX } from '../../store/settings/erase.ts';
import { attempt, notices } from '../notices.svelte.ts';
import Erasing from './Erasing.svelte';

// A page holds settings, traces and running work in memory. So when what is stored is replaced or
// erased, every tab starts again.

const NEWS = {
  erased: 'Everything has been erased.',
  restored: 'Your backup has been restored.',
};
type News = keyof typeof NEWS;
const NEWS_KEY = `${OWN_PREFIX}news`;

const restores = new BroadcastChannel('second-thought:restored');
let isRestarting = false;

/** To be awaited before the page touches anything that is stored. */
export async function joinOpenTabs(): Promise<void> {
  // Ahead of the app's own listener, which would ask whether to leave a reply unfinished.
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
  const news = sessionStorage.getItem(NEWS_KEY) as News | null;
  sessionStorage.removeItem(NEWS_KEY);
  if (isErasing()) await showErasing();
  addEventListener('storage', () => isErasing() && restart('erased'));
  await openStorage();
  if (news) notices.set(NEWS[news], { tone: 'info' });
}

function showErasing(): Promise<void> {
  return new Promise((resolve) => {
    const onErased = (): void => resolve(unmount(page));
    const page = mount(Erasing, { target: document.body, props: { onErased } });
  });
}

function restart(news: News): void {
  isRestarting = true;
  // What the address names may be gone.
  history.replaceState(null, '', '#/');
  try {
    sessionStorage.setItem(NEWS_KEY, news);
  } finally {
    location.reload();
  }
}
