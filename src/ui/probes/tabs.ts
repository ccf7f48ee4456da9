import type { Component } from 'svelte';

export interface Tab {
  /** The end of its address, after `#/probes`. */
  item?: string;
  label: string;
  /** It draws its own `Page`, at the top of which the tabs appear. */
  load: () => Promise<{ default: Component }>;
}

export const TABS: Tab[] = [
  { item: 'hand', label: 'One problem', load: () => import('./playground/Playground.svelte') },
  { label: 'Many problems', load: () => import('./ProbeList.svelte') },
  { item: 'class', label: 'Class', load: () => import('./classroom/ClassTab.svelte') },
];
