<!-- @component Replays a stored trace from one of its stages, as soon as it opens. -->
<script lang="ts">
  import { onMount } from 'svelte';
  import { displayName } from '../../../engine/catalogue.ts';
  import { isFolderId } from '../../../engine/spec.ts';
  import { isBuiltIn } from '../../../reflection/critic-prompt.ts';
  import { nameOf } from '../../../reflection/stages.ts';
  import type { Stage, Trace } from '../../../reflection/trace.ts';
  import CriticFields from '../../insights/CriticFields.svelte';
  import LoadProgress from '../../models/LoadProgress.svelte';
  import { preferences } from '../../preferences.svelte.ts';
  import FaultCard from '../FaultCard.svelte';
  import Modal from '../Modal.svelte';
  import Note from '../Note.svelte';
  import Disclosure from '../Disclosure.svelte';
  import Comparison from './Comparison.svelte';
  import { Replay } from './replay.svelte.ts';

  let { trace, from, onClose }: { trace: Trace; from: Stage; onClose: () => void } = $props();

  const replay = new Replay();
  const cut = $derived({ original: trace, from: from.id });
  const isProbe = $derived(trace.strategy === 'probe');
  const missing = $derived(replay.missing.map(({ id }) => displayName(id)).join(' and '));
  let isEditing = $state(false);

  onMount(() => {
    void replay.run(cut);
    return () => replay.close();
  });
</script>

<Modal title="Replay from: {nameOf(from, trace)}" {onClose}>
  <div class="replay vstack gap-md">
    <Note>
      Earlier stages come from the record. The rest run again with the same seed{isProbe
        ? ''
        : ` and today’s critic prompt (${isBuiltIn(preferences.current.criticPrompt) ? 'built-in' : 'edited'})`}.
      Nothing is saved.
    </Note>
    <div class="button-row">
      <button
        class="button small"
        onclick={() => (replay.isRunning ? replay.stop() : replay.run(cut))}
      >
        {replay.isRunning ? 'Stop' : 'Replay again'}
      </button>
      {#if !isProbe}
        <Disclosure
          label="Edit the critic’s prompt"
          open={isEditing}
          onToggle={() => (isEditing = !isEditing)}
        />
      {/if}
    </div>
    {#if isEditing}<CriticFields />{/if}
    {#if replay.missing.some(({ id }) => isFolderId(id))}
      <FaultCard
        message="This replay needs {missing}. Add its folder again on the Models screen."
      />
    {:else if missing}
      <FaultCard message="This replay needs {missing}, which this device does not have.">
        <button class="button small" onclick={() => replay.run(cut, { mayDownload: true })}>
          Download and replay
        </button>
      </FaultCard>
    {/if}
    {#if replay.loading}
      {const { id, progress } = $derived(replay.loading)}
      <LoadProgress
        name={displayName(id)}
        {progress}
        msLeft={null}
        onCancel={() => replay.stop()}
      />
    {/if}
    {#if replay.fault}<FaultCard message={replay.fault} />{/if}
    {#if replay.trace}
      {#each replay.changed as [recorded, now], at (at)}
        <Note>
          {displayName(now.id)} is not quite as it was ({recorded.precision} on {recorded.device} then,
          {now.precision} on {now.device} now{recorded.precision === now.precision &&
          recorded.device === now.device
            ? ', with other weights'
            : ''}). That alone may change the text.
        </Note>
      {/each}
      <Comparison original={trace} replay={replay.trace} reusedIds={replay.reusedIds} />
    {/if}
  </div>
</Modal>

<style>
  /* The dialog is wide enough for two columns, and keeps its size while text streams. */
  :global(.modal):has(.replay) {
    width: min(62rem, 100vw - 1rem);
    height: 100%;
  }
</style>
