<!-- @component A probe's finding, its tables and its charts. -->
<script lang="ts">
  import { referencesFor } from '../../../lab/probes/published.ts';
  import type { Selection } from '../../../lab/probes/selection.ts';
  import {
    armLabel,
    shortModelLabels,
    type Metric,
    type ProbeArm,
  } from '../../../lab/probes/summary.ts';
  import { trainingPoints } from '../../../lab/probes/training.ts';
  import type { Column } from '../../../lab/runs/selection.ts';
  import type { Analysis, Findings } from '../../../store/runs/probe-findings.ts';
  import Chart from '../../components/Chart.svelte';
  import Choice from '../../components/Choice.svelte';
  import FigureTable from '../../components/FigureTable.svelte';
  import Note from '../../components/Note.svelte';
  import Section from '../../components/Section.svelte';
  import Select from '../../components/Select.svelte';
  import Verdict from '../../runs/Verdict.svelte';
  import { METRIC_OPTIONS, metricColumns, modelColumns, outcomeColumns } from './columns.ts';
  import OneModel from './OneModel.svelte';
  import ProbeItems from './ProbeItems.svelte';

  let { findings }: { findings: Findings } = $props();

  const TRIGGER = {
    term: 'Trigger',
    meaning: 'The words that follow the chain, and from which the model goes on.',
  };

  let hardestOnly = $state(false);
  let metric = $state<Metric>('accuracy');
  let showsPublished = $state(true);
  let browsing = $state.raw<{ opened: Selection; isWhole: boolean } | null>(null);

  const analysis: Analysis = $derived((hardestOnly && findings.hardest) || findings);
  const { probe, summary, finding } = $derived(analysis);
  const arms = $derived(summary.arms.filter(({ n, clean }) => n > 0 || clean));
  const isPartial = $derived(findings.results.length < probe.items.length * probe.models.length);
  const { models } = $derived(findings.summary);
  const names = $derived(shortModelLabels(probe.models));
  const points = $derived(trainingPoints(probe, summary));
  const references = $derived(showsPublished ? referencesFor(probe) : null);

  function onOpen(opened: Selection, isWhole = false): void {
    browsing = { opened, isWhole };
  }

  function itemsOf({ modelIndex, trigger }: ProbeArm, filter?: string): Selection {
    return { model: modelIndex, trigger: probe.triggers.indexOf(trigger), filter };
  }
</script>

{#snippet armTable(label: string, columns: Column<ProbeArm, string>[], winner?: ProbeArm)}
  <FigureTable
    {label}
    corner={TRIGGER}
    {columns}
    rows={arms}
    nameOf={(arm) => armLabel(probe, arm)}
    hasWon={(arm) => arm === winner}
    onOpen={(arm, filter) => onOpen(itemsOf(arm, filter))}
  />
{/snippet}

{#if findings.hardest}
  <Choice
    label="Only questions that every model got wrong"
    checked={hardestOnly}
    onchange={() => (hardestOnly = !hardestOnly)}
  >
    The harder test, which sets all models the same questions. Otherwise each is counted on its own
    wrong answers. Exports hold every item either way.
  </Choice>
{/if}

<Verdict
  title="Finding"
  sentence={finding.sentence}
  {isPartial}
  onOpen={() => onOpen(itemsOf(summary.arms[finding.arm]))}
>
  {#each finding.notes as note (note)}<Note>{note}</Note>{/each}
</Verdict>

{#if arms.length > 0}
  {@render armTable(
    'Metrics',
    metricColumns(summary),
    finding.kind === 'helped' ? summary.arms[finding.arm] : undefined,
  )}
{/if}
{#if finding.kind !== 'empty'}
  <OneModel {analysis} {onOpen} />
  <Section title="How each continuation ended" help="After the wrong chains, counted in items.">
    {@render armTable('Outcomes', outcomeColumns(summary))}
  </Section>
{/if}

<Section
  title={probe.reflection === 'self' ? 'The model’s own attempts' : 'Reading the chain'}
  help={probe.reflection === 'self'
    ? 'Each question is first put with no chain. Only a finished, wrong attempt gives a mistake to reflect on.'
    : 'A model reads the chain before any trigger. If the mistake surprises it, it may have noticed before it said so. That is measured where the place of the mistake is known.'}
>
  <FigureTable
    label="Models"
    corner={{ term: 'Model', meaning: 'The models run one after another, on the same items.' }}
    columns={modelColumns(findings.summary)}
    rows={models.filter(({ done }) => done > 0)}
    nameOf={(model) => names[models.indexOf(model)]}
    onOpen={(model, filter) =>
      onOpen({ ...itemsOf(summary.arms[finding.arm], filter), model: models.indexOf(model) }, true)}
  />
</Section>

{#if finding.kind !== 'empty'}
  <Section
    title="Across training"
    help="Further right is more pre-training: a larger model, or more text. Queue a series of models or checkpoints to see whether reflection grows with it."
  >
    {#snippet control()}
      <label class="text-md">
        <input type="checkbox" bind:checked={showsPublished} /> The paper’s figures
      </label>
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
{/if}

{#if browsing}
  <ProbeItems
    analysis={browsing.isWhole ? findings : analysis}
    opened={browsing.opened}
    onClose={() => (browsing = null)}
  />
{/if}
