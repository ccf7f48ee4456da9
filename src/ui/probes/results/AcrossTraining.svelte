<script lang="ts">
  import type { Metric } from '../../../lab/probes/summary.ts';
  import { referencesFor } from '../../../lab/probes/published.ts';
  import { trainingPoints } from '../../../lab/probes/training.ts';
  import Select from '../../components/Select.svelte';
  import Section from '../../components/Section.svelte';
  import Chart from '../../components/Chart.svelte';
  import type { Selection } from '../../../lab/probes/selection.ts';
  import type { Tally } from './findings.ts';
  import { METRIC_OPTIONS } from './columns.ts';

  let { tally, onOpen }: { tally: Tally; onOpen: (items: Selection) => void } = $props();

  let metric = $state<Metric>('accuracy');
  let cites = $state(true);

  const points = $derived(trainingPoints(tally.probe, tally.summary));
  const references = $derived(cites ? referencesFor(tally.probe) : null);
</script>

<Section
  title="Across training"
  help="Further right is more pre-training: a larger model, or more text. Queue a series of models or checkpoints to see whether reflection grows with it."
>
  {#snippet control()}
    <label><input type="checkbox" bind:checked={cites} /> The paper’s figures</label>
    <Select
      hideLabel
      label="Metric"
      options={METRIC_OPTIONS}
      value={metric}
      onChange={(id) => (metric = id)}
    />
  {/snippet}
  <Chart
    load={() => import('../../../lab/charts/training.ts')}
    draw={({ trainingChart }, options) => trainingChart(points, metric, references, options)}
    onMark={({ model, trigger }) =>
      onOpen({ model: Number(model), trigger: Number(trigger), filter: metric })}
  />
</Section>

<style>
  label {
    font-size: 0.875rem;
  }
</style>
