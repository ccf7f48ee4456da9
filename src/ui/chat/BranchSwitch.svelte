<!-- @component Steps between a message and the others that have the same parent. -->
<script lang="ts">
  import ChevronLeft from '@lucide/svelte/icons/chevron-left';
  import ChevronRight from '@lucide/svelte/icons/chevron-right';
  import { openBranch } from '../../store/chat/conversations.ts';
  import type { Turn } from '../../store/chat/message-tree.ts';
  import IconButton from '../components/IconButton.svelte';
  import { attempt } from '../notices.svelte.ts';

  let { turn, noun }: { turn: Turn; noun: string } = $props();

  const index = $derived(turn.siblings.indexOf(turn.message));
  const count = $derived(turn.siblings.length);

  function move(step: number): void {
    void attempt('switch branches', openBranch(turn.siblings[(index + step + count) % count]));
  }
</script>

{#if count > 1}
  <div class="caption numeric" data-repeats>
    <IconButton icon={ChevronLeft} label="Previous {noun}" onclick={() => move(-1)} />
    <span aria-live="polite">{index + 1} of {count}</span>
    <IconButton icon={ChevronRight} label="Next {noun}" onclick={() => move(1)} />
  </div>
{/if}

<style>
  div {
    display: flex;
    align-items: center;
  }
</style>
