<script lang="ts">
  import type { Item } from '../../../lab/tasks/task.ts';
  import { clipped, targetText } from '../../../lab/runs/labels.ts';

  let { items }: { items: Item[] } = $props();
</script>

<table class="inset text-sm" aria-label="Preview">
  <thead><tr><th class="eyebrow">Question</th><th class="eyebrow">Right answer</th></tr></thead>
  <tbody>
    {#each items as item (item.id)}
      <tr>
        <td dir="auto">
          {clipped(item.input)}
          {#if item.choices}<small class="caption">
              Options: {clipped(item.choices.join(' · '))}
            </small>{/if}
        </td>
        <td dir="auto">{clipped(targetText(item))}</td>
      </tr>
    {/each}
  </tbody>
</table>

<style>
  table {
    width: 100%;
    padding: 0.2rem 0.4rem;
    border-spacing: 0;
    table-layout: fixed;
  }

  th,
  td {
    padding: 0.4rem 0.5rem;
    text-align: start;
    vertical-align: top;
    overflow-wrap: anywhere;
  }

  th:last-child {
    width: 34%;
  }

  td {
    border-top: 1px solid var(--line);
  }

  small {
    display: block;
  }
</style>
