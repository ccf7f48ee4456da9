<script lang="ts">
  import { plural } from '../../reflection/text/words.ts';
  import Pager from './Pager.svelte';
  import { withoutFlags, type Upload } from './upload.svelte.ts';

  let { upload }: { upload: Upload } = $props();

  const PAGE_SIZE = 8;
  const rows = $derived(upload.badRows);
  let start = $state(0);
</script>

{#if rows.length > 0}
  <div class="vstack surface padded text-md" role="group" aria-label="Bad rows">
    <strong>{plural(rows.length, 'row')} cannot be used</strong>
    <ul class="text-sm break-words">
      {#each rows.slice(start, start + PAGE_SIZE) as row, index (index)}<li>
          {withoutFlags(row)}
        </li>{/each}
    </ul>
    {#if rows.length > PAGE_SIZE}
      <Pager
        unit="rows"
        {start}
        size={PAGE_SIZE}
        count={rows.length}
        onMove={(to) => (start = to)}
      />
    {/if}
    <label>
      <input
        type="checkbox"
        bind:checked={() => upload.skipsBadRows, (skips) => upload.skipBadRows(skips)}
      />
      Go on without {rows.length === 1 ? 'this row' : 'these rows'}
    </label>
  </div>
{/if}

<style>
  div {
    border-color: color-mix(in srgb, var(--doubt) 35%, var(--line));
    background: color-mix(in srgb, var(--doubt) 5%, var(--card));
  }

  ul {
    padding-left: 1.1rem;
  }

  label {
    font-weight: 500;
  }
</style>
