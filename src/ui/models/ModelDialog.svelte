<!-- @component The dialog in which the chat's model or critic is chosen. -->
<script lang="ts">
  import Check from '@lucide/svelte/icons/check';
  import { specKey, type ModelName } from '../../engine/spec.ts';
  import { isRecommendable, offersFor } from '../../store/models/offers.ts';
  import Modal from '../components/Modal.svelte';
  import { hrefOf, layout } from '../shell/navigation.svelte.ts';
  import { Chooser, takeModelFiles } from './chooser.svelte.ts';
  import { device, refreshClassroomModels, specFor } from './device.svelte.ts';
  import FitWarning from './FitWarning.svelte';
  import FolderField from './FolderField.svelte';
  import HubField from './HubField.svelte';
  import OfferDetails from './OfferDetails.svelte';
  import OfferList from './OfferList.svelte';
  import Processor from './Processor.svelte';
  import { partnerOf, type ModelSlot } from './slots.svelte.ts';

  let { target }: { target: ModelSlot } = $props();

  const chooser = new Chooser(close);
  void refreshClassroomModels();

  const forCritic = $derived(target.role === 'critic');
  const current = $derived(target.state.spec);
  const partner = $derived(partnerOf(target));
  const offers = $derived(device.profile ? offersFor(device.situation, partner) : []);

  function close(): void {
    layout.dialog = forCritic ? 'settings' : null;
  }

  function chooseNamed(name: ModelName): void {
    chooser.choose(target, specFor(name));
  }
</script>

{#snippet title(name: string, isCurrent: boolean, isRecommended = false)}
  <span class="hstack">
    <strong class="truncated">{name}</strong>
    {#if isRecommended}<span class="badge">Recommended</span>{/if}
    {#if isCurrent}<Check class="push-end" size={16} />{/if}
  </span>
{/snippet}

{#if chooser.pending}
  <FitWarning {chooser} pending={chooser.pending} />
{:else}
  <Modal title={forCritic ? 'Choose a critic' : 'Choose a model'} onClose={close}>
    <Processor />
    <FolderField takesDrops initial={takeModelFiles()} onAdded={chooseNamed} />

    <div class="vstack text-md break-words">
      {#if forCritic}
        <button class="surface" aria-current={!current} onclick={() => chooser.load(target, null)}>
          {@render title('The same model', !current)}
          It reviews its own drafts, and needs no more memory.
        </button>
      {/if}
      <OfferList {offers} pinned={current ? [current] : []}>
        {#snippet row(offer, isFirst)}
          {const isCurrent = $derived(current !== null && specKey(offer.spec) === specKey(current))}
          <button
            class="surface"
            aria-current={isCurrent}
            onclick={() => chooser.choose(target, offer.spec)}
          >
            {@render title(offer.name, isCurrent, isFirst && !forCritic && isRecommendable(offer))}
            <OfferDetails {offer} />
          </button>
        {/snippet}
      </OfferList>
    </div>

    <HubField label="Or any model on the Hugging Face hub" action="Load" onName={chooseNamed} />
    <a
      class="text-md"
      href={hrefOf('models', forCritic ? 'critic' : undefined)}
      onclick={() => (layout.dialog = null)}
    >
      Every build, and what is stored here
    </a>
  </Modal>
{/if}

<style>
  button {
    padding: 0.7rem 0.9rem;
    text-align: start;
    cursor: pointer;

    &:hover {
      border-color: var(--line-strong);
    }

    &[aria-current='true'] {
      border-color: var(--accent);
    }
  }

  strong {
    font-size: 0.9375rem;
  }

  a {
    justify-self: start;
  }
</style>
