<!-- @component An attached file as it was read, which is all that the model can be given. -->
<script lang="ts">
  import type { Source } from '../../store/database.ts';
  import { formatCount } from '../format.ts';
  import Modal from '../components/Modal.svelte';
  import PassageText from './PassageText.svelte';

  let { source, onClose }: { source: Source; onClose: () => void } = $props();

  const AT_ONCE = 50;

  let search = $state('');
  let shown = $state(AT_ONCE);
  const wanted = $derived(search.trim().toLowerCase());
  const matching = $derived(
    source.passages.filter(({ text }) => text.toLowerCase().includes(wanted)),
  );
  const counted = (count: number, noun: string): string =>
    `${formatCount(count)} ${noun}${count === 1 ? '' : 's'}`;
</script>

<Modal title={source.name} shape="tall" {onClose}>
  <div class="find">
    <input class="input" type="search" aria-label="Find" placeholder="Find" bind:value={search} />
    <span role="status">
      {counted(matching.length, 'passage')}{source.pages && !wanted
        ? ` on ${counted(source.pages, 'page')}`
        : ''}
    </span>
  </div>
  {#if source.warning}<p>{source.warning}</p>{/if}
  {#each matching.slice(0, shown) as passage (passage)}
    {const start = $derived(passage.text.toLowerCase().indexOf(wanted))}
    <PassageText {passage} quotes={[{ start, end: start + wanted.length }]} />
  {/each}
  {#if matching.length > shown}
    <button class="button" onclick={() => (shown += AT_ONCE)}>Show more</button>
  {/if}
</Modal>

<style>
  .find {
    display: flex;
    flex-wrap: wrap;
    align-items: center;
    gap: 0.4rem 0.75rem;
    color: var(--ink-soft);
    font-size: 0.8125rem;
  }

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
