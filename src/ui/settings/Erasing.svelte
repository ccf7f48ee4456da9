<!-- @component Replaces the app until everything is erased, or the user gives up. -->
<script lang="ts">
  import { messageOf } from '../../engine/fault.ts';
  import { finishErasing, stopErasing } from '../../store/settings/erase.ts';
  import FaultCard from '../components/FaultCard.svelte';

  let { onErased }: { onErased: () => void } = $props();

  let fault = $state<string | null>(null);

  function erase(): void {
    fault = null;
    finishErasing().then(onErased, (error: unknown) => (fault = messageOf(error)));
  }

  function giveUp(): void {
    stopErasing();
    location.reload();
  }

  erase();
</script>

<main class="column">
  <h1>Erasing everything</h1>
  {#if fault === null}
    <p role="status">If this takes more than a moment, close the app’s other tabs and windows.</p>
  {:else}
    <FaultCard message="Not everything could be erased. {fault}">
      <button class="button primary small" onclick={erase}>Try again</button>
      <button class="button small" onclick={giveUp}>Leave the rest, and open the app</button>
    </FaultCard>
  {/if}
</main>

<style>
  main {
    max-width: 38rem;
    padding-top: clamp(2rem, 12vh, 6rem);
  }

  h1 {
    font: 600 1.75rem/1.2 var(--serif);
  }
</style>
