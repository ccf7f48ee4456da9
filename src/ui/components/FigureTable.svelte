<!-- @component A table in which each heading explains itself, and each number opens its items. -->
<script lang="ts" generics="Row, Opens">
  import Explained from './Explained.svelte';
  import Figure from './Figure.svelte';
  import type { Column } from '../../lab/runs/selection.ts';

  interface Props {
    label: string;
    /** Heads the names of the rows. */
    corner: { term: string; meaning: string };
    columns: Column<Row, Opens>[];
    rows: Row[];
    nameOf: (row: Row) => string;
    hasWon?: (row: Row) => boolean;
    onOpen: (row: Row, opens: Opens) => void;
  }

  let { label, corner, columns, rows, nameOf, hasWon, onOpen }: Props = $props();
</script>

<div class="frame">
  <table aria-label={label}>
    <thead>
      <tr>
        <th scope="col"><Explained {...corner} /></th>
        {#each columns as { heading, help } (heading)}
          <th scope="col"><Explained term={heading} meaning={help} /></th>
        {/each}
      </tr>
    </thead>
    <tbody>
      {#each rows as row, index (index)}
        <tr class={{ won: hasWon?.(row) }}>
          <th scope="row">{nameOf(row)}</th>
          {#each columns as column (column.heading)}
            {const text = $derived(column.figure(row))}
            <td>
              {#if text !== null}
                <Figure
                  {text}
                  interval={column.interval?.(row)}
                  onOpen={() => onOpen(row, column.opens)}
                />
              {/if}
            </td>
          {/each}
        </tr>
      {/each}
    </tbody>
  </table>
</div>

<style>
  .frame {
    overflow-x: auto;
    border: 1px solid var(--line);
    border-radius: var(--radius);
    scrollbar-width: thin;
  }

  table {
    width: 100%;
    border-spacing: 0;
    font-size: 0.875rem;
  }

  tr {
    background: var(--card);
  }

  .won {
    background: color-mix(in srgb, var(--revision) 8%, var(--card));
  }

  th,
  td {
    padding: 0.35rem 0.15rem;
    text-align: end;
    vertical-align: baseline;

    &:last-child {
      padding-right: 0.5rem;
    }
  }

  tbody :is(th, td) {
    border-top: 1px solid var(--line);
  }

  thead th {
    padding: 0.55rem 0.5rem;
    color: var(--ink-soft);
    font-size: 0.75rem;
    font-weight: 600;
    white-space: nowrap;

    &:last-child {
      padding-right: 0.85rem;
    }
  }

  th:first-child {
    position: sticky;
    left: 0;
    min-width: 7.5rem;
    padding-inline: 0.85rem 0.4rem;
    background: inherit;
    text-align: start;
  }

  [scope='row'] {
    font-size: 0.8125rem;
    font-weight: 500;
  }
</style>
