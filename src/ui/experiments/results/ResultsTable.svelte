<script lang="ts">
  import { modelLabels } from '../../../lab/runs/labels.ts';
  import type { Selection } from '../../../lab/experiments/selection.ts';
  import FigureTable from '../../components/FigureTable.svelte';
  import { columnsOf } from './columns.ts';
  import Explained from '../../components/Explained.svelte';
  import Figure from '../../components/Figure.svelte';
  import type { Findings } from '../kind.ts';

  let { findings, onOpen }: { findings: Findings; onOpen: (items: Selection) => void } = $props();

  const { experiment, summary } = $derived(findings);
  const columns = $derived(columnsOf(summary));
  const names = $derived(modelLabels(experiment.models));
</script>

<FigureTable
  label="Results"
  corner={{
    term: 'Arm',
    meaning:
      'One strategy with one choice of settings. The arm none is the plain draft, from which all others start.',
  }}
  {columns}
  rows={summary.arms}
  nameOf={({ label }) => label}
  hasWon={({ label }) => summary.verdict.kind === 'arm-won' && summary.verdict.arm === label}
  onOpen={(arm, opens) => onOpen({ arm: summary.arms.indexOf(arm), ...opens })}
/>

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
  .gate {
    color: var(--ink-soft);
    font-size: 0.8125rem;

    :global([title]) {
      color: var(--ink);
      font-weight: 600;
    }
  }
</style>
