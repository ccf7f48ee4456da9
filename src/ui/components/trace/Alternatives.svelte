<script lang="ts">
  import Check from '@lucide/svelte/icons/check';
  import ChevronLeft from '@lucide/svelte/icons/chevron-left';
  import ChevronRight from '@lucide/svelte/icons/chevron-right';
  import type { Alternative, Token } from '../../../engine/model.ts';
  import IconButton from '../IconButton.svelte';
  import { formatChance, isWholeText, optionsOf, shownBits, spell } from './doubt.ts';

  interface Props {
    token: Token;
    carries: boolean;
    given?: boolean;
    isThought?: boolean;
    onStep: (by: number) => void;
    onPick?: (alternative: Alternative) => void;
  }

  let { token, carries, given, isThought, onStep, onPick }: Props = $props();
</script>

<div class="head">
  <p aria-live="polite" aria-atomic="true">
    <span class="visually-hidden">{token.text}:</span>
    <strong>{shownBits(token, { given }).toFixed(2)} bits</strong> of {given
      ? 'surprise'
      : 'entropy'}
    {#if given}
      <small>What the model expected here</small>
    {:else if isThought}
      <small>Thinking, which the gate ignores</small>
    {:else}
      <small>{carries ? 'Carries the answer' : 'Wording, which the gate ignores'}</small>
    {/if}
  </p>
  <IconButton icon={ChevronLeft} label="Previous token" data-repeats onclick={() => onStep(-1)} />
  <IconButton icon={ChevronRight} label="Next token" data-repeats onclick={() => onStep(1)} />
</div>
<ul>
  {#each optionsOf(token) as option, index (index)}
    {const isChosen = $derived(option.id === token.id)}
    {const isOffered = $derived(onPick !== undefined && !isChosen && isWholeText(option))}
    <li>
      <button
        type="button"
        data-option
        aria-current={isChosen}
        aria-disabled={!isOffered}
        style:--chance="{Math.exp(option.logprob) * 100}%"
        onclick={() => isOffered && onPick?.(option)}
      >
        <code class="truncated">{spell(option.text)}</code>
        {#if isChosen}<span class="chosen">
            <Check size={13} />
            {given ? 'read' : 'chosen'}
          </span>{/if}
        <span class="chance">{formatChance(option.logprob)}</span>
      </button>
    </li>
  {/each}
</ul>
{#if onPick}<small class="hint">Pick another to branch from here.</small>{/if}

<style>
  .head {
    display: flex;
    align-items: center;
    padding: 0.15rem 0 0.45rem 0.5rem;
  }

  p {
    flex: 1;
    margin: 0;
  }

  strong {
    font-weight: 600;
  }

  small {
    display: block;
    color: var(--ink-soft);
    font-size: 0.75rem;
  }

  .hint {
    padding: 0.45rem 0.5rem 0.15rem;
  }

  ul {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    gap: 2px;
    margin: 0;
    padding: 0;
    list-style: none;
  }

  button {
    --bar: var(--hover);

    display: flex;
    align-items: center;
    gap: 0.5rem;
    width: 100%;
    min-height: 1.875rem;
    padding: 0 0.5rem;
    border: 0;
    border-radius: var(--radius-small);
    outline-offset: -2px;
    background: linear-gradient(to right, var(--bar) var(--chance), transparent 0);

    &[aria-current='true'] {
      --bar: color-mix(in srgb, var(--doubt) 20%, transparent);
    }

    &[aria-disabled='false']:hover {
      box-shadow: inset 0 0 0 1px var(--line-strong);
      cursor: pointer;
    }

    @media (pointer: coarse) {
      min-height: 2.5rem;
    }
  }

  code {
    font-family: var(--mono);
  }

  .chosen {
    display: flex;
    align-items: center;
    gap: 0.15rem;
    font-size: 0.6875rem;
  }

  .chance {
    margin-left: auto;
    font-variant-numeric: tabular-nums;
  }
</style>
