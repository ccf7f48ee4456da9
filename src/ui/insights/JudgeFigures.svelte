<!-- @component What one judge decided, and how far that can be trusted. -->
<script lang="ts">
  import { rateOf } from '../../lab/insights/estimates.ts';
  import {
    agreementWith,
    describeTrust,
    firstPositionRate,
    preferenceBy,
    selfAgreement,
    verdictOf,
    type Agreement,
    type Judgement,
    type RatedVersion,
    type Side,
  } from '../../lab/insights/judge.ts';
  import Fields from '../components/Fields.svelte';
  import { formatCount } from '../format.ts';
  import Tile from './Tile.svelte';
  import { wholePercent } from './format.ts';

  interface Props {
    name: string;
    judgements: Judgement[];
    thumbs: RatedVersion[];
    onOpen: (title: string, traceIds: string[]) => void;
  }

  let { name, judgements, thumbs, onOpen }: Props = $props();

  const itself = $derived(selfAgreement(judgements));
  const withThumbs = $derived(agreementWith(judgements, preferenceBy(thumbs)));

  const STANDINGS = { 'too-few': 'too few to tell from', below: 'below', at: 'at', above: 'above' };
  const GROUPS: [label: string, verdict: Side | null, obstacle: Judgement['obstacle']][] = [
    ['Revision is better', 'revision', null],
    ['Draft is better', 'draft', null],
    ['Pick changed with the order', null, null],
    ['Same text', null, 'same'],
    ['Too long for the judge', null, 'too-long'],
  ];
</script>

{#snippet tile(label: string, meaning: string, agreement: Agreement, empty: string)}
  {const { agreed, compared, chance, standing } = $derived(agreement)}
  {const counts = $derived(`${formatCount(agreed.length)} of ${formatCount(compared.length)}`)}
  <Tile
    {label}
    meaning="{meaning} The dotted line is chance."
    estimate={rateOf(agreed.length, compared.length)}
    {chance}
    sample={compared.length > 0
      ? `${counts} · ${STANDINGS[standing]} chance, which is ${wholePercent(chance)}`
      : empty}
    onOpen={() => onOpen(label, compared)}
  />
{/snippet}

<div class="judge" role="group" aria-label="Judged by {name}">
  <h3 class="eyebrow">Judged by {name}</h3>
  <p>{describeTrust(itself, withThumbs, firstPositionRate(judgements))}</p>
  <Fields least="17rem">
    {@render tile(
      'Agrees with itself',
      'Of the pairs that it read in both orders, those in which it picked the same answer twice.',
      itself,
      'No pair has been compared yet',
    )}
    {@render tile(
      'Agrees with your thumbs',
      'Of its verdicts on versions that your thumbs set apart, those for the one that you preferred.',
      withThumbs,
      'No verdict is on a reply that you rated yet',
    )}
  </Fields>
  <div class="button-row">
    {#each GROUPS as [label, verdict, obstacle] (label)}
      {const ids = $derived(
        judgements
          .filter((row) => verdictOf(row) === verdict && row.obstacle === obstacle)
          .map(({ traceId }) => traceId),
      )}
      {#if ids.length > 0 || !obstacle}
        <button
          class="button small"
          aria-haspopup="dialog"
          disabled={ids.length === 0}
          onclick={() => onOpen(label, ids)}
        >
          {label}: {formatCount(ids.length)} of {formatCount(judgements.length)}
        </button>
      {/if}
    {/each}
  </div>
</div>

<style>
  .judge {
    display: grid;
    gap: 0.6rem;
  }

  p {
    max-width: 46rem;
    margin: -0.4rem 0 0;
    font: 1.0625rem/1.45 var(--serif);
  }
</style>
