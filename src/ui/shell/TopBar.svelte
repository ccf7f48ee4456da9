<script lang="ts">
  import PanelLeft from '@lucide/svelte/icons/panel-left';
  import type { Snippet } from 'svelte';
  import IconButton from '../components/IconButton.svelte';
  import ModelButton from '../models/ModelButton.svelte';
  import { layout } from './navigation.svelte.ts';

  /** Without a title, the screen supplies its own heading. The children are its controls. */
  let { title, children }: { title?: string; children?: Snippet } = $props();
</script>

<svelte:head><title>{title ? `${title} · ` : ''}Second Thought</title></svelte:head>

<header class="hstack wrap">
  <IconButton
    icon={PanelLeft}
    label="Sidebar"
    large
    aria-expanded={layout.sidebarOpen}
    onclick={() => layout.showSidebar(!layout.sidebarOpen)}
  />
  <div class="title">
    {#if title}<h1 class="truncated" dir="auto">{title}</h1>{/if}
  </div>
  {@render children?.()}
  <ModelButton isBesideTitle={Boolean(title)} />
</header>

<style>
  header {
    flex: none;
    gap: 0.4rem;
    min-height: 3.5rem;
    padding: 0 0.75rem 0 0.6rem;
  }

  .title {
    flex: 1 1 5rem;
    min-width: 0;
  }

  h1 {
    margin: 0;
    font-size: 0.875rem;
    font-weight: 500;
  }
</style>
