<script lang="ts">
  import X from '@lucide/svelte/icons/x';
  import { notices } from '../notices.svelte.ts';
  import IconButton from '../components/IconButton.svelte';
  import { otherTab } from './other-tab.svelte.ts';
</script>

<section aria-label="Notices" aria-live="polite">
  {#if otherTab.hasModels}
    <div class="notice">
      <p>
        Another tab is using the models. Close it, or take over now, which stops any reply or run
        there.
      </p>
      <button class="button primary small" onclick={otherTab.takeOver}>Use this tab</button>
    </div>
  {/if}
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

  .button {
    flex: none;
  }

  p {
    flex: 1;
    margin: 0;
    overflow-wrap: anywhere;
  }
</style>
