<!-- @component A token's entropy and its likeliest alternatives. -->
<script lang="ts">
  import Check from '@lucide/svelte/icons/check';
  import ChevronLeft from '@lucide/svelte/icons/chevron-left';
  import ChevronRight from '@lucide/svelte/icons/chevron-right';
  import { Popover } from 'bits-ui';
  import { flushSync } from 'svelte';
  import type { Alternative, Token } from '../../../engine/model.ts';
  import IconButton from '../IconButton.svelte';
  import {
    describeBits,
    formatChance,
    isMeasured,
    isWholeText,
    optionsOf,
    showWhitespace,
    type TokenMark,
  } from './doubt.ts';

  interface Props {
    anchor: HTMLElement;
    token: Token;
    mark: TokenMark;
    isLowerBound: boolean;
    onStep: (by: number) => void;
    onPick?: (alternative: Alternative) => void;
    onClose: () => void;
    /** Called when the focus should go back to the text. */
    onLeave: () => void;
  }

  let { anchor, token, mark, isLowerBound, onStep, onPick, onClose, onLeave }: Props = $props();

  const { given, isThought, carries } = $derived(mark);
  const role = $derived.by(() => {
    if (given) return 'What the model expected here';
    if (isThought) return 'Thinking, which the gate ignores';
    return carries ? 'Carries the answer' : 'Wording, which the gate ignores';
  });
  let panel = $state<HTMLElement | null>(null);

  function focusChosen(event?: Event): void {
    event?.preventDefault();
    panel?.querySelector<HTMLElement>('[aria-current="true"]')?.focus({ preventScroll: true });
  }

  function onkeydown(event: KeyboardEvent): void {
    const along = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    const down = { ArrowUp: -1, ArrowDown: 1 }[event.key];
    if (along) {
      onStep(along);
      // The row that has the focus may not be there for the next token.
      flushSync();
      focusChosen();
    } else if (down) {
      const rows = [...panel!.querySelectorAll<HTMLElement>('[data-option]')];
      const at = rows.indexOf(event.target as HTMLElement);
      rows.at((at + down) % rows.length)?.focus();
    } else return;
    event.preventDefault();
  }

  /** A press on another token moves the popover there. */
  function keepOnToken(event: Event): void {
    const token = (event.target as Element).closest('[data-mark]');
    if (token && anchor.closest('[role=group]')?.contains(token)) event.preventDefault();
  }
</script>

<Popover.Root open onOpenChange={onClose}>
  <Popover.Content
    bind:ref={panel}
    class="token-popover"
    aria-label="Alternatives for this token"
    customAnchor={anchor}
    strategy="fixed"
    sideOffset={6}
    collisionPadding={8}
    {onkeydown}
    onInteractOutside={keepOnToken}
    onOpenAutoFocus={focusChosen}
    onCloseAutoFocus={(event) => {
      event.preventDefault();
      onLeave();
    }}
  >
    <div class="head hstack">
      <p class="grow" aria-live="polite" aria-atomic="true">
        <span class="visually-hidden">{token.text}:</span>
        <strong>{describeBits(token, mark, isLowerBound, 2)}</strong>
        {#if isMeasured(token)}of {given ? 'surprise' : 'entropy'}{/if}
        <small class="caption">{role}</small>
      </p>
      <IconButton
        icon={ChevronLeft}
        label="Previous token"
        data-repeats
        onclick={() => onStep(-1)}
      />
      <IconButton icon={ChevronRight} label="Next token" data-repeats onclick={() => onStep(1)} />
    </div>
    <ul class="vstack">
      {#each optionsOf(token) as option, index (index)}
        {const isChosen = $derived(option.id === token.id)}
        {const isOffered = $derived(onPick !== undefined && !isChosen && isWholeText(option))}
        <li>
          <button
            type="button"
            class="hstack"
            data-option
            aria-current={isChosen}
            aria-disabled={!isOffered}
            style:--chance="{Math.exp(option.logprob) * 100}%"
            onclick={() => isOffered && onPick?.(option)}
          >
            <code class="truncated">{showWhitespace(option.text)}</code>
            {#if isChosen}<span class="chosen hstack">
                <Check size={13} />
                {given ? 'read' : 'chosen'}
              </span>{/if}
            <span class="push-end numeric">
              {isMeasured(token) ? formatChance(option.logprob) : ''}
            </span>
          </button>
        </li>
      {/each}
    </ul>
    {#if onPick}<small class="hint caption">Pick another to branch from here.</small>{/if}
  </Popover.Content>
</Popover.Root>

<style>
  :global(.token-popover) {
    z-index: 30;
    width: min(18rem, 100vw - 1rem);
    max-height: var(--bits-popover-content-available-height);
    padding: 0.4rem;
    overflow-y: auto;
    border: 1px solid var(--line);
    border-radius: var(--radius);
    outline: none;
    background: var(--card);
    box-shadow: var(--shadow);
    font: 0.8125rem/1.4 var(--sans);
  }

  .head {
    gap: 0;
    padding: 0.15rem 0 0.45rem 0.5rem;
  }

  small {
    display: block;
  }

  .hint {
    padding: 0.45rem 0.5rem 0.15rem;
  }

  ul {
    gap: 2px;
  }

  button {
    --bar: var(--hover);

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
    gap: 0.15rem;
    font-size: 0.6875rem;
  }
</style>
