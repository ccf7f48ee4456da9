<script lang="ts">
  import type { Snippet } from 'svelte';

  /** A screen reader announces a `mistake` as it appears. */
  let { mistake = false, children }: { mistake?: boolean; children: Snippet } = $props();
</script>

<p role={mistake ? 'alert' : undefined}>{@render children()}</p>

<style>
  p {
    margin: 0;
    color: var(--ink-soft);
    font-size: 0.8125rem;
    overflow-wrap: anywhere;
  }

  [role] {
    color: var(--danger);
  }
</style>
