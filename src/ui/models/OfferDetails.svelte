<script lang="ts">
  import { device } from './device.svelte.ts';
  import type { Offer } from '../../store/models/offers.ts';
  import { describeEvidence, describeOrigin, describeRoute, factsOf } from './describe.ts';

  let { offer, tellsRoute = true }: { offer: Offer; tellsRoute?: boolean } = $props();

  const facts = $derived([
    ...factsOf(offer, device.situation.profile),
    ...(tellsRoute ? [describeRoute(offer.spec, offer.copy?.precision)] : []),
  ]);
</script>

<span class="summary">{offer.model?.summary ?? describeOrigin(offer.spec, offer.copy)}</span>
<span class="facts">{facts.join(' · ')}</span>
{#if offer.variant}<span class="facts">{describeEvidence(offer.variant)}</span>{/if}
{#if offer.obstacle}
  <span class="facts obstacle">
    <b>{offer.obstacle.firm ? 'Cannot run here.' : 'Not advised.'}</b>
    {offer.obstacle.reason}
  </span>
{/if}

<style>
  span {
    display: block;
  }

  .summary {
    font-size: 0.875rem;
  }

  .facts {
    margin-top: 0.15rem;
    color: var(--ink-soft);
    font-size: 0.8125rem;
  }

  .obstacle {
    color: var(--doubt);
  }

  b {
    font-weight: 600;
  }
</style>
