<script lang="ts">
  import X from '@lucide/svelte/icons/x';
  import { notices } from '../notices.svelte.ts';
  import IconButton from '../parts/IconButton.svelte';
</script>

<section aria-label="Notices" aria-live="polite">
  {#each notices as [message, { tone, action }] (message)}
    <div class={['notice', tone]} role={tone === 'fault' ? 'alert' : undefined}>
      <p>{message}</p>
      {#if action}
        <button class="button primary small" onclick={action.run}>{action.label}</button>
      {/if}
      <IconButton icon={X} label="Dismiss" onclick={() => notices.delete(message)} />
    </div>
  {/each}
</section>

<style>
  section {
    position: fixed;
    z-index: 50;
    top: 3.5rem;
    right: 0.75rem;
    display: grid;
    gap: 0.5rem;
    max-width: min(28rem, 100vw - 1.5rem);
    pointer-events: auto;
  }

  .notice {
    display: flex;
    align-items: center;
    gap: 0.5rem;
    padding: 0.6rem 0.6rem 0.6rem 1rem;
    border: 1px solid var(--line);
    border-radius: var(--radius);
    background: var(--card);
    box-shadow: var(--shadow);
    font-size: 0.875rem;
  }

  .fault {
    border-color: var(--danger);
  }

  p {
    flex: 1;
    margin: 0;
    overflow-wrap: anywhere;
  }
</style>
