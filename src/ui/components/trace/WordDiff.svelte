<script lang="ts">
  import { diffWords } from './captions.ts';
  import './trace.css';

  let { before, after }: { before: string; after: string } = $props();

  const edits = $derived(diffWords(before, after));
</script>

{#snippet words(tag: 'del' | 'ins', text: string)}
  {const shown = $derived(text.trimStart())}
  {#if shown}
    {text.slice(0, -shown.length)}<svelte:element this={tag}>{shown}</svelte:element>
  {/if}
{/snippet}

<p class="stage-text verbatim">
  {#each edits as edit, index (index)}
    {#if 'kept' in edit}
      {edit.kept}
    {:else}
      {@render words('del', edit.removed.join(''))}{@render words('ins', edit.added.join(''))}
    {/if}
  {/each}
</p>

<style>
  del,
  ins {
    padding: 0 0.1em;
    border-radius: 2px;
    background: color-mix(in srgb, currentColor 10%, transparent);
  }

  del {
    color: var(--draft);
  }

  ins {
    color: var(--revision);
    text-underline-offset: 0.2em;
  }
</style>
