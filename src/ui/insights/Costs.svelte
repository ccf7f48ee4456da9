<script lang="ts">
  import {
    balancesByStrategy,
    costsByStage,
    type Balance,
    type StageFigures,
  } from '../../lab/insights/rates.ts';
  import type { Reply } from '../../lab/insights/replies.ts';
  import { signedPoints } from '../../lab/runs/labels.ts';
  import type { Column } from '../../lab/runs/selection.ts';
  import { kindName } from '../../reflection/stages.ts';
  import Chart from '../components/Chart.svelte';
  import FigureTable from '../components/FigureTable.svelte';
  import Section from '../components/Section.svelte';
  import { formatAmount, formatCount, formatDuration } from '../format.ts';
  import { balanceDrillDown, drillDownOf, useDrillDown } from './drill-down.ts';
  import { intervalText, replyCount, strategyName, wholePercent } from './format.ts';

  let { replies }: { replies: Reply[] } = $props();

  const REPLIES_COLUMN: Column<Pick<Balance, 'replies'>, 'replies'> = {
    heading: 'Replies',
    help: 'The finished replies that the figures of this row rest on.',
    figure: (row) => formatCount(row.replies.length),
    opens: 'replies',
  };

  const BALANCE_COLUMNS: Column<Balance, 'replies' | 'helped' | 'harmed' | 'changed'>[] = [
    REPLIES_COLUMN,
    {
      heading: 'Gain',
      help: 'Better less worse, for each 100 replies, with its 95% interval. A change that nobody judged counts as none.',
      figure: ({ gain }) => gain && signedPoints(gain.value),
      interval: ({ gain }) => intervalText(gain!, signedPoints),
      opens: 'changed',
    },
    {
      heading: 'Extra time',
      help: 'All the time beyond the drafts, as a share of the drafts’ own, with its 95% interval.',
      figure: ({ extraTime }) => extraTime && wholePercent(extraTime.value),
      interval: ({ extraTime }) => intervalText(extraTime!),
      opens: 'replies',
    },
    {
      heading: 'Better',
      help: 'The answer is a revision that you or a code check found better than the draft.',
      figure: ({ helped }) => formatCount(helped.length),
      opens: 'helped',
    },
    {
      heading: 'Worse',
      help: 'A revision that you or a code check found worse took the draft’s place.',
      figure: ({ harmed }) => formatCount(harmed.length),
      opens: 'harmed',
    },
    {
      heading: 'Wait per gain',
      help: 'The extra time for each reply gained.',
      figure: ({ msPerGain }) => (msPerGain === null ? null : formatDuration(msPerGain)),
      opens: 'changed',
    },
  ];

  const STAGE_COLUMNS: Column<StageFigures, 'replies'>[] = [
    REPLIES_COLUMN,
    {
      heading: 'Tokens written',
      help: 'The mean for a reply that has this stage, all its rounds together.',
      figure: ({ meanWritten }) => formatAmount(meanWritten),
      opens: 'replies',
    },
    {
      heading: 'Tokens read',
      help: 'The mean of the prompt tokens that were computed. Those from the cache are left out.',
      figure: ({ meanRead }) => formatAmount(meanRead),
      opens: 'replies',
    },
    {
      heading: 'Median time',
      help: 'Half of those replies spend no longer on this stage.',
      figure: ({ medianMs }) => formatDuration(medianMs),
      opens: 'replies',
    },
    {
      heading: '90th percentile',
      help: 'Nine in ten of those replies spend no longer on this stage.',
      figure: ({ slowMs }) => formatDuration(slowMs),
      opens: 'replies',
    },
    {
      heading: 'Share of time',
      help: 'Of the time that all stages of all replies took.',
      figure: ({ share }) => wholePercent(share),
      opens: 'replies',
    },
  ];

  const open = useDrillDown();
  const balances = $derived(balancesByStrategy(replies));
  type Row = (typeof balances)[number];

  const plotted = $derived(
    balances.flatMap((row) => {
      const { gain, extraTime } = row;
      if (!gain || !extraTime?.interval) return [];
      return {
        row,
        name: strategyName(row.strategy),
        description: replyCount(row.replies.length),
        x: extraTime.value,
        times: extraTime.interval,
        y: gain.value,
        ...gain.interval,
      };
    }),
  );

  function openRow(row: Row, opens: (typeof BALANCE_COLUMNS)[number]['opens']): void {
    const name = strategyName(row.strategy);
    const title = { helped: `${name}: made better`, harmed: `${name}: made worse`, replies: name };
    open(opens === 'changed' ? balanceDrillDown(name, row) : drillDownOf(title[opens], row[opens]));
  }
</script>

<Section
  title="Gain against cost"
  help="You asked each strategy different things, so only a blind test or an experiment compares them fairly."
>
  {#if plotted.length > 1}
    <Chart
      title="Gain against extra time"
      caption="Higher and further left is better. The lines are 95% intervals, and the dashed one is no gain."
      load={() => import('../../lab/charts/insights.ts')}
      draw={({ strategyChart }, options) => strategyChart(plotted, options)}
      onMark={({ row }) => openRow(plotted[Number(row)].row, 'changed')}
    />
  {/if}
  <FigureTable
    label="Gain against cost"
    corner={{
      term: 'Strategy',
      meaning: 'How the reply was made. The plain arm of a blind test is Off.',
    }}
    columns={BALANCE_COLUMNS}
    rows={balances}
    nameOf={({ strategy }) => strategyName(strategy)}
    onOpen={openRow}
  />
</Section>

<Section title="Tokens and time by stage">
  <FigureTable
    label="Tokens and time by stage"
    corner={{
      term: 'Stage',
      meaning: 'Stages that take no measurable time, such as the code checks, are left out.',
    }}
    columns={STAGE_COLUMNS}
    rows={costsByStage(replies)}
    nameOf={({ stage }) => kindName(stage)}
    onOpen={(row) =>
      open(drillDownOf(`Replies with this stage: ${kindName(row.stage)}`, row.replies))}
  />
</Section>
