<script lang="ts">
  import Check from '@lucide/svelte/icons/check';
  import type { Snippet } from 'svelte';
  import Badge from './Badge.svelte';

  interface Props {
    name: string;
    badge?: string;
    current: boolean;
    onPick: () => void;
    children: Snippet;
  }

  let { name, badge, current, onPick, children }: Props = $props();
</script>

<button aria-current={current} onclick={onPick}>
  <span class="name">
    <strong class="truncated">{name}</strong>
    {#if badge}<Badge text={badge} />{/if}
    {#if current}<Check size={16} />{/if}
  </span>
  {@render children()}
</button>

<style>
  button {
    padding: 0.7rem 0.9rem;
    border: 1px solid var(--line);
    border-radius: var(--radius);
    background: var(--card);
    font-size: 0.875rem;
    text-align: start;
    overflow-wrap: anywhere;
    cursor: pointer;

    &:hover {
      border-color: var(--line-strong);
    }

    &[aria-current='true'] {
      border-color: var(--accent);
    }
  }

  .name {
    display: flex;
    align-items: center;
    gap: 0.5rem;

    :global(svg) {
      flex: none;
      margin-left: auto;
    }
  }

  strong {
    font-size: 0.9375rem;
    font-weight: 600;
  }
</style>
