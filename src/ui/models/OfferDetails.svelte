<!-- @component The lines under a model's name: its summary, costs, test status and any obstacle. -->
<script lang="ts">
  import { device } from './device.svelte.ts';
  import type { Offer } from '../../store/models/offers.ts';
  import { describeEvidence, describeOrigin, describeRoute, factsOf } from './describe.ts';

  let { offer, showsRoute = true }: { offer: Offer; showsRoute?: boolean } = $props();

  const facts = $derived([
    ...factsOf(offer, device.situation.profile),
    ...(showsRoute ? [describeRoute(offer.spec, offer.copy?.precision)] : []),
  ]);
</script>

<span class="text-md">{offer.model?.summary ?? describeOrigin(offer.spec, offer.copy)}</span>
<span class="facts">{facts.join(' · ')}</span>
{#if offer.variant}<span class="facts">{describeEvidence(offer.variant)}</span>{/if}
{#if offer.obstacle}
  <span class="facts obstacle">
    <b>{offer.obstacle.isBlocking ? 'Cannot run here.' : 'Not advised.'}</b>
    {offer.obstacle.reason}
  </span>
{/if}

<style>
  span {
    display: block;
  }

  .facts {
    margin-top: 0.15rem;
    color: var(--ink-soft);
    font-size: 0.8125rem;
  }

  .obstacle {
    color: var(--doubt);
  }
</style>
