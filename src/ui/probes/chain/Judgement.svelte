<!-- @component How one continuation was marked and labelled, with the means to overrule the label. -->
<script lang="ts">
  import Check from '@lucide/svelte/icons/check';
  import Minus from '@lucide/svelte/icons/minus';
  import X from '@lucide/svelte/icons/x';
  import { isExplicit, type Continuation } from '../../../lab/probes/probe.ts';
  import { describeLabeller, describeReflection, describeVerdict } from './describe.ts';

  interface Props {
    continuation: Continuation;
    /** What the classifier went by. */
    grounds: string[];
    isClean: boolean;
    onOverrule?: (explicit: boolean | undefined) => void;
  }

  let { continuation, grounds, isClean, onOverrule }: Props = $props();

  const { verdict, note, judged, overruled } = $derived(continuation);
  const explicit = $derived(isExplicit(continuation));
  const isClassifiers = $derived((overruled ?? judged) === undefined);
  const Glyph = $derived(verdict === 'right' ? Check : verdict === 'no-answer' ? Minus : X);
</script>

<div class="judgement">
  <p class={['verdict', verdict]}><Glyph size={15} /> {describeVerdict(continuation)}</p>
  {#if note}<small>{note}</small>{/if}
  <p class={{ explicit }} aria-live="polite">{describeReflection(continuation, isClean)}</p>
  <small>{describeLabeller(continuation)} {isClassifiers ? grounds.join(' ') : ''}</small>
  {#if onOverrule}
    <!-- One button for both states, so that overruling keeps the focus. -->
    <button
      type="button"
      class="button small"
      onclick={() => onOverrule(overruled === undefined ? !explicit : undefined)}
    >
      {#if overruled === undefined}
        Call it {explicit ? 'not explicit' : 'explicit'}
      {:else}
        Take back my label
      {/if}
    </button>
  {/if}
</div>

<style>
  .judgement {
    display: flex;
    flex-direction: column;
    align-items: start;
    gap: 0.15rem;
    padding-top: 0.6rem;
    border-top: 1px solid var(--line);
    font-size: 0.8125rem;
    overflow-wrap: anywhere;
  }

  p {
    margin: 0;
    font-weight: 600;
  }

  .verdict {
    display: flex;
    gap: 0.3rem;
    margin-bottom: 0.2rem;
    color: var(--danger);

    :global(svg) {
      flex: none;
      height: 1lh;
    }
  }

  .right {
    color: var(--revision);
  }

  .no-answer {
    color: var(--ink-soft);
  }

  .explicit {
    color: var(--critique);
  }

  small {
    margin-bottom: 0.3rem;
    color: var(--ink-soft);
    font-size: 0.75rem;
  }

  button {
    margin-top: auto;
  }
</style>
