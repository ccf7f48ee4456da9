import { MediaQuery } from 'svelte/reactivity';
import { preferences } from '../preferences.svelte.ts';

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
