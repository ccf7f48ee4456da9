<script lang="ts">
  import { signedPoints } from '../../lab/runs/labels.ts';
  import { balancesByStrategy, costsByStage } from '../../lab/insights/costs.ts';
  import type { Reply } from '../../lab/insights/replies.ts';
  import Plot from '../experiments/calibration/Plot.svelte';
  import FigureTable from '../components/FigureTable.svelte';
  import Section from '../components/Section.svelte';
  import { kindName } from '../../reflection/stages.ts';
  import { BALANCE_COLUMNS, STAGE_COLUMNS } from './cost-columns.ts';
  import { balanceOpening, opener, openingOf } from './opening.ts';
  import Point from './Point.svelte';
  import { replyCount, strategyName, wholePercent } from './wording.ts';

  let { replies }: { replies: Reply[] } = $props();

  const open = opener();
  const balances = $derived(balancesByStrategy(replies));
  type Row = (typeof balances)[number];

  const plotted = $derived(
    balances.flatMap((row) => {
      const { gain, extraTime } = row;
      if (!gain || !extraTime?.interval) return [];
      return { row, gain, time: extraTime.value, times: extraTime.interval };
    }),
  );
  // The margin on the right is for the last name.
  const mostTime = $derived(Math.ceil(Math.max(...plotted.map(({ time }) => time)) * 1.3 + 0.01));
  const gains = $derived(plotted.flatMap(({ gain }) => [gain.interval.low, gain.interval.high]));

  function openRow(row: Row, opens: (typeof BALANCE_COLUMNS)[number]['opens']): void {
    const name = strategyName(row.strategy);
    const title = { helped: `${name}: made better`, harmed: `${name}: made worse`, replies: name };
    open(opens === 'changed' ? balanceOpening(name, row) : openingOf(title[opens], row[opens]));
  }
</script>

<Section
  title="Gain against cost"
  help="You asked each strategy different things, so only a blind test or an experiment compares them fairly."
>
  {#if plotted.length > 1}
    <Plot
      title="Gain against extra time"
      reading="Higher and further left is better. The lines are 95% intervals, and the dashed one is no gain."
      across={{ title: 'Extra time', domain: [0, mostTime], text: wholePercent }}
      up={{
        title: 'Better less worse, for each 100 replies',
        domain: [Math.min(0, ...gains), Math.max(0, ...gains)],
        text: (share) => signedPoints(share).replace(/\.0$/, ''),
      }}
    >
      {#snippet children(x, y)}
        <path class="reference" d="M{x(0)} {y(0)}H{x(mostTime)}" />
        {#each plotted as { row, gain, time, times } (row.strategy)}
          <Point
            x={x(time)}
            y={y(gain.value)}
            across={[x(times.low), x(Math.min(times.high, mostTime))]}
            up={[y(gain.interval.low), y(gain.interval.high)]}
            name={strategyName(row.strategy)}
            description={replyCount(row.replies.length)}
            onOpen={() => openRow(row, 'changed')}
          />
        {/each}
      {/snippet}
    </Plot>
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
      open(openingOf(`Replies with this stage: ${kindName(row.stage)}`, row.replies))}
  />
</Section>
