<script lang="ts">
  import { balancesByStrategy, costsByStage } from '../../lab/insights/rates.ts';
  import type { Reply } from '../../lab/insights/replies.ts';
  import { kindName } from '../../reflection/stages.ts';
  import Chart from '../components/Chart.svelte';
  import FigureTable from '../components/FigureTable.svelte';
  import Section from '../components/Section.svelte';
  import { BALANCE_COLUMNS, STAGE_COLUMNS } from './cost-columns.ts';
  import { balanceDrillDown, drillDownOf, useDrillDown } from './drill-down.ts';
  import { replyCount, strategyName } from './format.ts';

  let { replies }: { replies: Reply[] } = $props();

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
