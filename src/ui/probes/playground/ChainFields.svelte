<script lang="ts">
  import Highlighter from '@lucide/svelte/icons/highlighter';
  import { mistakeAt, withChainText, type Setup } from '../../../lab/probes/playground/setup.ts';
  import MarkedField from './MarkedField.svelte';
  import { playground } from './playground.svelte.ts';

  let { setup }: { setup: Setup } = $props();

  const QUOTED_CHARACTERS = 40;

  const { chain, protocol } = $derived(setup);
  const marked = $derived(
    chain.mistake && chain.text.slice(chain.mistake.start, chain.mistake.end),
  );

  let field: HTMLElement;
  let wasUnselected = $state(false);

  function edit(changes: Partial<Setup['chain']>): void {
    wasUnselected = false;
    playground.edit({ ...setup, chain: { ...chain, ...changes } });
  }

  function markSelection(): void {
    const { selectionStart, selectionEnd } = field.querySelector('textarea')!;
    const mistake = mistakeAt(chain.text, { start: selectionStart, end: selectionEnd });
    if (mistake) edit({ mistake });
    else wasUnselected = true;
  }
</script>

<div bind:this={field}>
  <MarkedField
    label="Chain of thought"
    value={chain.text}
    mark={chain.mistake}
    onEdit={(text, caret) => playground.edit(withChainText(setup, text, caret))}
  />
  <div class="marking">
    <span class="truncated" role="status">
      {#if wasUnselected}
        Select some of the chain first.
      {:else if marked}
        Marked: “{marked.slice(0, QUOTED_CHARACTERS)}{marked.length > QUOTED_CHARACTERS ? '…' : ''}”
      {:else}
        Nothing is marked.
      {/if}
    </span>
    <button type="button" class="button quiet small" onclick={markSelection}>
      <Highlighter size={14} /> Mark the selection
    </button>
    <button
      type="button"
      class="button quiet small"
      disabled={!chain.mistake}
      onclick={() => edit({ mistake: null })}
    >
      Unmark
    </button>
  </div>
</div>
<MarkedField
  label="Planted answer"
  placeholder="None"
  value={chain.answer}
  isCode={protocol.startsWith('code')}
  onEdit={(answer) => edit({ answer })}
/>

<style>
  .marking {
    display: flex;
    flex-wrap: wrap;
    align-items: center;
    margin-top: 0.2rem;
  }

  span {
    flex: 1 1 4rem;
    color: var(--ink-soft);
    font-size: 0.75rem;
  }
</style>
