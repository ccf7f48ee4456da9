<script lang="ts">
  import { AGAIN, NEW } from '../runs/routes.ts';
  import Lazy from '../components/Lazy.svelte';
  import { SHARED } from './classroom/shared-link.svelte.ts';
  import { TABS } from './tabs.ts';
  import UnderTabs from './UnderTabs.svelte';

  let { item }: { item: string | null } = $props();

  const tab = $derived(TABS.find((each) => (each.item ?? null) === item));
</script>

{#key item}
  {#if tab}
    <UnderTabs {tab} />
  {:else if item === NEW || item?.startsWith(AGAIN)}
    <Lazy
      load={() => import('./setup/SetupPage.svelte')}
      props={{ againId: item === NEW ? null : item.slice(AGAIN.length) }}
    />
  {:else if item?.startsWith(SHARED)}
    <Lazy
      load={() => import('./classroom/OpenShared.svelte')}
      props={{ payload: item.slice(SHARED.length) }}
    />
  {:else if item}
    <Lazy load={() => import('./results/ProbePage.svelte')} props={{ id: item }} />
  {/if}
{/key}
