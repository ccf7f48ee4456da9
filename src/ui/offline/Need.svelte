<!-- @component One thing that working offline needs, and the way to get it. -->
<script lang="ts">
  import CircleCheck from '@lucide/svelte/icons/circle-check';
  import CircleDashed from '@lucide/svelte/icons/circle-dashed';
  import type { Snippet } from 'svelte';

  interface Props {
    name: string;
    isMet: boolean;
    action?: { label: string; run: () => void } | null;
    children: Snippet;
  }

  let { name, isMet, action, children }: Props = $props();
</script>

<li aria-label={name}>
  {#if isMet}
    <CircleCheck size={17} color="var(--revision)" />
  {:else}
    <CircleDashed size={17} color="var(--doubt)" />
  {/if}
  <div class="words">
    <strong>{name}</strong>
    {@render children()}
  </div>
  {#if action}<button class="button small" onclick={action.run}>{action.label}</button>{/if}
</li>

<style>
  li {
    display: grid;
    grid-template-columns: auto minmax(0, 1fr) auto;
    align-items: start;
    gap: 0.65rem;
    padding-block: 0.7rem;
    border-top: 1px solid var(--line);

    > :global(svg) {
      margin-top: 0.15rem;
    }
  }

  .words {
    display: grid;
    gap: 0.2rem;
    color: var(--ink-soft);
    font-size: 0.8125rem;
    overflow-wrap: anywhere;
  }

  strong {
    color: var(--ink);
    font-size: 0.875rem;
    font-weight: 500;
  }
</style>
