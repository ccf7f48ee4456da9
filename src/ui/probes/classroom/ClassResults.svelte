<!--
@component A class's pooled figures, each student's own, and the labels on which they disagree.
-->
<script lang="ts">
  import {
    studentsWhoLabelled,
    versionsOf,
    type Merged,
    type Student,
  } from '../../../lab/probes/classroom/merge.ts';
  import {
    armLabels,
    CLASS_EXPORTS,
    describeClass,
    describePooling,
    disputesOf,
    labelName,
  } from '../../../lab/probes/classroom/report.ts';
  import { PROTOCOLS } from '../../../lab/probes/protocols.ts';
  import { findingOf } from '../../../lab/probes/report.ts';
  import type { Selection } from '../../../lab/probes/selection.ts';
  import { METRICS, type Metric, type ProbeArm } from '../../../lab/probes/summary.ts';
  import { triggerLabels } from '../../../lab/probes/triggers.ts';
  import { clipped, percent, range } from '../../../lab/runs/labels.ts';
  import { resultKey, titleOf } from '../../../lab/runs/run.ts';
  import type { Column } from '../../../lab/runs/selection.ts';
  import Chart from '../../components/Chart.svelte';
  import ExportMenu from '../../components/ExportMenu.svelte';
  import Fields from '../../components/Fields.svelte';
  import FigureTable from '../../components/FigureTable.svelte';
  import Note from '../../components/Note.svelte';
  import Pager from '../../components/Pager.svelte';
  import Section from '../../components/Section.svelte';
  import Select from '../../components/Select.svelte';
  import Verdict from '../../runs/Verdict.svelte';
  import { describeVerdict } from '../chain/describe.ts';
  import { METRIC_OPTIONS, metricColumns } from '../results/columns.ts';
  import OneModel from '../results/OneModel.svelte';
  import ProbeItems from '../results/ProbeItems.svelte';
  import Passage from './Passage.svelte';

  let { merged }: { merged: Merged } = $props();

  const DISPUTES_PER_PAGE = 4;

  let metric = $state<Metric>('accuracy');
  let firstDispute = $state(0);
  let marked = $state<string | null>(null);
  let browsing = $state.raw<{ opened: Selection; student?: Student } | null>(null);

  const { probe, results, summary, students, copies } = $derived(merged);
  const finding = $derived(findingOf(probe, summary));
  const analysis = $derived({ probe, results, summary, finding });
  const labels = $derived(armLabels(merged));
  const disputes = $derived(disputesOf(merged));
  const studentColumns = $derived(
    summary.arms
      .map((arm, at): Column<Student, ProbeArm> => ({
        heading: labels[at],
        help: `${METRICS[metric].label} on the student’s own items and by their own labels, with its 95% interval.`,
        figure: ({ arms }) => (arms[at].n > 0 ? percent(arms[at][metric]) : null),
        interval: ({ arms }) => `${range(arms[at].intervals[metric], percent)}, of ${arms[at].n}`,
        opens: arm,
      }))
      .filter(({ opens }) => opens.n > 0),
  );

  function open({ modelIndex, trigger }: ProbeArm, filter?: string, student?: Student): void {
    const opened = { model: modelIndex, trigger: probe.triggers.indexOf(trigger), filter };
    browsing = { opened, student };
  }
</script>

