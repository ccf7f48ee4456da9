<script lang="ts">
  import ChevronLeft from '@lucide/svelte/icons/chevron-left';
  import ChevronRight from '@lucide/svelte/icons/chevron-right';
  import { formatCount } from '../format.ts';
  import IconButton from './IconButton.svelte';

  interface Props {
    /** What one step moves by, as in "Next page". */
    unit: string;
    /** The index of the first entry on show. */
    start: number;
    size: number;
    count: number;
    onMove: (start: number) => void;
  }

  let { unit, start, size, count, onMove }: Props = $props();
  const end = $derived(Math.min(start + size, count));
</script>

<div class="hstack gap-xs muted text-sm numeric" data-repeats>
  <span role="status">
    {formatCount(start + 1)}{end > start + 1 ? ` to ${formatCount(end)}` : ''} of {formatCount(
      count,
    )}
  </span>
  <IconButton
    icon={ChevronLeft}
    label="Previous {unit}"
    aria-disabled={start === 0}
    onclick={() => start > 0 && onMove(start - size)}
  />
  <IconButton
    icon={ChevronRight}
    label="Next {unit}"
    aria-disabled={end === count}
    onclick={() => end < count && onMove(end)}
  />
</div>

<style>
  div {
    justify-content: end;

    :global([aria-disabled='true']) {
      opacity: 0.35;
      cursor: default;
    }
  }
</style>
