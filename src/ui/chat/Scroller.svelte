<!-- @component Scrolls a thread: it follows a streaming reply, and otherwise holds its place. -->
<script lang="ts">
  import ArrowDown from '@lucide/svelte/icons/arrow-down';
  import { untrack, type Snippet } from 'svelte';
  import { on } from 'svelte/events';

  interface Props {
    streaming: boolean;
    /** Whether the end is kept in view, as it is until the user scrolls up or opens something. */
    following: boolean;
    /** Called as the user scrolls towards the top (-1) or the bottom (1), and is nearly there. */
    onApproach: (direction: -1 | 1) => void;
    children: Snippet;
  }

  let { streaming, following = $bindable(), onApproach, children }: Props = $props();

  const NEAR_END_PX = 48;
  const APPROACH_PX = 600;

  let frame: HTMLElement;
  let [frameHeight, contentHeight] = $state([0, 0]);
  let atEnd = $state(true);
  let lastTop = 0;
  /** The scroll anchor: a message in view, its offset, and the scroll position at that time. */
  let anchor: { element: HTMLElement; offset: number; top: number } | undefined;

  $effect(() => {
    if (streaming) untrack(() => (following = true));
  });

  $effect(() => {
    void [frameHeight, contentHeight];
    if (following) frame.scrollTop = frame.scrollHeight;
    else keepPlace();
    measure();
  });

  /** Scroll anchoring by hand, because not every browser has it: messages above may come and go. */
  export function keepPlace(): void {
    const moved = anchor?.element.isConnected ? anchor.element.offsetTop - anchor.offset : 0;
    if (anchor && moved) {
      frame.scrollTop = anchor.top + moved;
      lastTop = frame.scrollTop;
    }
    setAnchor();
  }

  /** Call this after scrolling from code, so that `onApproach` does not take it for the user. */
  export function stayHere(): void {
    lastTop = frame.scrollTop;
    setAnchor();
  }

  function setAnchor(): void {
    const top = frame.scrollTop;
    const inView = [...frame.querySelectorAll<HTMLElement>('article')].filter(
      ({ offsetTop, offsetHeight }) =>
        offsetTop + offsetHeight > top && offsetTop < top + frameHeight,
    );
    const element = inView.find((message) => message === document.activeElement) ?? inView.at(0);
    anchor = element && { element, offset: element.offsetTop, top };
  }

  function measure(): number {
    const gap = frame.scrollHeight - frame.scrollTop - frame.clientHeight;
    atEnd = gap < NEAR_END_PX;
    return gap;
  }

  function onscroll(): void {
    if (following) setAnchor();
    else keepPlace();
    // Content that shrinks also moves the top up, but it leaves no gap.
    const gap = measure();
    if (frame.scrollTop < lastTop && gap > 2) following = false;
    else if (frame.scrollTop > lastTop && gap < NEAR_END_PX && streaming) following = true;
    if (!following && frame.scrollTop < Math.min(lastTop, APPROACH_PX)) onApproach(-1);
    else if (!following && frame.scrollTop > lastTop && gap < APPROACH_PX) onApproach(1);
    lastTop = frame.scrollTop;
  }

  /** An `onscroll` attribute would still receive a late event after the frame has left the page. */
  const listen = (element: HTMLElement): (() => void) => on(element, 'scroll', onscroll);

  function onclickcapture(): void {
    setAnchor();
    following = false;
  }
</script>

<div
  class="scroller"
  bind:this={frame}
  bind:clientHeight={frameHeight}
  {@attach listen}
  {onclickcapture}
>
  <div class="column vstack" bind:offsetHeight={contentHeight}>{@render children()}</div>
</div>
{#if !atEnd && !following}
  <button class="button icon" aria-label="Go to the end" onclick={() => (following = true)}>
    <ArrowDown size={16} />
  </button>
{/if}

<style>
  .scroller {
    overflow-anchor: none;
  }

  .column {
    padding-block: 0.75rem 2rem;
  }

  button {
    position: absolute;
    bottom: 0.75rem;
    left: 50%;
    border-radius: 50%;
    box-shadow: var(--shadow);
    translate: -50%;
  }
</style>
