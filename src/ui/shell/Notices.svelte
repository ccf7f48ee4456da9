<script lang="ts">
  import X from '@lucide/svelte/icons/x';
  import { notices } from '../notices.svelte.ts';
  import IconButton from '../parts/IconButton.svelte';
</script>

<section aria-label="Notices" aria-live="polite">
  {#each notices as [message, { tone, action }] (message)}
    <div class="notice" role={tone === 'fault' ? 'alert' : undefined}>
      <p>{message}</p>
      {#if action}
        <button class="button primary small" onclick={action.run}>{action.label}</button>
      {/if}
      <IconButton icon={X} label="Dismiss" onclick={() => notices.delete(message)} />
    </div>
  {/each}
</section>

<style>
  .notice {
    display: flex;
    align-items: center;
    gap: 0.5rem;
    padding: 0.4rem 0.75rem 0.4rem 1.1rem;
    border-bottom: 1px solid var(--line);
    background: color-mix(in srgb, var(--hue, var(--draft)) 9%, var(--page));
    font-size: 0.875rem;
  }

  [role='alert'] {
    --hue: var(--danger);
  }

  p {
    flex: 1;
    margin: 0;
    overflow-wrap: anywhere;
  }
</style>
