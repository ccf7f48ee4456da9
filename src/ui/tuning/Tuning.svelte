<script lang="ts">
  import Lazy from '../components/Lazy.svelte';
  import SetList from './SetList.svelte';

  let { item }: { item: string | null } = $props();
</script>

{#key item}
  {#if item}
    <Lazy load={() => import('./SetPage.svelte')} props={{ id: item }} />
  {:else}
    <SetList />
  {/if}
{/key}
