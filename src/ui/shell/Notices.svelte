<script lang="ts" module>
  import X from '@lucide/svelte/icons/x';
  import IconButton from '../components/IconButton.svelte';
  import { pool } from '../models/shared-pool.ts';
  import { critic, generator } from '../models/slots.svelte.ts';
  import { notices } from '../notices.svelte.ts';

  /** Whether this tab wants a model, and must wait for another tab that has some loaded. */
  let isWaiting = $state(false);

  pool.lease.onChange = (state) => {
    isWaiting = state === 'waiting';
    if (state !== 'taken') return;
    // The chat's models queue again, and so come back when the other tab closes.
    for (const slot of [generator, critic]) {
      if (slot.state.status === 'ready') void slot.load(slot.state.spec);
    }
  };
</script>

<section aria-label="Notices" aria-live="polite">
  {#if isWaiting}
    <div class="notice hstack text-md">
      <p class="grow">
        Another tab is using the models. Close it, or take over now, which stops any reply or run
        there.
      </p>
      <button class="button primary small" onclick={() => pool.lease.takeOver()}>
        Use this tab
      </button>
    </div>
  {/if}
  {#each notices as [message, { tone, action }] (message)}
    <div class="notice hstack text-md" role={tone === 'fault' ? 'alert' : undefined}>
      <p class="grow break-words">{message}</p>
      {#if action}
        <button class="button primary small" onclick={action.run}>{action.label}</button>
      {/if}
      <IconButton icon={X} label="Dismiss" onclick={() => notices.delete(message)} />
    </div>
  {/each}
</section>

<style>
  .notice {
    padding: 0.4rem 0.75rem 0.4rem 1.1rem;
    border-bottom: 1px solid var(--line);
    background: color-mix(in srgb, var(--hue, var(--draft)) 9%, var(--page));
  }

  [role='alert'] {
    --hue: var(--danger);
  }

  .button {
    flex: none;
  }
</style>
