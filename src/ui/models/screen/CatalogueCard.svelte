<script lang="ts">
  import { specKey, type ModelSpec } from '../../../engine/spec.ts';
  import { device } from '../device.svelte.ts';
  import { offerOf, type Offer } from '../../../store/models/offers.ts';
  import { isInClassroom } from '../../../store/models/fit.ts';
  import { describeRoute } from '../describe.ts';
  import OfferDetails from '../OfferDetails.svelte';
  import Card from './Card.svelte';
  import { rolesOf } from '../chooser.svelte.ts';

  interface Props {
    /** In the variant that suits this device best. */
    best: Offer;
    partner: ModelSpec | null;
    isRecommended: boolean;
    onUse: (spec: ModelSpec) => void;
  }

  let { best, partner, isRecommended, onUse }: Props = $props();
  let picked = $state.raw<ModelSpec | null>(null);

  const { situation } = $derived(device);
  const offer = $derived(picked ? offerOf(picked, situation, partner) : best);
  const specs = $derived(best.model?.variants.map(({ spec }) => spec) ?? [best.spec]);
  const badges = $derived([
    isRecommended && 'Recommended',
    isInClassroom(offer.spec, situation) && 'In this room',
    ...rolesOf((chosen) => specs.some((spec) => specKey(spec) === specKey(chosen))),
  ]);
</script>

<Card name={best.name} {badges}>
  {#snippet actions()}
    {#if !offer.obstacle?.firm}
      <button
        class={['button small', { primary: isRecommended }]}
        aria-label="Use {best.name}"
        onclick={() => onUse(offer.spec)}
      >
        Use
      </button>
    {/if}
  {/snippet}
  <OfferDetails {offer} tellsRoute={specs.length === 1} />
  {#if specs.length > 1}
    <select
      class="input"
      aria-label="Build of {best.name}"
      bind:value={
        () => specKey(offer.spec), (key) => (picked = specs.find((spec) => specKey(spec) === key)!)
      }
    >
      {#each specs as spec (specKey(spec))}
        <option value={specKey(spec)}>{describeRoute(spec)}</option>
      {/each}
    </select>
  {/if}
</Card>

<style>
  select {
    width: min(100%, 32rem);
    min-height: 1.875rem;
    margin-top: 0.5rem;
    padding: 0 0.4rem;
    font-size: 0.8125rem;
    text-overflow: ellipsis;
  }
</style>
