<script lang="ts">
  import Check from '@lucide/svelte/icons/check';
  import Copy from '@lucide/svelte/icons/copy';

  let { text, label = 'Copy' }: { text: string; label?: string } = $props();

  const NOTICE_MS = 2000;
  let result = $state<'copied' | 'refused' | null>(null);
  let timer: ReturnType<typeof setTimeout> | undefined;

  async function copy(): Promise<void> {
    clearTimeout(timer);
    try {
      await navigator.clipboard.writeText(text);
      result = 'copied';
      timer = setTimeout(() => (result = null), NOTICE_MS);
    } catch {
      result = 'refused';
    }
  }
</script>

<button
  type="button"
  class="button quiet small icon"
  aria-label={label}
  title={label}
  onclick={copy}
>
  {#if result === 'copied'}<Check size={15} />{:else}<Copy size={15} />{/if}
</button>
<span role="status" class={{ 'visually-hidden': result !== 'refused' }}>
  {#if result === 'copied'}
    Copied
  {:else if result === 'refused'}
    The browser refused to copy. Select the text and copy it from there.
  {/if}
</span>

<style>
  span {
    color: var(--danger);
    font: 0.75rem var(--sans);
  }
</style>