{#snippet votes(explicit: string[], notExplicit: string[])}
  {#each Object.entries( { Explicit: explicit, 'Not explicit': notExplicit } ) as [label, names] (label)}
    {#if names.length > 0}
      <Note>
        <strong>{label} ({names.length}):</strong>
        {#each names as name, at (name)}{at > 0 ? ', ' : ''}<bdi>{name}</bdi>{/each}
      </Note>
    {/if}
  {/each}
{/snippet}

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

  <Section
    title="Each student"
    help="These measure the model, not the student. On a few items, luck alone sets them far apart."
  >
    {#snippet control()}
      <Select
        hideLabel
        label="Metric of each student"
        options={METRIC_OPTIONS}
        value={metric}
        onChange={(id) => (metric = id)}
      />
    {/snippet}
    <FigureTable
      label="Students"
      corner={{
        term: 'Student',
        meaning: 'The name that was handed in, or else that of the file.',
      }}
      columns={studentColumns}
      rows={students}
      nameOf={({ name }) => name}
      onOpen={(student, arm) => open(arm, metric, student)}
    />
  </Section>

  <Section
    title="Where labels disagree"
    help="Whether a text reflects explicitly is a judgement, and people differ. The pooled label changes only where more than half of the students who got that text overruled it. One who left a label alone counts as agreeing with it."
  >
    {#snippet control()}
      {#if disputes.length > DISPUTES_PER_PAGE}
        <Pager
          unit="page"
          start={firstDispute}
          size={DISPUTES_PER_PAGE}
          count={disputes.length}
          onMove={(to) => (firstDispute = to)}
        />
      {/if}
    {/snippet}
    {#if disputes.length === 0}
      <Note>No label is in dispute. Students can overrule one in any item of their results.</Note>
    {:else}
      <Fields minWidth="22rem">
        {#each disputes.slice(firstDispute, firstDispute + DISPUTES_PER_PAGE) as dispute (dispute)}
          {const { item, model, trigger, text, machine, counted } = $derived(dispute)}
          <Passage
            title="{labels[model * probe.triggers.length + trigger]} · item {item.id}"
            {text}
          >
            <Note><i dir="auto">{clipped(item.input)}</i></Note>
            {@render votes(dispute.explicit, dispute.notExplicit)}
            <Note>
              The {probe.critic ? 'critic' : 'classifier'} said {labelName(machine)}.
              {counted === null
                ? 'Another copy of this item counts in its place.'
                : `It counts as ${labelName(counted)}.`}
            </Note>
          </Passage>
        {/each}
      </Fields>
    {/if}
  </Section>

  <OneModel {analysis} onOpen={(opened) => (browsing = { opened })} />
{/if}

{#if browsing}
  <ProbeItems
    analysis={{ ...analysis, results: browsing.student?.results ?? results }}
    opened={browsing.opened}
    onClose={() => (browsing = null)}
  >
    <!-- Hand-ins hold no traces, so an item shows each text that any student's model wrote. -->
    {#snippet itemView({ item, result }, chain)}
      {const key = $derived(resultKey(result))}
      {const pooled = $derived(results.find((each) => resultKey(each) === key)!)}
      <Passage title="The model was asked" text={PROTOCOLS[probe.protocol].ask(item)}>
        <Note>Right answer: <bdi>{clipped(item.target.join(' · '))}</bdi></Note>
      </Passage>
      {#if probe.reflection === 'self'}
        <Note>The model’s own attempt is in the student’s trace, which is not handed in.</Note>
      {:else if chain === 'wrong'}
        <Passage title="Wrong chain" text={item.wrong!.text} mistake={item.wrong!.mistake} />
      {:else if item.clean}
        <Passage title="Right chain" text={item.clean} />
      {/if}
      <Fields minWidth="16rem">
        {#each triggerLabels(probe.triggers) as title, trigger (trigger)}
          {#each versionsOf(copies.get(key)!, chain, trigger) as version (version.continuation.text)}
            {const { text } = $derived(version.continuation)}
            {const counts = $derived(text === pooled[chain]?.continuations?.[trigger].text)}
            <Passage title={counts ? title : `${title} · a copy that does not count`} {text}>
              <Note><strong>{clipped(describeVerdict(version.continuation))}</strong></Note>
              {@render votes(
                studentsWhoLabelled(version, true),
                studentsWhoLabelled(version, false),
              )}
            </Passage>
          {/each}
        {/each}
      </Fields>
    {/snippet}
  </ProbeItems>
{/if}
