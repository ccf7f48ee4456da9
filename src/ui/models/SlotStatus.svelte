<script lang="ts">
  import { displayName } from '../../engine/hosts/browser/catalogue.ts';
  import { isFolderId, type ModelSpec } from '../../engine/spec.ts';
  import { checkpointFor, isRetryable } from '../../store/models/fallbacks.ts';
  import FaultCard from '../components/FaultCard.svelte';
  import { preferences } from '../preferences.svelte.ts';
  import { hrefOf, layout } from '../shell/navigation.svelte.ts';
  import CheckpointOffer from './CheckpointOffer.svelte';
  import { device, nonsense } from './device.svelte.ts';
  import Fallbacks from './Fallbacks.svelte';
  import LoadProgress from './LoadProgress.svelte';
  import Recommendation from './Recommendation.svelte';
  import { partnerOf, type ModelSlot } from './slots.svelte.ts';

  /** What stands between this slot and a ready model. It shows nothing once there is one. */
  let { target }: { target: ModelSlot } = $props();

  const state = $derived(target.state);
  const previous = $derived(preferences.current[target.role]);
  const checkpoint = $derived.by(() => {
    if (state.status !== 'failed' || !device.profile) return null;
    const failure = { code: state.fault.code, failed: state.spec, partner: partnerOf(target) };
    return checkpointFor(failure, device.situation);
  });

  function loadUntested(spec: ModelSpec): void {
    nonsense.waiveTest(spec);
    void target.load(spec);
  }
</script>

{#snippet waysBack(spec: ModelSpec)}
  {#if previous && !target.isUsual(spec)}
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
  <div class="card">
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
      {@render waysBack(spec)}
    </div>
  </div>
{:else if state.status === 'failed'}
  {const { spec, fault } = $derived(state)}
  {#if checkpoint}
    <div class="card">
      <CheckpointOffer offer={checkpoint} refused={spec} {fault} {target}>
        {@render waysBack(spec)}
      </CheckpointOffer>
    </div>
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
      {@render waysBack(spec)}
    </FaultCard>
  {/if}
{:else if state.status === 'empty' && target.blocksReplies && device.profile}
  <div class="card"><Recommendation /></div>
{/if}

<style>
  .card {
    padding: 1rem 1.15rem;
    border: 1px solid var(--line);
    border-radius: 14px;
    background: var(--card);
  }

  p {
    margin: 0 0 0.75rem;
  }
</style>
