<script lang="ts">
  import Scissors from '@lucide/svelte/icons/scissors';
  import TriangleAlert from '@lucide/svelte/icons/triangle-alert';
  import { untrack } from 'svelte';
  import type { Alternative } from '../../../engine/model.ts';
  import { withCopiedDoubt } from '../../../reflection/gate/copied-doubt.ts';
  import { fullText, type Stage, type Trace } from '../../../reflection/trace.ts';
  import Markdown from '../markdown/Markdown.svelte';
  import Citations from '../../sources/Citations.svelte';
  import { citationsOf, openPassagesWith, withCitations } from '../markdown/marks.ts';
  import { markTokens } from './doubt.ts';
  import DoubtText from './DoubtText.svelte';
  import { checkName, endingOf, isCutShort } from '../../../reflection/stages.ts';
  import './tint.css';

  interface Props {
    stage: Stage;
    /** All the stages of its trace, if it may copy from one of them. */
    stages?: Stage[];
    name: string;
    question: string;
    findings: Trace['findings'];
    sources?: Trace['sources'];
    isAnswer?: boolean;
    showDoubt: boolean;
    onBranch?: (stage: Stage, index: number, alternative: Alternative) => void;
  }

  let props: Props = $props();

  // Derived values and one shared empty list hold a finished version still while others stream.
  const NO_FAULTS: Trace['findings'] = [];
  const {
    stage,
    stages = [],
    name,
    question,
    findings,
    sources,
    isAnswer,
    showDoubt,
    onBranch,
  } = $derived(props);
  const text = $derived(fullText(stage));
  const tokens = $derived(withCopiedDoubt({ stages: untrack(() => stages) }, stage));
  const faults = $derived.by(() => {
    const own = findings.filter(({ stageId }) => stageId === stage.id);
    return own.length > 0 ? own : NO_FAULTS;
  });
  const citations = $derived(citationsOf(sources, stage.id));
  const marks = $derived(withCitations(markTokens(tokens, question, faults), text, citations));
  let openPassage = $state<number | 'all' | null>(null);
  openPassagesWith((passage) => (openPassage = passage));
  /** A fault that is marked in several places is named once. */
  const named = $derived(new Map(faults.map((fault) => [fault.message, fault])));
  const isEndingNamed = $derived(
    faults.some(({ check }) => check === 'cut-off' || check === 'loop'),
  );
</script>

<div class="prose" data-version={stage.stage} aria-busy={stage.endReason === null}>
  {#if !text.trim()}
    {#if stage.endReason && !isCutShort(stage)}<p class="note">The model wrote nothing.</p>{/if}
  {:else if showDoubt}
    {#key stage.id}
      <DoubtText
        label="{name} text"
        {text}
        {tokens}
        {marks}
        onBranch={onBranch && ((index, alternative) => onBranch(stage, index, alternative))}
      />
    {/key}
  {:else}
    <Markdown {text} marks={marks.filter(({ faulty, cites }) => faulty || cites)} />
  {/if}
</div>
{#each named as [message, fault] (message)}
  <p class="note faulty">
    <TriangleAlert size={14} />
    <span><strong>{checkName(fault)}:</strong> {message}</span>
  </p>
{/each}
{#if isCutShort(stage) && text && !isEndingNamed}
  <p class="note"><Scissors size={14} /> {endingOf(stage)}.</p>
{/if}
{#if sources?.citations}
  <Citations
    {sources}
    {citations}
    isGuess={!!(isAnswer && sources.unfounded)}
    bind:open={openPassage}
  />
{/if}

<style>
  .prose {
    font: var(--prose-size, 1.0625rem) / 1.65 var(--serif);
  }

  .note {
    display: flex;
    gap: 0.4rem;
    margin: 0.5rem 0 0;
    color: var(--ink-soft);
    font: 0.8125rem/1.25rem var(--sans);

    :global(svg) {
      flex: none;
      height: 1.25rem;
    }
  }

  .faulty {
    color: var(--danger);
    overflow-wrap: anywhere;
  }

  strong {
    font-weight: 600;
  }
</style>
