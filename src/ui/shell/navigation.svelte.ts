// What the shell shows: the screen in the URL, the open dialog and the sidebar.
import { MediaQuery } from 'svelte/reactivity';
import { preferences } from '../preferences.svelte.ts';

/** A URL ends in `#/screen/item`. Routing by the hash lets any static host serve every screen. */
interface Route {
  screen: string;
  item: string | null;
}

let hash = $state(location.hash);
addEventListener('hashchange', () => (hash = location.hash));

export function currentRoute(): Route {
  const [, screen, item] = hash.split('/');
  return { screen: screen || 'chat', item: item || null };
}

export function hrefOf(screen: string, item?: string | number): string {
  return item === undefined ? `#/${screen}` : `#/${screen}/${item}`;
}

export function navigate(screen: string, item?: string): void {
  location.hash = hash = hrefOf(screen, item);
}

const narrow = new MediaQuery('max-width: 52rem');

class Layout {
  dialog = $state<'models' | 'critic' | 'settings' | 'offline' | null>(null);
  /** On a narrow screen the sidebar is a drawer, which starts closed. */
  drawerOpen = $state(false);

  get narrow(): boolean {
    return narrow.current;
  }

  get sidebarOpen(): boolean {
    return this.narrow ? this.drawerOpen : preferences.current.sidebarOpen;
  }

  showSidebar(open: boolean): void {
    if (this.narrow) this.drawerOpen = open;
    else preferences.change({ sidebarOpen: open });
  }
}

export const layout = new Layout();
