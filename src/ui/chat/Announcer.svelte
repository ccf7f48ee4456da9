<script lang="ts">
  import { untrack } from 'svelte';
  import { narrator } from './narrator.ts';
  import type { Run } from './run.svelte.ts';

  let { run }: { run: Run | undefined } = $props();

  let lines = $state.raw<string[]>([]);

  $effect(() => {
    const followed = run;
    if (!followed) return;
    const narrate = narrator(followed.held);
    lines = [];
    $effect(() => {
      const fresh = followed.trace ? narrate(followed.trace) : [];
      if (fresh.length > 0) lines = [...untrack(() => lines), ...fresh];
    });
  });
</script>

<div class="visually-hidden" role="log" aria-label="The reply, as it is written" aria-live="polite">
  {#each lines as line, index (index)}<p>{line}</p>{/each}
</div>

<style>
  div {
    top: 0;
  }
</style>
