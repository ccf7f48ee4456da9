<script lang="ts">
  import { moveFilter, type Selection } from '../../../lab/experiments/selection.ts';
  import type { Summary } from '../../../lab/experiments/summary.ts';
  import Chart from '../../components/Chart.svelte';
  import Fields from '../../components/Fields.svelte';
  import Select from '../../components/Select.svelte';
  import Section from '../../components/Section.svelte';

  let { summary, onOpen }: { summary: Summary; onOpen: (items: Selection) => void } = $props();

  const EXPENSES = ['compute', 'latencyMs'] as const;

  let picked = $state<number | null>(null);
  const revisers = $derived(summary.arms.filter(({ flows }) => flows.length > 0));
  const longest = $derived(revisers.toSorted((a, b) => b.flows.length - a.flows.length).at(0));
  const flowing = $derived(picked ?? (longest ? summary.arms.indexOf(longest) : null));
</script>

<Section
  title="Quality against cost"
  help="Higher is better, and further left is cheaper. An arm below the dashed line is beaten by one that costs no more."
>
  <Fields minWidth="24rem">
    {#each EXPENSES as expense (expense)}
      <Chart
        load={() => import('../../../lab/charts/pareto.ts')}
        draw={({ paretoChart }, options) => paretoChart(summary, expense, options)}
        onMark={({ arm }) => onOpen({ arm: Number(arm) })}
      />
    {/each}
  </Fields>
</Section>

{#if flowing !== null}
  <Section
    title="From round to round"
    help="Each new version of an answer, a repair too, is a round. It pays only if more flow up than down."
  >
    {#snippet control()}
      <Select
        hideLabel
        label="Arm"
        options={revisers.map((arm) => [summary.arms.indexOf(arm), arm.label] as const)}
        value={flowing}
        onChange={(index) => (picked = index)}
      />
    {/snippet}
    <Chart
      load={() => import('../../../lab/charts/flow.ts')}
      draw={({ flowChart }, options) => flowChart(summary.arms[flowing], options)}
      onMark={({ round, transition }) =>
        onOpen({ arm: flowing, filter: moveFilter(round!, transition!) })}
    />
  </Section>
{/if}
