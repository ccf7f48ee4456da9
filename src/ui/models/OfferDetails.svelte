<script lang="ts">
  import type { ModelOffer } from '../../models/catalogue.ts';
  import { isInstalled } from '../../models/installed.ts';
  import { formatBytes } from '../format.ts';

  let { offer }: { offer: ModelOffer } = $props();

  let installed = $state(false);
  $effect(() => void isInstalled(offer.spec).then((found) => (installed = found)));
</script>

<span class="summary">{offer.summary}</span>
<span class="facts">
  {installed ? 'On this device' : `${formatBytes(offer.downloadBytes)} download`} · {offer.speed} ·
  {offer.licence}
</span>
{#if !offer.verified}
  <span class="facts">
    Not verified: this compressed build has not been compared with the original, so its doubt may
    read differently.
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
</style>
