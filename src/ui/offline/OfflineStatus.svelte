<script lang="ts">
  import AppNeed from './AppNeed.svelte';
  import EmbedderNeed from './EmbedderNeed.svelte';
  import ModelNeed from './ModelNeed.svelte';
  import { readiness } from './readiness.svelte.ts';
  import StorageNeed from './StorageNeed.svelte';
  import Verdict from './Verdict.svelte';

  readiness.watch();
</script>

<div class="status" role="group" aria-label="Offline use">
  <p role="status"><Verdict size={18} /></p>
  <ul>
    <AppNeed />
    {#each readiness.choices as choice (choice.slot.role)}<ModelNeed {choice} />{/each}
    <EmbedderNeed />
    <StorageNeed />
  </ul>
</div>

<style>
  .status {
    padding: 0 1.15rem 0.2rem;
    border: 1px solid var(--line);
    border-radius: 14px;
    background: var(--card);
  }

  p {
    display: flex;
    align-items: center;
    gap: 0.6rem;
    margin: 0.85rem 0;
    font-weight: 600;
  }

  ul {
    margin: 0;
    padding: 0;
    list-style: none;
  }
</style>
