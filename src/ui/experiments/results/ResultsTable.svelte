<script lang="ts">
  import { modelLabels } from '../../../lab/experiment/labels.ts';
  import type { Selection } from '../items/selection.ts';
  import { columnsOf } from './columns.ts';
  import Explained from './Explained.svelte';
  import Figure from './Figure.svelte';
  import type { Findings } from './findings.ts';

  let { findings, onOpen }: { findings: Findings; onOpen: (items: Selection) => void } = $props();

  const { experiment, summary } = $derived(findings);
  const columns = $derived(columnsOf(summary));
  const names = $derived(modelLabels(experiment.models));
</script>

<div class="frame">
  <table aria-label="Results">
    <thead>
      <tr>
        <th scope="col">
          <Explained
            term="Arm"
            meaning="One strategy with one choice of settings. The arm none is the plain draft, from which all others start."
          />
        </th>
        {#each columns as { heading, help } (heading)}
          <th scope="col"><Explained term={heading} meaning={help} /></th>
        {/each}
      </tr>
    </thead>
    <tbody>
      {#each summary.arms as arm, index (index)}
        {const won = $derived(
          summary.verdict.kind === 'arm-won' && summary.verdict.arm === arm.label,
        )}
        <tr class={{ won }}>
          <th scope="row">{arm.label}</th>
          {#each columns as column (column.heading)}
            {const text = $derived(column.figure(arm))}
            <td>
              {#if text !== null}
                <Figure
                  {text}
                  interval={column.interval?.(arm)}
                  onOpen={() => onOpen({ arm: index, ...column.opens })}
                />
              {/if}
            </td>
          {/each}
        </tr>
      {/each}
    </tbody>
  </table>
</div>

{#each summary.graded ? [] : summary.arms as { armIndex, modelIndex }, index (index)}
  {#if armIndex === 0}
    {const auroc = $derived(summary.gate.byModel[modelIndex])}
    <div class="gate">
      Does {names.length > 1 ? names[modelIndex] : 'the model'} doubt its wrong drafts more than its right
      ones?
      <Explained
        term="Gate AUROC"
        meaning="The chance that a wrong draft shows more doubt than a right one. 0.5 is a coin toss, and 1 is perfect. The strategy auto relies on this."
      />
      {#if auroc === null}
        needs both right and wrong drafts.
      {:else}
        <Figure text={auroc.toFixed(2)} onOpen={() => onOpen({ arm: index, order: 'doubt' })} />
      {/if}
    </div>
  {/if}
{/each}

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

  .gate {
    color: var(--ink-soft);
    font-size: 0.8125rem;

    :global([title]) {
      color: var(--ink);
      font-weight: 600;
    }
  }
</style>
