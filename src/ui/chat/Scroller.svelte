<script lang="ts">
  import ArrowDown from '@lucide/svelte/icons/arrow-down';
  import type { Snippet } from 'svelte';

  /** Keeps the end in view as the content grows, until the person scrolls up or opens something. */
  let { streaming, children }: { streaming: boolean; children: Snippet } = $props();

  const NEAR_END_PX = 48;

  let frame: HTMLElement;
  let [frameHeight, contentHeight] = $state([0, 0]);
  let following = $state(true);
  let atEnd = $state(true);
  let lastTop = 0;

  $effect(() => {
    if (streaming) following = true;
  });

  $effect(() => {
    void [frameHeight, contentHeight];
    if (following) frame.scrollTop = frame.scrollHeight;
    measure();
  });

  function measure(): number {
    const gap = frame.scrollHeight - frame.scrollTop - frame.clientHeight;
    atEnd = gap < NEAR_END_PX;
    return gap;
  }

  function onscroll(): void {
    // Content that shrinks also moves the top up, but it leaves no gap.
    const gap = measure();
    if (frame.scrollTop < lastTop && gap > 2) following = false;
    else if (frame.scrollTop > lastTop && gap < NEAR_END_PX && streaming) following = true;
    lastTop = frame.scrollTop;
  }

  function onclickcapture(): void {
    following = false;
  }
</script>

<div class="scroller" bind:this={frame} bind:clientHeight={frameHeight} {onscroll} {onclickcapture}>
  <div class="column" bind:offsetHeight={contentHeight}>{@render children()}</div>
</div>
{#if !atEnd && !following}
  <button class="button icon" aria-label="Go to the end" onclick={() => (following = true)}>
    <ArrowDown size={16} />
  </button>
{/if}

<style>
  .column {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    gap: 0.5rem;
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
