<!-- @component The draft's doubt against the gate's threshold, which the user may move. -->
<script lang="ts">
  import type { Token } from '../../../engine/model.ts';
  import { decideGate } from '../../../reflection/gate/gate.ts';
  import type { Trace } from '../../../reflection/trace.ts';
  import LessonLinks from '../../lessons/LessonLinks.svelte';
  import { describeDecision, describeScore, formatBits } from './captions.ts';
  import EntropyChart from './EntropyChart.svelte';
  import { gaugeTop } from './layout.ts';

  interface Props {
    trace: Trace;
    question: string;
    /** The tokens of the draft. */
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
  const thresholdLabel = $derived(`threshold ${used > top ? `above ${top}` : formatBits(used)}`);

  const fraction = (bits: number): number => Math.max(0, Math.min(1, bits / top));
</script>

<p class="text-sm">
  {#if gate}{describeScore(gate, trace.settings.signal)}{/if}
  {describeDecision(trace)}
</p>
{#if gate && gate.kind !== 'open'}
  {const doubt = $derived(formatBits(gate.score))}
  <div class="gauge text-xs numeric" role="group" aria-label="Doubt {doubt}, {thresholdLabel}">
    <span class="label" style:--at={fraction(used)}>{thresholdLabel}</span>
    <div class="track">
      <div class="fill" style:width="{fraction(gate.score) * 100}%"></div>
      <div class="mark" style:left="{fraction(used) * 100}%"></div>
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
    </div>
    <span class="label doubt" style:--at={fraction(gate.score)}>doubt {doubt}</span>
  </div>
  {#if verdict}
    <p class="control hstack wrap spread caption">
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
<EntropyChart {tokens} {question} isLowerBound={Boolean(trace.stages[0]?.model?.server)} />
{#if onThreshold}<div class="lessons"><LessonLinks ids={['entropy', 'gate']} /></div>{/if}

<style>
  p {
    margin: 0;
  }

  .gauge {
    margin: 0.6rem 0 0.2rem 1.6rem;
  }

  /* A label shifts by up to its own width, so that it stays inside the gauge at both ends. */
  .label {
    position: relative;
    left: calc(var(--at) * 100%);
    display: block;
    width: fit-content;
    translate: calc(var(--at) * -100%);
  }

  .doubt {
    color: var(--doubt);
    font-weight: 600;
  }

  .track {
    position: relative;
    height: 0.6rem;
    margin-block: 0.45rem;
    border-radius: 3px;
    background: var(--line);
    forced-color-adjust: none;
  }

  .fill {
    height: 100%;
    border-radius: inherit;
    background: var(--doubt);
  }

  .mark {
    position: absolute;
    inset-block: -0.45rem;
    border-left: 2px solid var(--ink);
    translate: -1px;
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

    /* These stay apart, because a browser drops a rule that has another vendor's selector. */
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
    gap: 0.25rem 1rem;
    min-height: 1.875rem;
    padding-left: 1.6rem;
  }
</style>
