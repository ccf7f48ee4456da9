<!-- @component A box of limited height that keeps the end of live text in view. -->
<script lang="ts">
  import type { Snippet } from 'svelte';

  interface Props {
    label: string;
    live: boolean;
    height: string;
    children: Snippet;
  }

  let { label, live, height, children }: Props = $props();
</script>

<!-- svelte-ignore a11y_no_noninteractive_tabindex (the keyboard must be able to scroll it) -->
<div
  class={['tail', { live }]}
  role="group"
  aria-label={label}
  tabindex="0"
  style:max-height={height}
>
  <div>{@render children()}</div>
</div>

<style>
  .tail {
    position: relative;
    overflow-y: auto;
    scrollbar-width: thin;
  }

  /* A reversed column stays scrolled to its end until the user scrolls up. */
  .live {
    display: flex;
    flex-direction: column-reverse;
  }
</style>
