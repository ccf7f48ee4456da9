<!-- @component Says that the note under a thumb down has become a memory. -->
<script lang="ts">
  import Brain from '@lucide/svelte/icons/brain';
  import { loadNoteMemory } from '../../store/memory/memories.ts';
  import { prepareRecall } from '../../store/memory/recall.ts';
  import { retryWithMemory } from '../chat/actions.ts';
  import { pendingReplies } from '../chat/state.svelte.ts';
  import { attempt } from '../notices.svelte.ts';
  import { preferences } from '../preferences.svelte.ts';
  import { currentRoute, hrefOf } from '../shell/navigation.svelte.ts';
  import { stored } from '../stored.svelte.ts';
  import EmbedderStatus from './EmbedderStatus.svelte';

  let { traceId, stageId }: { traceId: string; stageId: string } = $props();

  const memory = stored(() => loadNoteMemory.bind(null, { traceId, stageId }));
</script>

{#if memory.current?.isOn && preferences.current.useMemory}
  <div class="remembered vstack">
    <p class="hstack text-sm muted">
      <Brain size={15} />
      <span role="status">
        Kept in <a href={hrefOf('memory', memory.current.id)}>Memory</a> for when this question comes
        back.
      </span>
      <button
        class="button small"
        disabled={pendingReplies.has(currentRoute().item ?? '')}
        onclick={() => attempt('start the reply', retryWithMemory(traceId))}
      >
        Try again with it
      </button>
    </p>
    <EmbedderStatus neededFor="Recalling it in other words" onReady={prepareRecall} />
  </div>
{/if}

<style>
  .remembered {
    width: 100%;
    margin-top: 0.25rem;
  }

  button {
    flex: none;
  }
</style>
