<script lang="ts">
  import { plural } from '../../reflection/text/words.ts';
  import Pager from './Pager.svelte';
  import { withoutFlags, type OwnSource } from './upload.svelte.ts';

  let { own }: { own: OwnSource } = $props();

  const PAGE = 8;
  const rows = $derived(own.badRows);
  let start = $state(0);
</script>

{#if rows.length > 0}
  <div role="group" aria-label="Bad rows">
    <strong>{plural(rows.length, 'row')} cannot be used</strong>
    <ul>
      {#each rows.slice(start, start + PAGE) as row, index (index)}<li>
          {withoutFlags(row)}
        </li>{/each}
    </ul>
    {#if rows.length > PAGE}
      <Pager unit="rows" {start} size={PAGE} count={rows.length} onMove={(to) => (start = to)} />
    {/if}
    <label>
      <input
        type="checkbox"
        bind:checked={() => own.skipsBadRows, (skips) => own.skipBadRows(skips)}
      />
      Go on without {rows.length === 1 ? 'this row' : 'these rows'}
    </label>
  </div>
{/if}

<style>
  div {
    display: grid;
    gap: 0.4rem;
    padding: 0.75rem 1rem;
    border: 1px solid color-mix(in srgb, var(--doubt) 35%, var(--line));
    border-radius: var(--radius);
    background: color-mix(in srgb, var(--doubt) 5%, var(--card));
    font-size: 0.875rem;
  }

  strong {
    font-weight: 600;
  }

  ul {
    margin: 0;
    padding-left: 1.1rem;
    font-size: 0.8125rem;
    overflow-wrap: anywhere;
  }

  label {
    font-weight: 500;
  }
</style>
