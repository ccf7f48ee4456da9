<script lang="ts">
  import type { Merged, Student } from '../../../lab/probes/classroom/merge.ts';
  import {
    armLabels,
    CLASS_EXPORTS,
    describeClass,
    describePooling,
  } from '../../../lab/probes/classroom/report.ts';
  import { findingOf } from '../../../lab/probes/report.ts';
  import type { Selection } from '../../../lab/probes/selection.ts';
  import type { ProbeArm } from '../../../lab/probes/summary.ts';
  import { resultKey, titleOf } from '../../../lab/runs/run.ts';
  import Chart from '../../components/Chart.svelte';
  import ExportMenu from '../../components/ExportMenu.svelte';
  import FigureTable from '../../components/FigureTable.svelte';
  import Note from '../../components/Note.svelte';
  import Select from '../../components/Select.svelte';
  import Section from '../../components/Section.svelte';
  import Verdict from '../../runs/Verdict.svelte';
  import ProbeItems from '../results/ProbeItems.svelte';
  import { metricColumns } from '../results/columns.ts';
  import OneModel from '../results/OneModel.svelte';
  import Disputes from './Disputes.svelte';
  import ItemCopies from './ItemCopies.svelte';
  import StudentTable from './StudentTable.svelte';

  let { merged }: { merged: Merged } = $props();

  let marked = $state<string | null>(null);
  let browsing = $state.raw<{ opened: Selection; student?: Student } | null>(null);

  const { probe, results, summary, students, copies } = $derived(merged);
  const finding = $derived(findingOf(probe, summary));
  const tally = $derived({ probe, results, summary, finding });
  const labels = $derived(armLabels(merged));

  function open({ modelIndex, trigger }: ProbeArm, filter?: string, student?: Student): void {
    const opened = { model: modelIndex, trigger: probe.triggers.indexOf(trigger), filter };
    browsing = { opened, student };
  }
</script>

<Section title="The class" help={describeClass(merged)}>
  {#snippet control()}
    <Select
      hideLabel
      label="Student to mark out"
      options={[[null, 'Mark out a student'], ...students.map(({ name }) => [name, name] as const)]}
      value={marked}
      onChange={(name) => (marked = name)}
    />
    <ExportMenu
      title="class {titleOf(probe)}"
      formats={CLASS_EXPORTS}
      filesOf={({ files }) => files(merged)}
    />
  {/snippet}
  <Chart
    load={() => import('../../../lab/charts/metrics.ts')}
    draw={({ classChart }, options) => classChart(merged, { ...options, marked })}
    onMark={({ arm, metric }) => open(summary.arms[Number(arm)], metric)}
  />
  {#each describePooling(merged) as note (note)}<Note>{note}</Note>{/each}
</Section>

<Verdict
  title="Finding"
  sentence={finding.sentence}
  isPartial={false}
  onOpen={() => open(summary.arms[finding.arm])}
>
  {#each finding.notes as note (note)}<Note>{note}</Note>{/each}
</Verdict>

{#if finding.kind !== 'empty'}
  <FigureTable
    label="Pooled metrics"
    corner={{ term: 'Trigger', meaning: 'Each row counts an item once, whoever ran it.' }}
    columns={metricColumns(summary)}
    rows={summary.arms.filter(({ n }) => n > 0)}
    nameOf={(arm) => labels[summary.arms.indexOf(arm)]}
    onOpen={open}
  />
  <StudentTable {merged} {labels} onOpen={open} />
  <Disputes {merged} {labels} />
  <OneModel {tally} onOpen={(opened) => (browsing = { opened })} />
{/if}

{#if browsing}
  <ProbeItems
    tally={{ ...tally, results: browsing.student?.results ?? results }}
    opened={browsing.opened}
    onClose={() => (browsing = null)}
  >
    {#snippet itemView({ item, result }, chain)}
      {const key = $derived(resultKey(result))}
      <ItemCopies
        {probe}
        {item}
        {chain}
        pooled={results.find((each) => resultKey(each) === key)!}
        copies={copies.get(key)!}
      />
    {/snippet}
  </ProbeItems>
{/if}
