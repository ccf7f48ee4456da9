<script lang="ts">
  import { sum } from 'simple-statistics';
  import {
    extraTimeOf,
    measure,
    RATES,
    timed,
    type Measured,
    type RateId,
  } from '../../lab/insights/rates.ts';
  import type { Reply } from '../../lab/insights/replies.ts';
  import { plural } from '../../reflection/text/words.ts';
  import Fields from '../components/Fields.svelte';
  import Section from '../components/Section.svelte';
  import { formatCount } from '../format.ts';
  import { drillDownOf, rateDrillDown, useDrillDown } from './drill-down.ts';
  import { replyCount, wholePercent } from './format.ts';
  import ThumbsChart from './ThumbsChart.svelte';
  import Tile from './Tile.svelte';

  let { replies }: { replies: Reply[] } = $props();

  const open = useDrillDown();
  const extraTime = $derived(extraTimeOf(replies));

  const count = (some: Reply[], test: (reply: Reply) => boolean): string =>
    formatCount(some.filter(test).length);
  const claims = (each: number[]): string => plural(sum(each), 'claim');

  /** What each figure adds to its sample size. */
  const DETAILS: Partial<Record<RateId, (measured: Measured) => string>> = {
    gate: ({ hits }) => `${count(hits, ({ gate }) => gate!.cause === 'check')} on a failed check`,
    effectiveness: ({ among }) =>
      `${count(among, ({ changeBy }) => changeBy === 'person')} judged by you`,
    unsupportedBefore: ({ hits }) => claims(hits.map(({ versions }) => versions[0].unsupported)),
    unsupportedAfter: ({ hits }) => claims(hits.map(({ standing }) => standing!.unsupported)),
  };

  function sampleOf(measured: Measured): string {
    const { id, hits, among } = measured;
    const { amongLabel } = RATES[id];
    if (among.length === 0) return `No reply ${amongLabel} yet`;
    const sample = `${formatCount(hits.length)} of ${formatCount(among.length)} ${amongLabel}`;
    return DETAILS[id] ? `${sample} · ${DETAILS[id](measured)}` : sample;
  }
</script>

{#snippet tile(id: RateId)}
  {const measured = $derived(measure(id, replies))}
  <Tile
    label={RATES[id].label}
    meaning={RATES[id].meaning}
    estimate={measured.rate}
    sample={sampleOf(measured)}
    onOpen={() => open(rateDrillDown(measured))}
  />
{/snippet}

<Section
  title="What reflection does"
  help="Beside each figure is its 95% interval. A figure opens its replies, and its name explains it."
>
  <Fields minWidth="max(9.5rem, 22%)">
    {@render tile('gate')}
    {@render tile('kept')}
    {@render tile('effectiveness')}
    {@render tile('overCorrection')}
    {@render tile('unsupportedBefore')}
    {@render tile('unsupportedAfter')}
    {@render tile('thumbs')}
    <Tile
      label="Extra time"
      meaning="All the time beyond the drafts, as a share of the drafts’ own."
      estimate={extraTime}
      format={wholePercent}
      sample={extraTime ? replyCount(extraTime.count) : 'No timed draft yet'}
      onOpen={() => open(drillDownOf('Extra time', timed(replies)))}
    />
  </Fields>
  <ThumbsChart {replies} />
</Section>
