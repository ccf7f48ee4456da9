<!--
@component A turn of a blind test. Both arms must draw the same elements, so this shows no stage,
doubt, fault or cost, and no text until the answer is final.
-->
<script lang="ts">
  import EyeOff from '@lucide/svelte/icons/eye-off';
  import ThumbsDown from '@lucide/svelte/icons/thumbs-down';
  import ThumbsUp from '@lucide/svelte/icons/thumbs-up';
  import type { Thumb } from '../../lab/insights/blind.ts';
  import { answerOf, fullText, type Trace } from '../../reflection/trace.ts';
  import Markdown from '../components/markdown/Markdown.svelte';
  import Spinner from '../components/Spinner.svelte';
  import { draftOf } from '../../reflection/stages.ts';

  interface Props {
    trace: Trace;
    onRate: (stageId: string, thumb: Thumb) => void;
    onReveal: () => void;
  }

  let { trace, onRate, onReveal }: Props = $props();

  const text = $derived(answerOf(trace));

  function rate(thumb: Thumb): void {
    const draft = draftOf(trace)!;
    // Where a search took the draft over again, the draft is what the full reply shows.
    const isDraft = trace.outcome?.kind === 'kept' && fullText(draft) === text;
    onRate(isDraft ? draft.id : trace.answerId!, thumb);
  }
</script>

<div class="blind" data-outcome={trace.outcome ? 'sealed' : 'running'}>
  {#if trace.outcome}
    <div class="prose">
      {#if text.trim()}<Markdown {text} />{:else}<small>The model wrote nothing.</small>{/if}
    </div>
    <div class="bar" role="group" aria-label="Blind test">
      <EyeOff size={16} />
      <p><strong>Blind test.</strong> Rate this answer to learn how it was made.</p>
      <div class="button-row">
        <button class="button small" onclick={() => rate('up')}>
          <ThumbsUp size={14} /> Good answer
        </button>
        <button class="button small" onclick={() => rate('down')}>
          <ThumbsDown size={14} /> Bad answer
        </button>
        <button class="button quiet small" onclick={onReveal}>Reveal without rating</button>
      </div>
    </div>
  {:else}
    <div class="bar">
      <Spinner size={16} />
      <p><strong>Writing…</strong> In a blind test, a reply is shown once it is finished.</p>
    </div>
  {/if}
</div>

<style>
  .blind {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    gap: 0.6rem;
  }

  .prose {
    font: var(--prose-size, 1.0625rem) / 1.65 var(--serif);
  }

  .bar {
    display: flex;
    flex-wrap: wrap;
    align-items: center;
    gap: 0.5rem 0.65rem;
    min-height: 3rem;
    padding: 0.5rem 0.9rem;
    border-radius: var(--radius);
    background: var(--panel);
    color: var(--ink-soft);
    font-size: 0.8125rem;
  }

  p {
    flex: 1 1 12rem;
    margin: 0;
  }

  strong {
    color: var(--ink);
    font-weight: 600;
  }
</style>
