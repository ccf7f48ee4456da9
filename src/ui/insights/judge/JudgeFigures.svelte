<!-- @component What one judge decided, and how far that can be trusted. -->
<script lang="ts">
  import { agreementWith, describeTrust, firstPlaceShare } from '../../../lab/judging/agreement.ts';
  import { preferenceBy, selfAgreement, type Thumb } from '../../../lab/judging/agreement.ts';
  import { verdictOf, type Judgement, type Side } from '../../../lab/judging/judgement.ts';
  import { formatCount } from '../../format.ts';
  import AgreementCard from './AgreementCard.svelte';

  interface Props {
    name: string;
    judgements: Judgement[];
    thumbs: Thumb[];
    onOpen: (title: string, traceIds: string[]) => void;
  }

  let { name, judgements, thumbs, onOpen }: Props = $props();

  const itself = $derived(selfAgreement(judgements));
  const withThumbs = $derived(agreementWith(judgements, preferenceBy(thumbs)));

  const GROUPS: [label: string, verdict: Side | null, obstacle: Judgement['obstacle']][] = [
    ['Revision is better', 'revision', null],
    ['Draft is better', 'draft', null],
    ['Pick changed with the order', null, null],
    ['Same text', null, 'same'],
    ['Too long for the judge', null, 'too-long'],
  ];
</script>

<div class="judge" role="group" aria-label="Judged by {name}">
  <h3 class="eyebrow">Judged by {name}</h3>
  <p>{describeTrust(itself, withThumbs, firstPlaceShare(judgements))}</p>
  <div class="cards">
    <AgreementCard
      label="Agrees with itself"
      agreement={itself}
      empty="No pair has been compared yet."
      {onOpen}
    />
    <AgreementCard
      label="Agrees with your thumbs"
      agreement={withThumbs}
      empty="No reply has both a verdict and a thumb that sets its draft and revision apart."
      {onOpen}
    />
  </div>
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
  .judge,
  .cards {
    display: grid;
    gap: 0.6rem;
  }

  .cards {
    grid-template-columns: repeat(auto-fit, minmax(min(17rem, 100%), 1fr));
  }

  p {
    max-width: 46rem;
    margin: -0.4rem 0 0;
    font: 1.0625rem/1.45 var(--serif);
  }
</style>
