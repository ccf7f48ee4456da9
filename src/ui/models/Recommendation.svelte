<script lang="ts">
  import type { ModelOffer } from '../../models/catalogue.ts';
  import { layout } from '../shell/layout.svelte.ts';
  import OfferDetails from './OfferDetails.svelte';
  import { generator } from './slots.svelte.ts';

  let { offer }: { offer: ModelOffer } = $props();
</script>

<div class="recommendation">
  <div class="about">
    <p class="eyebrow">
      Recommended for this device’s {offer.spec.device === 'webgpu' ? 'GPU' : 'CPU'}
    </p>
    <strong>{offer.name}</strong>
    <OfferDetails {offer} />
  </div>
  <div class="choices">
    <button class="button primary" onclick={() => generator.load(offer.spec)}>
      Get this model
    </button>
    <button class="button quiet" onclick={() => (layout.dialog = 'models')}>Choose another</button>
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
