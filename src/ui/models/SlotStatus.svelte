<!-- @component Shows the progress, failure or choice that keeps a slot from having a ready model. -->
<script lang="ts">
  import { displayName, findListed } from '../../engine/catalogue.ts';
  import { isFolderId, type ModelSpec } from '../../engine/spec.ts';
  import { formatBytes } from '../../store/bytes.ts';
  import { checkpointFor, isRetryable } from '../../store/models/fallbacks.ts';
  import { processorOf } from '../../store/models/fit.ts';
  import {
    isRecommendable,
    offersFor,
    type ListedOffer,
    type Offer,
  } from '../../store/models/offers.ts';
  import FaultCard from '../components/FaultCard.svelte';
  import FileButton from '../components/FileButton.svelte';
  import Note from '../components/Note.svelte';
  import { preferences } from '../preferences.svelte.ts';
  import { hrefOf, layout } from '../shell/navigation.svelte.ts';
  import { openModelFiles } from './chooser.svelte.ts';
  import { device, nonsense } from './device.svelte.ts';
  import Fallbacks from './Fallbacks.svelte';
  import LoadProgress from './LoadProgress.svelte';
  import OfferDetails from './OfferDetails.svelte';
  import { generator, partnerOf, type ModelSlot } from './slots.svelte.ts';

  let { target }: { target: ModelSlot } = $props();

  const state = $derived(target.state);
  const previous = $derived(preferences.current[target.role]);
  const checkpoint = $derived.by(() => {
    if (state.status !== 'failed' || !device.profile) return null;
    const failure = { code: state.fault.code, failed: state.spec, partner: partnerOf(target) };
    return checkpointFor(failure, device.situation);
  });

  function headingFor(offer: Offer): string {
    if (!isRecommendable(offer)) return 'Nothing suits this device well. The nearest is';
    const among = device.situation.classroom ? ', of this classroom’s models' : '';
    return `Recommended for this device’s ${processorOf(offer.spec)}${among}`;
  }

  function loadUntested(spec: ModelSpec): void {
    nonsense.waiveTest(spec);
    void target.load(spec);
  }
</script>

{#snippet alternatives(spec: ModelSpec)}
  {#if previous && !target.isSaved(spec)}
    <button class="button small" onclick={() => target.restore()}>
      Back to {displayName(previous.id)}
    </button>
  {:else if target.role === 'critic'}
    <button class="button small" onclick={() => target.clear()}>Use no separate critic</button>
  {/if}
  <button
    class="button small"
    onclick={() => (layout.dialog = target.role === 'critic' ? 'critic' : 'models')}
  >
    Choose another model
  </button>
{/snippet}

<!-- The hub refused a GGUF file, so the same model's checkpoint is offered in its place. -->
{#snippet checkpointOffer(offer: ListedOffer, refused: ModelSpec, mayRetry: boolean)}
  {const { name, spec, variant, copy, obstacle } = $derived(offer)}
  {const isStored = $derived(copy?.state === 'ready')}
  {const download = $derived(formatBytes(variant.downloadBytes))}
  <div class="card vstack break-words" role="alert">
    <strong>Get {name} from its original instead</strong>
    <p class="text-md">
      The hub did not hand out the ready-made 4-bit file on this network.
      {#if isStored}
        The same model, made from its makers’ original, is on this device already.
      {:else}
        The makers’ original is the same model in a larger download: {download} in place of
        {formatBytes(findListed(refused)!.variant.downloadBytes)}. It shrinks as it arrives, and
        takes
        {formatBytes(variant.storedBytes)} on this device.
      {/if}
    </p>
    {#if obstacle}<Note mistake>{obstacle.reason}</Note>{/if}
    <div class="button-row">
      <button class="button primary small" onclick={() => target.load(spec)}>
        {isStored ? 'Use the original' : `Download the original (${download})`}
      </button>
      {#if mayRetry}
        <button class="button small" onclick={() => target.load(refused)}>Try again</button>
      {/if}
      {@render alternatives(refused)}
    </div>
  </div>
{/snippet}

{#snippet recommendation(offer: Offer)}
  <div class="card recommendation hstack wrap">
    <div class="about">
      <p class="eyebrow">{headingFor(offer)}</p>
      <strong>{offer.name}</strong>
      <OfferDetails {offer} />
    </div>
    <div class="choices">
      {#if !offer.obstacle?.isBlocking}
        <button class="button primary" onclick={() => generator.load(offer.spec)}>
          {offer.copy?.state === 'ready' ? 'Use' : 'Get'} this model
        </button>
      {/if}
      <button class="button quiet" onclick={() => (layout.dialog = 'models')}>
        Choose another
      </button>
      <FileButton
        label="Open a GGUF file"
        takes="files"
        quiet
        onPick={(picked) => openModelFiles(picked.map(({ file }) => file as File))}
      />
    </div>
  </div>
{/snippet}

{#if state.status === 'loading'}
  <div class="card">
    <LoadProgress
      name={displayName(state.spec.id)}
      progress={state.progress}
      msLeft={state.msLeft}
      onCancel={() => target.cancel()}
    />
  </div>
{:else if state.status === 'absent'}
  {const { spec, isBegun } = $derived(state)}
  <div class="card vstack gap-md">
    <p role="status">
      {#if isBegun}
        The download of {displayName(spec.id)} stopped when the page closed. What had arrived is kept.
      {:else}
        {displayName(spec.id)} is your chosen {target.role === 'critic' ? 'critic' : 'model'}, but
        its files are not all on this device.
      {/if}
    </p>
    <div class="button-row">
      {#if isFolderId(spec.id)}
        <a class="button primary small" href={hrefOf('models')}>Add its files again</a>
      {:else}
        <button class="button primary small" onclick={() => target.load(spec)}>
          {isBegun ? 'Resume the download' : 'Download it'}
        </button>
      {/if}
      {@render alternatives(spec)}
    </div>
  </div>
{:else if state.status === 'failed'}
  {const { spec, fault } = $derived(state)}
  {#if checkpoint}
    {@render checkpointOffer(checkpoint, spec, isRetryable(fault.code))}
  {:else}
    <FaultCard message={fault.message}>
      {#if isRetryable(fault.code)}
        <button class="button primary small" onclick={() => target.load(spec)}>Try again</button>
      {/if}
      <Fallbacks code={fault.code} failed={spec} {target} onPick={(next) => target.load(next)} />
      {#if fault.code === 'bad-logits' && !nonsense.isWaived(spec)}
        <button class="button small" onclick={() => loadUntested(spec)}>
          Use it without the test
        </button>
      {/if}
      {@render alternatives(spec)}
    </FaultCard>
  {/if}
{:else if state.status === 'empty' && target.blocksReplies && device.profile}
  {@render recommendation(offersFor(device.situation, partnerOf(generator))[0])}
{/if}

<style>
  .card {
    padding: 1rem 1.15rem;
    border: 1px solid var(--line);
    border-radius: 14px;
    background: var(--card);
  }

  strong {
    font-size: 1.0625rem;
  }

  .recommendation {
    gap: 0.85rem 1.5rem;
  }

  .about {
    flex: 99 1 18rem;
  }

  .choices {
    display: grid;
    flex: 1 0 auto;
    gap: 0.25rem;
  }
</style>
