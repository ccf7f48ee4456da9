<script lang="ts">
  import { DAY_MS, thumbsOverTime } from '../../lab/insights/calendar.ts';
  import type { Reply } from '../../lab/insights/replies.ts';
  import Plot from '../experiments/calibration/Plot.svelte';
  import { pathThrough, shares, type AxisPlan } from '../experiments/calibration/plotting.ts';
  import type { Column } from '../../lab/runs/selection.ts';
  import FigureTable from '../components/FigureTable.svelte';
  import { formatCount } from '../format.ts';
  import Fold from '../components/trace/Fold.svelte';
  import { opener, rateOpening } from './opening.ts';
  import Point from './Point.svelte';
  import { dayText, intervalText, wholePercent } from './wording.ts';

  let { replies }: { replies: Reply[] } = $props();

  const open = opener();
  const { unit, points } = $derived(thumbsOverTime(replies));
  type Row = (typeof points)[number];

  const TICKS = new Intl.DateTimeFormat('en-GB', { day: 'numeric', month: 'short' });
  const LONG_TICKS = new Intl.DateTimeFormat('en-GB', { month: 'short', year: 'numeric' });
  /** The fewest days across, at which each tick is still a whole day. */
  const LEAST_SPAN = 5;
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

  const daysOf = ({ start }: Row): number => Math.round((start - points[0].start) / DAY_MS);
  const nameOf = ({ start }: Row): string => (unit === 'day' ? '' : 'From ') + dayText(start);
  const openRow = (row: Row): void => open(rateOpening(row, `Thumbs: ${nameOf(row)}`));

  const across = $derived.by((): AxisPlan => {
    const last = daysOf(points.at(-1)!);
    const ticks = unit === 'day' || unit === 'week' ? TICKS : LONG_TICKS;
    return {
      title: `When the reply was written, by ${unit}`,
      domain: [Math.min(0, last - LEAST_SPAN), last],
      // Noon, so that a change of the clocks cannot move a tick to the day before.
      text: (days) => ticks.format(points[0].start + (days + 0.5) * DAY_MS),
    };
  });

  let isTableOpen = $state(false);
</script>

{#if points.length > 0}
  <div>
    <Plot
      title="Thumbs over time"
      figures="{formatCount(points.reduce((total, { among }) => total + among.length, 0))} rated"
      reading="Each dot is a {unit}, and opens its replies. A long line through it means few thumbs."
      {across}
      up={shares('Thumbs up, with the 95% interval')}
    >
      {#snippet children(x, y)}
        <path
          class="curve"
          d={pathThrough(points.map((row) => [x(daysOf(row)), y(row.rate!.value)]))}
        />
        {#each points as row (row.start)}
          {const { value, interval, hits, count } = $derived(row.rate!)}
          <Point
            x={x(daysOf(row))}
            y={y(value)}
            up={[y(interval.low), y(interval.high)]}
            description="{nameOf(row)}: {hits} of {count} up"
            onOpen={() => openRow(row)}
          />
        {/each}
      {/snippet}
    </Plot>
    <Fold label="As a table" open={isTableOpen} onToggle={() => (isTableOpen = !isTableOpen)} />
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
