<!-- @component The draft's doubt against the gate's threshold, which the person may move. -->
<script lang="ts">
  import { doubtByToken } from '../../reflection/gate/gate.ts';
  import { fullTokens, type Trace } from '../../reflection/trace.ts';
  import { axisTop } from './chart.ts';
  import EntropyChart from './EntropyChart.svelte';

  interface Props {
    trace: Trace;
    question: string;
    threshold?: number;
    onThreshold?: (bits: number) => void;
  }

  let { trace, question, threshold, onThreshold }: Props = $props();

  const STEP = 0.5;

  const draft = $derived(trace.stages[0]);
  const tokens = $derived(fullTokens(draft));
  const doubt = $derived(doubtByToken(tokens, question));
  const score = $derived(trace.gate?.score ?? doubt.reduce((sum, bits) => sum + bits, 0));
  const used = $derived(trace.gate?.threshold ?? trace.settings.threshold);
  const setting = $derived(onThreshold ? (threshold ?? used) : used);
  /** Follows the line while it is moved. The axis does not, or it would slide under the pointer. */
  let trial = $derived(setting);
  const top = $derived(Math.max(axisTop(Math.max(score, used)), Math.ceil(setting)));

  const decision = $derived.by(() => {
    if (!trace.gate) return trace.outcome ? 'The draft did not reach the gate.' : '';
    if (!trace.stages.some(({ stage }) => stage === 'gate')) return 'This mode has no gate.';
    if (trace.gate.cause === 'check') return 'A failed check fired the gate, whatever the doubt.';
    return trace.gate.fired ? 'The gate fired.' : 'The gate did not fire.';
  });
  const wouldFire = $derived(trace.gate?.cause === 'check' || score > trial);
</script>

<p>
  The draft scores <strong>{score.toFixed(1)} bits</strong>: the entropy of its numbers, signs and
  names, added up. This reply ran with a threshold of {used}. {decision}
</p>
<EntropyChart
  {tokens}
  {doubt}
  {used}
  {top}
  threshold={trial}
  onDrag={onThreshold && ((bits) => (trial = Math.round(bits / STEP) * STEP))}
  onDrop={() => onThreshold?.(trial)}
/>
{#if onThreshold}
  {const verdict = $derived(
    `At ${trial} bits, this draft ${wouldFire ? 'would' : 'would not'} fire the gate.`,
  )}
  <div class="control">
    <label>
      Threshold for new replies
      <input
        type="range"
        min="0"
        max={top}
        step={STEP}
        aria-valuetext={verdict}
        bind:value={trial}
        onchange={() => onThreshold(trial)}
      />
    </label>
    <span class={{ fires: wouldFire }}>{verdict}</span>
  </div>
{/if}

<style>
  p,
  .control {
    margin: 0;
    font-size: 0.8125rem;
  }

  strong,
  .fires {
    color: var(--doubt);
  }

  strong {
    font-weight: 600;
  }

  .control {
    display: grid;
    grid-template-columns: repeat(auto-fit, minmax(min(18rem, 100%), 1fr));
    align-items: center;
    gap: 0.25rem 1rem;
    margin-top: 0.9rem;
  }

  label {
    display: flex;
    align-items: center;
    gap: 0.6rem;
  }

  input {
    flex: 1;
    min-width: 0;
    height: 1.5rem;
  }
</style>
