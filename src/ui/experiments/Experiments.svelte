<script lang="ts">
  import Lazy from '../parts/Lazy.svelte';
  import { AGAIN, NEW } from './addresses.ts';
  import ExperimentList from './list/ExperimentList.svelte';

  let { item }: { item: string | null } = $props();
</script>

{#key item}
  {#if !item}
    <ExperimentList />
  {:else if item === NEW || item.startsWith(AGAIN)}
    <Lazy
      load={() => import('./setup/SetupPage.svelte')}
      props={{ againId: item === NEW ? null : item.slice(AGAIN.length) }}
    />
  {:else}
    <Lazy load={() => import('./results/ExperimentPage.svelte')} props={{ id: item }} />
  {/if}
{/key}
