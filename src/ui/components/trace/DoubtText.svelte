<!--
@component Tinted text whose tokens open their alternatives. The tokens are plain spans, so a screen
reader reads prose; the whole text is one tab stop, and the arrow keys move through it.
-->
<script lang="ts">
  import type { Snippet } from 'svelte';
  import type { Alternative, Token } from '../../../engine/model.ts';
  import Markdown from '../markdown/Markdown.svelte';
  import { describeBits, showWhitespace, type TokenMark } from './doubt.ts';
  import TokenPopover from './TokenPopover.svelte';

  interface Props {
    label: string;
    text: string;
    tokens: Token[];
    /** Whether the tokens came from a server, which lists only its likeliest tokens. */
    isLowerBound?: boolean;
    marks: TokenMark[];
    onBranch?: (index: number, alternative: Alternative) => void;
    /** Draws the text and its marks, where it is not to be read as Markdown. */
    children?: Snippet;
  }

  let { label, text, tokens, isLowerBound = false, marks, onBranch, children }: Props = $props();

  const hintId = $props.id();
  let root: HTMLElement;
  /** The index in `marks` of the current token. */
  let cursor = $state<number | null>(null);
  let isOpen = $state(false);

  const mark = $derived(cursor === null ? undefined : marks.at(cursor));
  const anchor = $derived(mark && spanNear(mark.id));

  $effect(() => {
    const span = anchor;
    span?.setAttribute('data-current', '');
    return () => span?.removeAttribute('data-current');
  });

  /** Markup and line breaks have no span of their own, and a formula has one for all its tokens. */
  function spanNear(id: number): HTMLElement | undefined {
    const distance = (span: HTMLElement): number => Math.abs(Number(span.dataset.mark) - id);
    const spans = [...root.querySelectorAll<HTMLElement>('[data-mark]')];
    return spans.reduce((a, b) => (distance(b) < distance(a) ? b : a), spans[0]);
  }

  function moveTo(wanted: number): void {
    cursor = Math.max(0, Math.min(marks.length - 1, wanted));
    anchor?.scrollIntoView({ block: 'nearest', inline: 'nearest' });
  }

  function mostDoubtful(): number {
    return marks.reduce((best, { weight }, at) => (weight > marks[best].weight ? at : best), 0);
  }

  function onkeydown(event: KeyboardEvent): void {
    if (event.target !== root || event.altKey || event.ctrlKey || event.metaKey) return;
    const from = cursor ?? mostDoubtful();
    const moves: Record<string, number | undefined> = {
      ArrowLeft: from - 1,
      ArrowRight: from + 1,
      Home: 0,
      End: Infinity,
      Enter: from,
    };
    const to = moves[event.key];
    if (to === undefined || event.shiftKey) return;
    event.preventDefault();
    moveTo(to);
    isOpen = event.key === 'Enter';
  }

  function onfocus(): void {
    if (root.matches(':focus-visible')) cursor ??= mostDoubtful();
  }

  function onclick(event: MouseEvent): void {
    const span = (event.target as Element).closest<HTMLElement>('[data-mark]');
    if (!span || span.closest('a') || getSelection()?.isCollapsed === false) return;
    cursor = marks.findIndex(({ id }) => id === Number(span.dataset.mark));
    isOpen = true;
  }

  function pick(alternative: Alternative): void {
    isOpen = false;
    onBranch?.(mark!.id, alternative);
  }
</script>

<!-- svelte-ignore a11y_no_noninteractive_tabindex, a11y_no_noninteractive_element_interactions -->
<div
  bind:this={root}
  class={['text', { open: isOpen }]}
  role="group"
  tabindex="0"
  aria-label={label}
  aria-describedby={hintId}
  {onfocus}
  {onkeydown}
  {onclick}
>
  {#if children}{@render children()}{:else}<Markdown {text} {marks} />{/if}
</div>
<p id={hintId} class="hint">Arrows move between tokens; Enter opens one.</p>
<span class="visually-hidden" aria-live="polite">
  {#if mark && !isOpen}
    {tokens[mark.id].text.trim() || showWhitespace(tokens[mark.id].text)},
    {describeBits(tokens[mark.id], mark, isLowerBound, 1)}
  {/if}
</span>
{#if isOpen && mark && anchor}
  <TokenPopover
    {anchor}
    token={tokens[mark.id]}
    {mark}
    {isLowerBound}
    onStep={(by) => moveTo(cursor! + by)}
    onPick={onBranch && pick}
    onClose={() => (isOpen = false)}
    onLeave={() => document.activeElement === document.body && root?.focus({ preventScroll: true })}
  />
{/if}

<style>
  .text {
    border-radius: 2px;
    outline-offset: 5px;

    :global([data-mark]) {
      cursor: pointer;
    }

    @media (hover: hover) {
      :global([data-mark]:hover) {
        border-radius: 2px;
        outline: 1px solid var(--line-strong);
      }
    }

    &:is(:focus-visible, .open) :global([data-mark][data-current]) {
      border-radius: 2px;
      outline: 2px solid var(--ink);
    }
  }

  .hint {
    display: none;
    position: absolute;
    z-index: 1;
    margin: 0.6rem 0 0;
    padding: 0.2rem 0.5rem;
    border-radius: var(--radius-small);
    background: var(--accent);
    color: var(--on-accent);
    font: 0.75rem var(--sans);
    pointer-events: none;
  }

  .text:focus-visible + .hint {
    display: block;
  }
</style>
