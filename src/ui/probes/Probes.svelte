<script lang="ts">
  import Lazy from '../components/Lazy.svelte';
  import NewRunPage from '../runs/NewRunPage.svelte';
  import { isSetupRoute } from '../runs/routes.ts';
  import { SHARED } from './classroom/shared-link.svelte.ts';
  import { kind } from './kind.ts';
  import { TABS } from './tabs.ts';
  import UnderTabs from './UnderTabs.svelte';

  let { item }: { item: string | null } = $props();

  const tab = $derived(TABS.find((each) => (each.item ?? null) === item));
</script>

{#key item}
  {#if tab}
    <UnderTabs {tab} />
  {:else if item && isSetupRoute(item)}
    <NewRunPage {kind} route={item}>
      {#snippet children(earlier)}
        <Lazy load={() => import('./setup/SetupForm.svelte')} props={{ earlier }} />
      {/snippet}
    </NewRunPage>
  {:else if item?.startsWith(SHARED)}
    <Lazy
      load={() => import('./classroom/OpenShared.svelte')}
      props={{ payload: item.slice(SHARED.length) }}
    />
  {:else if item}
    <Lazy load={() => import('./results/ProbePage.svelte')} props={{ id: item }} />
  {/if}
{/key}
