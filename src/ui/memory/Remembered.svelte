<!-- @component Under a thumb down with a note: what has become of the note. -->
<script lang="ts">
  import Brain from '@lucide/svelte/icons/brain';
  import { loadNoteMemory } from '../../store/memory/memories.ts';
  import { prepareRecall } from '../../store/memory/recall.ts';
  import { runs } from '../chat/state.svelte.ts';
  import { attempt } from '../notices.svelte.ts';
  import { preferences } from '../preferences.svelte.ts';
  import { currentRoute, hrefOf } from '../shell/navigation.svelte.ts';
  import { stored } from '../stored.svelte.ts';
  import EmbedderStatus from './EmbedderStatus.svelte';
  import { tryAgain } from './notes.ts';

  let { traceId, stageId }: { traceId: string; stageId: string } = $props();

  const memory = stored(() => loadNoteMemory.bind(null, { traceId, stageId }));
</script>

{#if memory.current?.isOn && preferences.current.useMemory}
  <div class="remembered">
    <p>
      <Brain size={15} />
      <span role="status">
        Kept in <a href={hrefOf('memory', memory.current.id)}>Memory</a> for when this question comes
        back.
      </span>
      <button
        class="button small"
        disabled={runs.has(currentRoute().item ?? '')}
        onclick={() => attempt('start the reply', tryAgain(traceId))}
      >
        Try again with it
      </button>
    </p>
    <EmbedderStatus neededFor="Recalling it in other words" onReady={prepareRecall} />
  </div>
{/if}

<style>
  .remembered {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    gap: 0.5rem;
    width: 100%;
    margin-top: 0.25rem;
  }

  p {
    display: flex;
    align-items: center;
    gap: 0.45rem;
    margin: 0;
    color: var(--ink-soft);
    font: 0.8125rem/1.25rem var(--sans);

    > :global(svg),
    button {
      flex: none;
    }
  }
</style>
