<script lang="ts">
  import FileButton from '../components/FileButton.svelte';
  import { layout } from '../shell/navigation.svelte.ts';
  import { device } from './device.svelte.ts';
  import { isRecommendable, offersFor } from '../../store/models/offers.ts';
  import { processorOf } from '../../store/models/fit.ts';
  import { openModelFiles } from './handed-files.ts';
  import OfferDetails from './OfferDetails.svelte';
  import { generator, partnerOf } from './slots.svelte.ts';

  const { situation } = $derived(device);
  const [offer] = $derived(offersFor(situation, partnerOf(generator)));
  const heading = $derived.by(() => {
    if (!isRecommendable(offer)) return 'Nothing suits this device well. The nearest is';
    const among = situation.room ? ', of this classroom’s models' : '';
    return `Recommended for this device’s ${processorOf(offer.spec)}${among}`;
  });
</script>

<div class="recommendation">
  <div class="about">
    <p class="eyebrow">
      {heading}
    </p>
    <strong>{offer.name}</strong>
    <OfferDetails {offer} />
  </div>
  <div class="choices">
    {#if !offer.obstacle?.firm}
      <button class="button primary" onclick={() => generator.load(offer.spec)}>
        {offer.copy?.state === 'ready' ? 'Use' : 'Get'} this model
      </button>
    {/if}
    <button class="button quiet" onclick={() => (layout.dialog = 'models')}>Choose another</button>
    <FileButton
      label="Open a GGUF file"
      takes="files"
      quiet
      onPick={(picked) => openModelFiles(picked.map(({ file }) => file as File))}
    />
  </div>
</div>

<style>
  .recommendation {
    display: flex;
    flex-wrap: wrap;
    align-items: center;
    gap: 0.85rem 1.5rem;
  }

  .about {
    flex: 99 1 18rem;
  }

  strong {
    font-size: 1.0625rem;
    font-weight: 600;
  }

  .choices {
    display: grid;
    flex: 1 0 auto;
    gap: 0.25rem;
  }
</style>
