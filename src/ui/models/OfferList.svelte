<!-- @component Lists the models that can run here. All but the prominent ones are behind a button. -->
<script lang="ts">
  import type { Snippet } from 'svelte';
  import { specKey, type ModelSpec } from '../../engine/spec.ts';
  import { device } from './device.svelte.ts';
  import { isProminent, offerOf, type Offer } from '../../store/models/offers.ts';

  interface Props {
    offers: Offer[];
    /** These models are always shown, even if they cannot run here. */
    pinned: ModelSpec[];
    /** These models stay visible when the rest are hidden. */
    chosen?: ModelSpec[];
    row: Snippet<[offer: Offer, isFirst: boolean]>;
  }

  let { offers, pinned, chosen = [], row }: Props = $props();
  let showsAll = $state(false);

  const { situation } = $derived(device);
  const pinnedKeys = $derived(new Set(pinned.map(specKey)));
  const all = $derived.by(() => {
    const each = [
      ...offers.filter(({ obstacle }) => !obstacle?.isBlocking),
      ...pinned.map((spec) => offerOf(spec, situation)),
    ];
    const keys = each.map(({ spec }) => specKey(spec));
    return each.filter((_, at) => keys.indexOf(keys[at]) === at);
  });
  const likely = $derived(
    all.filter(
      (offer, at) =>
        at === 0 || pinnedKeys.has(specKey(offer.spec)) || isProminent(offer, situation),
    ),
  );
  const rest = $derived(all.filter((offer) => !likely.includes(offer)));
  const restShown = $derived(
    rest.filter(({ spec }) => showsAll || chosen.map(specKey).includes(specKey(spec))),
  );
</script>

{#each likely as offer, at (specKey(offer.spec))}{@render row(offer, at === 0)}{/each}
{#if rest.length > 0}
  <button
    type="button"
    class="button quiet small"
    aria-expanded={showsAll}
    onclick={() => (showsAll = !showsAll)}
  >
    {showsAll ? 'Hide' : 'Show'}
    {rest.length} more
  </button>
  {#each restShown as offer (specKey(offer.spec))}{@render row(offer, false)}{/each}
{/if}

<style>
  button {
    grid-column: 1 / -1;
    justify-self: start;
  }
</style>
