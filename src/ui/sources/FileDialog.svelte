<!-- @component An attached file as it was read, which is all that the model can be given. -->
<script lang="ts">
  import { plural } from '../../reflection/text/words.ts';
  import type { Source } from '../../store/database.ts';
  import Modal from '../components/Modal.svelte';
  import PassageText from './PassageText.svelte';

  let { source, onClose }: { source: Source; onClose: () => void } = $props();

  const PAGE_SIZE = 50;

  let search = $state('');
  let shown = $state(PAGE_SIZE);
  const query = $derived(search.trim().toLowerCase());
  const matching = $derived(
    source.passages.filter(({ text }) => text.toLowerCase().includes(query)),
  );
</script>

<Modal title={source.name} shape="tall" {onClose}>
  <div class="hstack wrap gap-md text-sm muted">
    <input class="input" type="search" aria-label="Find" placeholder="Find" bind:value={search} />
    <span role="status">
      {plural(matching.length, 'passage')}{source.pages && !query
        ? ` on ${plural(source.pages, 'page')}`
        : ''}
    </span>
  </div>
  {#if source.warning}<p>{source.warning}</p>{/if}
  {#each matching.slice(0, shown) as passage (passage)}
    {const start = $derived(passage.text.toLowerCase().indexOf(query))}
    <PassageText {passage} quotes={[{ start, end: start + query.length }]} />
  {/each}
  {#if matching.length > shown}
    <button class="button" onclick={() => (shown += PAGE_SIZE)}>Show more</button>
  {/if}
</Modal>

<style>
  input {
    flex: 1;
    color: var(--ink);
    font-size: 1rem;
  }

  p {
    margin: 0;
    color: var(--doubt);
    font-size: 0.875rem;
  }
</style>
