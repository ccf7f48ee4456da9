<!-- @component The page of one tab, with the links to all of them at its top. -->
<script lang="ts">
  import { setContext } from 'svelte';
  import { PAGE_LEAD } from '../components/Page.svelte';
  import Lazy from '../components/Lazy.svelte';
  import { hrefOf } from '../shell/navigation.svelte.ts';
  import { TABS, type Tab } from './tabs.ts';

  let { tab }: { tab: Tab } = $props();

  setContext(PAGE_LEAD, links);
</script>

{#snippet links()}
  <nav aria-label="Probes">
    {#each TABS as each (each)}
      <a href={hrefOf('probes', each.item)} aria-current={each === tab ? 'page' : undefined}>
        {each.label}
      </a>
    {/each}
  </nav>
{/snippet}

<Lazy load={tab.load} props={{}} />

<style>
  nav {
    display: flex;
    gap: 1.25rem;
    margin-bottom: -0.5rem;
    border-bottom: 1px solid var(--line);
  }

  a {
    margin-bottom: -1px;
    padding: 0.25rem 0 0.5rem;
    border-bottom: 2px solid transparent;
    color: var(--ink-soft);
    font-size: 0.875rem;
    font-weight: 500;
    text-decoration: none;

    &:hover {
      color: var(--ink);
    }

    &[aria-current] {
      border-color: var(--accent);
      color: var(--ink);
    }
  }
</style>
