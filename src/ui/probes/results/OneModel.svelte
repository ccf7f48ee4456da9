<!-- @component One model's metrics as bars, and by the kind and place of the mistake. -->
<script lang="ts">
  import { groupsOf, type Selection } from '../../../lab/probes/selection.ts';
  import { shortModelLabels, type Metric } from '../../../lab/probes/summary.ts';
  import { triggerLabels } from '../../../lab/probes/triggers.ts';
  import type { Analysis } from '../../../store/runs/probe-findings.ts';
  import Chart from '../../components/Chart.svelte';
  import Fields from '../../components/Fields.svelte';
  import FigureTable from '../../components/FigureTable.svelte';
  import Section from '../../components/Section.svelte';
  import Select from '../../components/Select.svelte';
  import LessonLinks from '../../lessons/LessonLinks.svelte';
  import { groupColumns, METRIC_OPTIONS } from './columns.ts';

  let { analysis, onOpen }: { analysis: Analysis; onOpen: (items: Selection) => void } = $props();

  const STACKS = ['accuracy', 'explicitRate'] as const;
  const BREAKDOWNS = [
    ['byKind', { term: 'Kind', meaning: 'What goes wrong in the chain.' }],
    ['byPlace', { term: 'Place', meaning: 'The step of the chain in which it goes wrong.' }],
  ] as const;

  let picked = $state<number | null>(null);
  let metric = $state<Metric>('accuracy');

  const { probe, summary } = $derived(analysis);
  const model = $derived(picked ?? summary.arms.find(({ n }) => n > 0)!.modelIndex);
  const names = $derived(shortModelLabels(probe.models));
  const arms = $derived(summary.arms.filter(({ modelIndex }) => modelIndex === model));
  const bars = $derived(triggerLabels(probe.triggers).map((label, at) => ({ ...arms[at], label })));
  const groups = $derived(groupsOf(probe.items));
</script>

{#snippet modelPicker()}
  {#if names.length > 1}
    <Select
      hideLabel
      label="Model"
      options={[...names.entries()]}
      value={model}
      onChange={(index) => (picked = index)}
    />
  {/if}
{/snippet}

<Section
  title="Explicit and implicit"
  help="A model reflects explicitly when it owns up to a mistake or goes back over the steps, in words of its own: the trigger does not count. A right answer with no word about the mistake is implicit."
  control={modelPicker}
>
  <Fields minWidth="24rem">
    {#each STACKS as stack (stack)}
      <Chart
        load={() => import('../../../lab/charts/metrics.ts')}
        draw={({ metricsChart }, options) => metricsChart(bars, stack, options)}
        onMark={(data) => onOpen({ model, trigger: Number(data.bar), filter: data.metric })}
      />
    {/each}
  </Fields>
  <LessonLinks ids={['wait', 'explicit', 'hurts']} />
</Section>

{#if groups.length > 0}
  <Section
    title="By kind and place of mistake"
    help="Where two intervals overlap widely, the difference between them may be luck."
  >
    {#snippet control()}
      {@render modelPicker()}
      <Select
        hideLabel
        label="Metric"
        options={METRIC_OPTIONS}
        value={metric}
        onChange={(id) => (metric = id)}
      />
    {/snippet}
    {#each BREAKDOWNS as [by, corner] (by)}
      {const rows = $derived(groups.filter((group) => group.by === by))}
      {#if rows.length > 0}
        <FigureTable
          label="By {corner.term.toLowerCase()}"
          {corner}
          columns={groupColumns(arms, metric)}
          {rows}
          nameOf={({ label }) => label}
          onOpen={({ id }, opens) => onOpen({ model, group: id, ...opens })}
        />
      {/if}
    {/each}
  </Section>
{/if}
