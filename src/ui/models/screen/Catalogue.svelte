<script lang="ts">
  import { specKey } from '../../../engine/spec.ts';
  import Note from '../../components/Note.svelte';
  import Section from '../../components/Section.svelte';
  import Segmented from '../../components/Segmented.svelte';
  import type { Chooser } from '../chooser.svelte.ts';
  import { device, specFor } from '../device.svelte.ts';
  import {
    catalogueOffers,
    isProminent,
    isRecommendable,
    offersFor,
    type Offer,
  } from '../../../store/models/offers.ts';
  import { isInClassroom } from '../../../store/models/fit.ts';
  import HubField from '../HubField.svelte';
  import { critic, generator, partnerOf, type ModelSlot } from '../slots.svelte.ts';
  import Cards from './Cards.svelte';
  import CatalogueCard from './CatalogueCard.svelte';

  let { chooser, first }: { chooser: Chooser; first: ModelSlot } = $props();

  const ROLES = [
    { id: 'generator', label: 'As the model' },
    { id: 'critic', label: 'As the critic' },
  ] as const;

  let target = $derived(first);

  const { situation } = $derived(device);
  const partner = $derived(partnerOf(target));
  const offers = $derived.by(() => {
    const ofRoom = offersFor(situation, partner).filter(
      ({ model, spec }) => !model && isInClassroom(spec, situation),
    );
    return [...catalogueOffers(situation, partner), ...ofRoom];
  });
  const possible = $derived(offers.filter(({ obstacle }) => !obstacle?.firm));
  const likely = $derived(
    possible.filter((offer, at) => at === 0 || isProminent(offer, situation)),
  );
  const unlikely = $derived(possible.filter((offer) => !likely.includes(offer)));
  const impossible = $derived(offers.filter(({ obstacle }) => obstacle?.firm));
</script>

{#snippet cards(list: Offer[])}
  <Cards>
    {#each list as best (best.model?.name ?? specKey(best.spec))}
      <CatalogueCard
        {best}
        {partner}
        isRecommended={best === possible[0] && isRecommendable(best) && target === generator}
        onUse={(spec) => chooser.choose(target, spec)}
      />
    {/each}
  </Cards>
{/snippet}

{#snippet folded(list: Offer[], which: string)}
  {#if list.length > 0}
    <details>
      <summary>{list.length} more {which}</summary>
      {@render cards(list)}
    </details>
  {/if}
{/snippet}

<Section
  title="Catalogue"
  help="Each in the build that suits this device, counting model and critic together."
>
  {#snippet control()}
    <Segmented
      label="Use it"
      options={ROLES}
      value={target.role}
      onChange={(role) => (target = role === 'critic' ? critic : generator)}
    />
  {/snippet}
  {#if situation.room && possible.length === 0}
    <Note>
      This classroom’s server has no model that can run here. Ask whoever runs it for one.
    </Note>
  {/if}
  {@render cards(likely)}
  {@render folded(unlikely, 'that can run here')}
  {@render folded(impossible, 'that cannot run here, and why')}
  <HubField
    label="Any other model on the Hugging Face hub"
    action="Load"
    onName={(name) => chooser.choose(target, specFor(name))}
  />
</Section>

<style>
  summary {
    width: fit-content;
    color: var(--ink-soft);
    font-size: 0.875rem;
    font-weight: 500;
    cursor: pointer;
  }

  [open] summary {
    margin-bottom: 0.6rem;
  }
</style>
