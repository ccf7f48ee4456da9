<script lang="ts">
  import { specKey, type ModelName } from '../../engine/spec.ts';
  import { isRecommendable, offersFor } from '../../store/models/offers.ts';
  import Modal from '../components/Modal.svelte';
  import { hrefOf, layout } from '../shell/navigation.svelte.ts';
  import { Chooser } from './chooser.svelte.ts';
  import { device, refreshClassroomModels, specFor } from './device.svelte.ts';
  import FitWarning from './FitWarning.svelte';
  import FolderField from './FolderField.svelte';
  import { takeModelFiles } from './handed-files.ts';
  import HubField from './HubField.svelte';
  import ModelRow from './ModelRow.svelte';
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

{#if chooser.pending}
  <FitWarning {chooser} pending={chooser.pending} />
{:else}
  <Modal title={forCritic ? 'Choose a critic' : 'Choose a model'} onClose={close}>
    <Processor />
    <FolderField takesDrops initial={takeModelFiles()} onAdded={chooseNamed} />
    <div class="stack">
      {#if forCritic}
        <ModelRow
          name="The same model"
          current={!current}
          onPick={() => chooser.load(target, null)}
        >
          It reviews its own drafts, and needs no more memory.
        </ModelRow>
      {/if}
      <OfferList {offers} pinned={current ? [current] : []}>
        {#snippet row(offer, isFirst)}
          <ModelRow
            name={offer.name}
            badge={isFirst && !forCritic && isRecommendable(offer) ? 'Recommended' : undefined}
            current={current !== null && specKey(offer.spec) === specKey(current)}
            onPick={() => chooser.choose(target, offer.spec)}
          >
            <OfferDetails {offer} />
          </ModelRow>
        {/snippet}
      </OfferList>
    </div>
    <HubField label="Or any model on the Hugging Face hub" action="Load" onName={chooseNamed} />
    <a
      href={hrefOf('models', forCritic ? 'critic' : undefined)}
      onclick={() => (layout.dialog = null)}
    >
      Every build, and what is stored here
    </a>
  </Modal>
{/if}

<style>
  .stack {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    gap: 0.5rem;
  }

  a {
    justify-self: start;
    font-size: 0.875rem;
  }
</style>
