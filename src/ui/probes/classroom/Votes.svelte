<!-- @component Who gave one text which label. -->
<script lang="ts">
  import Note from '../../components/Note.svelte';

  let { explicit, notExplicit }: { explicit: string[]; notExplicit: string[] } = $props();

  const sides = $derived([
    ['Explicit', explicit],
    ['Not explicit', notExplicit],
  ] as const);
</script>

{#each sides as [label, names] (label)}
  {#if names.length > 0}
    <Note>
      <strong>{label} ({names.length}):</strong>
      {#each names as name, at (name)}{at > 0 ? ', ' : ''}<bdi>{name}</bdi>{/each}
    </Note>
  {/if}
{/each}
