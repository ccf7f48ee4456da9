<!-- @component The draft's doubt against the gate's threshold, which the person may move. -->
<script lang="ts">
  import { decideGate } from '../../../reflection/gate/gate.ts';
  import type { Token } from '../../../engine/model.ts';
  import type { Trace } from '../../../reflection/trace.ts';
  import LessonLinks from '../../lessons/LessonLinks.svelte';
  import { gaugeTop } from './layout.ts';
  import EntropyChart from './EntropyChart.svelte';
  import { describeDecision, describeScore, formatBits } from './captions.ts';
  import Gauge from './Gauge.svelte';

  interface Props {
    trace: Trace;
    question: string;
    /** The draft's. */
    tokens: Token[];
    /** The fixed threshold for new replies; null while it follows the budget. */
    threshold?: number | null;
    onThreshold?: (bits: number | null) => void;
    /** In a lesson, the threshold moves but sets nothing. */
    isLesson?: boolean;
  }

  let { trace, question, tokens, threshold = null, onThreshold, isLesson }: Props = $props();

  const { gate } = $derived(trace);
  const used = $derived(gate?.threshold ?? 0);
  // The axis ignores the slider, or it would slide under the pointer.
  const top = $derived(gaugeTop(gate?.score ?? 0, used));
  let trial = $derived(threshold ?? Math.min(used, top));
  const verdict = $derived.by(() => {
    // A summed score is on another scale, so it says nothing about new replies.
    if (!(onThreshold || isLesson) || !gate?.kind) return null;
    const draft = { score: gate.score, kind: gate.kind, faulty: gate.cause === 'check' };
    const would = decideGate(draft, trial, null).fired ? 'would' : 'would not';
    return `At ${formatBits(trial)} bits, this draft ${would} fire the gate.`;
  });
</script>

<p>
  {#if gate}{describeScore(gate, trace.settings.signal)}{/if}
  {describeDecision(trace)}
</p>
{#if gate && gate.kind !== 'open'}
  <Gauge score={gate.score} threshold={used} {top}>
    {#if verdict}
      <input
        type="range"
        aria-label={isLesson ? 'Threshold' : 'Threshold for new replies'}
        aria-valuetext={verdict}
        min="0"
        max={top}
        step="0.05"
        value={trial}
        oninput={({ currentTarget }) => (trial = currentTarget.valueAsNumber)}
        onchange={() => onThreshold?.(trial)}
      />
    {/if}
  </Gauge>
  {#if verdict}
    <p class="control">
      <span>{verdict}</span>
      {#if isLesson}
        <span>Drag the handle to try another threshold.</span>
      {:else if threshold === null}
        <span>Drag the handle to set a fixed threshold for new replies.</span>
      {:else}
        <button class="button small" onclick={() => onThreshold?.(null)}>
          Follow my budget again
        </button>
      {/if}
    </p>
  {/if}
{/if}
<EntropyChart {tokens} {question} />
{#if onThreshold}<div class="lessons"><LessonLinks ids={['entropy', 'gate']} /></div>{/if}

<style>
  p {
    margin: 0;
    font-size: 0.8125rem;
  }

  /* The thumb's centre stops half a thumb short of each end, so this lines it up with the gauge. */
  input {
    position: absolute;
    top: 50%;
    left: -9px;
    width: calc(100% + 18px);
    height: 1.75rem;
    margin: 0;
    appearance: none;
    background: none;
    cursor: ew-resize;
    translate: 0 -50%;

    /* A browser drops a whole rule that names another's thumb. */
    &::-webkit-slider-thumb {
      width: 18px;
      height: 18px;
      border: 3px solid var(--accent);
      border-radius: 50%;
      appearance: none;
      background: var(--card);
    }

    &::-moz-range-thumb {
      width: 12px;
      height: 12px;
      border: 3px solid var(--accent);
      background: var(--card);
    }
  }

  .lessons {
    margin-top: 0.7rem;
  }

  .control {
    display: flex;
    flex-wrap: wrap;
    align-items: center;
    justify-content: space-between;
    gap: 0.25rem 1rem;
    min-height: 1.875rem;
    padding-left: 1.6rem;
    color: var(--ink-soft);
    font-size: 0.75rem;
  }
</style>
