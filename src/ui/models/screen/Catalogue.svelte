<!-- @component The listed models, each in the build that suits this device best. -->
<script lang="ts">
  import { specKey, type ModelSpec } from '../../../engine/spec.ts';
  import Note from '../../components/Note.svelte';
  import Section from '../../components/Section.svelte';
  import Segmented from '../../components/Segmented.svelte';
  import { rolesOf, type Chooser } from '../chooser.svelte.ts';
  import { device, specFor } from '../device.svelte.ts';
  import {
    catalogueOffers,
    isProminent,
    isRecommendable,
    offerOf,
    offersFor,
    type Offer,
  } from '../../../store/models/offers.ts';
  import { isInClassroom } from '../../../store/models/fit.ts';
  import HubField from '../HubField.svelte';
  import { critic, generator, partnerOf, type ModelSlot } from '../slots.svelte.ts';
  import Card from './Card.svelte';
  import { SvelteMap } from 'svelte/reactivity';
  import { describeRoute } from '../describe.ts';
  import OfferDetails from '../OfferDetails.svelte';

  let { chooser, first }: { chooser: Chooser; first: ModelSlot } = $props();

  const ROLES = [
    { id: 'generator', label: 'As the model' },
    { id: 'critic', label: 'As the critic' },
  ] as const;

  let target = $derived(first);

  const { situation } = $derived(device);
  const partner = $derived(partnerOf(target));
  const offers = $derived.by(() => {
    const ofClassroom = offersFor(situation, partner).filter(
      ({ model, spec }) => !model && isInClassroom(spec, situation),
    );
    return [...catalogueOffers(situation, partner), ...ofClassroom];
  });
  const possible = $derived(offers.filter(({ obstacle }) => !obstacle?.isBlocking));
  const likely = $derived(
    possible.filter((offer, at) => at === 0 || isProminent(offer, situation)),
  );
  const unlikely = $derived(possible.filter((offer) => !likely.includes(offer)));
  const impossible = $derived(offers.filter(({ obstacle }) => obstacle?.isBlocking));

  /** The builds that the person selected in place of the best ones, by model. */
  const selectedBuilds = new SvelteMap<string, ModelSpec>();
  const keyOf = ({ model, spec }: Offer): string => model?.name ?? specKey(spec);
</script>

{#snippet card(best: Offer)}
  {const selected = $derived(selectedBuilds.get(keyOf(best)))}
  {const offer = $derived(selected ? offerOf(selected, situation, partner) : best)}
  {const builds = $derived(best.model?.variants.map(({ spec }) => spec) ?? [best.spec])}
  {const buildOf = (key: string): ModelSpec | undefined =>
    builds.find((spec) => specKey(spec) === key)}
  {const isRecommended = $derived(
    best === possible[0] && isRecommendable(best) && target === generator,
  )}
  <Card
    name={best.name}
    badges={[
      isRecommended && 'Recommended',
      isInClassroom(offer.spec, situation) && 'In this room',
      ...rolesOf((chosen) => buildOf(specKey(chosen)) !== undefined),
    ]}
  >
    {#snippet actions()}
      {#if !offer.obstacle?.isBlocking}
        <button
          class={['button small', { primary: isRecommended }]}
          aria-label="Use {best.name}"
          onclick={() => chooser.choose(target, offer.spec)}
        >
          Use
        </button>
      {/if}
    {/snippet}
    <OfferDetails {offer} showsRoute={builds.length === 1} />
    {#if builds.length > 1}
      <select
        class="input"
        aria-label="Build of {best.name}"
        bind:value={
          () => specKey(offer.spec), (key) => selectedBuilds.set(keyOf(best), buildOf(key)!)
        }
      >
        {#each builds as spec (specKey(spec))}
          <option value={specKey(spec)}>{describeRoute(spec)}</option>
        {/each}
      </select>
    {/if}
  </Card>
{/snippet}

{#snippet cards(list: Offer[])}
  <ul class="vstack">
    {#each list as offer (keyOf(offer))}{@render card(offer)}{/each}
  </ul>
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
  {#if situation.classroom && possible.length === 0}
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

  select {
    width: min(100%, 32rem);
    min-height: 1.875rem;
    margin-top: 0.5rem;
    padding: 0 0.4rem;
    font-size: 0.8125rem;
    text-overflow: ellipsis;
  }
</style>
