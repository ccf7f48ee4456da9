<!-- @component One version of an answer, with its tint, findings and citations. -->
<script lang="ts">
  import Scissors from '@lucide/svelte/icons/scissors';
  import TriangleAlert from '@lucide/svelte/icons/triangle-alert';
  import { setContext, untrack } from 'svelte';
  import type { Alternative } from '../../../engine/model.ts';
  import { withCopiedDoubt } from '../../../reflection/gate/copied-doubt.ts';
  import { checkName, endingOf, isCutShort } from '../../../reflection/stages.ts';
  import { fullText, type Stage, type Trace } from '../../../reflection/trace.ts';
  import Citations from '../../sources/Citations.svelte';
  import Markdown from '../markdown/Markdown.svelte';
  import { OPEN_PASSAGE, withCitations, type Range } from '../markdown/marks.ts';
  import { markTokens, withoutTint } from './doubt.ts';
  import DoubtText from './DoubtText.svelte';
  import './trace.css';

  interface Props {
    stage: Stage;
    /** All the stages of the trace. Tokens copied from an earlier stage show the doubt they had there. */
    stages?: Stage[];
    name: string;
    question: string;
    findings: Trace['findings'];
    sources?: Trace['sources'];
    isAnswer?: boolean;
    /** The claims that the model was unsure of. */
    doubtful?: Range[];
    showDoubt: boolean;
    onBranch?: (stage: Stage, index: number, alternative: Alternative) => void;
  }

  let props: Props = $props();

  // With derived values and one shared empty list, a finished version is not redrawn while
  // other stages stream.
  const NO_FAULTS: Trace['findings'] = [];
  const {
    stage,
    stages = [],
    name,
    question,
    findings,
    sources,
    isAnswer,
    doubtful,
    showDoubt,
    onBranch,
  } = $derived(props);
  const text = $derived(fullText(stage));
  const tokens = $derived(withCopiedDoubt({ stages: untrack(() => stages) }, stage));
  const faults = $derived.by(() => {
    const own = findings.filter(({ stageId }) => stageId === stage.id);
    return own.length > 0 ? own : NO_FAULTS;
  });
  const citations = $derived(
    sources?.citations?.filter(({ stageId }) => stageId === stage.id) ?? [],
  );
  const marks = $derived(
    withCitations(markTokens(tokens, question, faults, doubtful), text, citations),
  );
  let openPassage = $state<number | 'all' | null>(null);
  setContext(OPEN_PASSAGE, (passage: number) => (openPassage = passage));
  /** A fault that is marked in several places is named once. */
  const named = $derived(new Map(faults.map((fault) => [fault.message, fault])));
  const isEndingNamed = $derived(
    faults.some(({ check }) => check === 'cut-off' || check === 'loop'),
  );
</script>

<div class="prose" data-version={stage.stage} aria-busy={stage.endReason === null}>
  {#if !text.trim()}
    {#if stage.endReason && !isCutShort(stage)}<p class="icon-line">
        The model wrote nothing.
      </p>{/if}
  {:else if showDoubt}
    {#key stage.id}
      <DoubtText
        label="{name} text"
        {text}
        {tokens}
        {marks}
        isLowerBound={Boolean(stage.model?.server)}
        onBranch={onBranch && ((index, alternative) => onBranch(stage, index, alternative))}
      />
    {/key}
  {:else}
    <Markdown {text} marks={withoutTint(marks)} />
  {/if}
</div>
{#each named as [message, fault] (message)}
  <p class="icon-line faulty">
    <TriangleAlert size={14} />
    <span><strong>{checkName(fault)}:</strong> {message}</span>
  </p>
{/each}
{#if isCutShort(stage) && text && !isEndingNamed}
  <p class="icon-line"><Scissors size={14} /> {endingOf(stage)}.</p>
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
  p {
    margin-top: 0.5rem;
  }

  .faulty {
    color: var(--danger);
  }
</style>
