<script lang="ts">
  import type { Merged, Student } from '../../../lab/probes/classroom/merge.ts';
  import { METRICS, type Metric, type ProbeArm } from '../../../lab/probes/summary.ts';
  import { percent, range } from '../../../lab/runs/labels.ts';
  import type { Column } from '../../../lab/runs/selection.ts';
  import FigureTable from '../../components/FigureTable.svelte';
  import Select from '../../components/Select.svelte';
  import Section from '../../components/Section.svelte';
  import { METRIC_OPTIONS } from '../results/columns.ts';

  interface Props {
    merged: Merged;
    /** One for each arm. */
    labels: string[];
    onOpen: (arm: ProbeArm, filter: string, student: Student) => void;
  }

  let { merged, labels, onOpen }: Props = $props();

  let metric = $state<Metric>('accuracy');

  const columns = $derived(
    merged.summary.arms
      .map((arm, at): Column<Student, ProbeArm> => ({
        heading: labels[at],
        help: `${METRICS[metric].label} on the student’s own items and by their own labels, with its 95% interval.`,
        figure: ({ arms }) => (arms[at].n > 0 ? percent(arms[at][metric]) : null),
        interval: ({ arms }) => `${range(arms[at].intervals[metric], percent)}, of ${arms[at].n}`,
        opens: arm,
      }))
      .filter(({ opens }) => opens.n > 0),
  );
</script>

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
    corner={{ term: 'Student', meaning: 'The name that was handed in, or else that of the file.' }}
    {columns}
    rows={merged.students}
    nameOf={({ name }) => name}
    onOpen={(student, arm) => onOpen(arm, metric, student)}
  />
</Section>
