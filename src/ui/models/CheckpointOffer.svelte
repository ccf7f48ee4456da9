<!-- @component Offers a model's checkpoint, where the hub has refused its GGUF file. -->
<script lang="ts">
  import type { Snippet } from 'svelte';
  import type { FaultRecord } from '../../engine/fault.ts';
  import { findListed } from '../../engine/hosts/browser/catalogue.ts';
  import type { ModelSpec } from '../../engine/spec.ts';
  import { formatBytes } from '../../store/bytes.ts';
  import { isRetryable } from '../../store/models/fallbacks.ts';
  import type { ListedOffer } from '../../store/models/offers.ts';
  import Note from '../components/Note.svelte';
  import type { ModelSlot } from './slots.svelte.ts';

  interface Props {
    offer: ListedOffer;
    refused: ModelSpec;
    fault: FaultRecord;
    target: ModelSlot;
    /** Buttons: the other ways on. */
    children: Snippet;
  }

  let { offer, refused, fault, target, children }: Props = $props();

  const { name, spec, variant, copy, obstacle } = $derived(offer);
  const isHere = $derived(copy?.state === 'ready');
  const download = $derived(formatBytes(variant.downloadBytes));
</script>

<div class="offer" role="alert">
  <strong>Get {name} from its original instead</strong>
  <p>
    The hub did not hand out the ready-made 4-bit file on this network.
    {#if isHere}
      The same model, made from its makers’ original, is on this device already.
    {:else}
      The makers’ original is the same model in a larger download: {download} in place of
      {formatBytes(findListed(refused)!.variant.downloadBytes)}. It shrinks as it arrives, and takes
      {formatBytes(variant.storedBytes)} on this device.
    {/if}
  </p>
  {#if obstacle}<Note mistake>{obstacle.reason}</Note>{/if}
  <div class="button-row">
    <button class="button primary small" onclick={() => target.load(spec)}>
      {isHere ? 'Use the original' : `Download the original (${download})`}
    </button>
    {#if isRetryable(fault.code)}
      <button class="button small" onclick={() => target.load(refused)}>Try again</button>
    {/if}
    {@render children()}
  </div>
</div>

<style>
  .offer {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    gap: 0.6rem;
    overflow-wrap: anywhere;
  }

  strong {
    font-size: 1.0625rem;
    font-weight: 600;
  }

  p {
    margin: 0;
    font-size: 0.875rem;
  }
</style>
