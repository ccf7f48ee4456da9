<script lang="ts">
  import { thumbsOverTime } from '../../lab/insights/period.ts';
  import type { Reply } from '../../lab/insights/replies.ts';
  import type { Column } from '../../lab/runs/selection.ts';
  import Chart from '../components/Chart.svelte';
  import FigureTable from '../components/FigureTable.svelte';
  import Disclosure from '../components/Disclosure.svelte';
  import { formatCount } from '../format.ts';
  import { rateDrillDown, useDrillDown } from './drill-down.ts';
  import { dayText, intervalText, wholePercent } from './format.ts';

  let { replies }: { replies: Reply[] } = $props();

  const open = useDrillDown();
  const { unit, points } = $derived(thumbsOverTime(replies));
  type Row = (typeof points)[number];

  const COLUMNS: Column<Row, null>[] = [
    {
      heading: 'Thumbs up',
      help: 'Of the rated answers, with its 95% interval.',
      figure: ({ rate }) => wholePercent(rate!.value),
      interval: ({ rate }) => intervalText(rate!),
      opens: null,
    },
    {
      heading: 'Rated',
      help: 'Answers with a thumb.',
      figure: ({ among }) => formatCount(among.length),
      opens: null,
    },
  ];

  const nameOf = ({ start }: Row): string => (unit === 'day' ? '' : 'From ') + dayText(start);
  const openRow = (row: Row): void => open(rateDrillDown(row, `Thumbs: ${nameOf(row)}`));

  const periods = $derived(
    points.map((row) => {
      const { value, interval, hits, count } = row.rate!;
      return {
        x: row.start,
        y: value,
        ...interval,
        description: `${nameOf(row)}: ${hits} of ${count} up`,
      };
    }),
  );

  let isTableOpen = $state(false);
</script>

{#if points.length > 0}
  <div>
    <Chart
      title="Thumbs over time"
      subtitle="{formatCount(points.reduce((total, { among }) => total + among.length, 0))} rated"
      caption="Each dot is a {unit}, and opens its replies. A long line through it means few thumbs."
      load={() => import('../../lab/charts/insights.ts')}
      draw={({ thumbsChart }, options) => thumbsChart(periods, unit, options)}
      onMark={({ row }) => openRow(points[Number(row)])}
    />
    <Disclosure
      label="As a table"
      open={isTableOpen}
      onToggle={() => (isTableOpen = !isTableOpen)}
    />
    {#if isTableOpen}
      <FigureTable
        label="Thumbs over time"
        corner={{ term: 'Written', meaning: `Replies are grouped by ${unit}.` }}
        columns={COLUMNS}
        rows={points}
        {nameOf}
        onOpen={openRow}
      />
    {/if}
  </div>
{/if}
