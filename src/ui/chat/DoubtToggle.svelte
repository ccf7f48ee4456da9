<script lang="ts">
  import { preferences } from '../preferences.svelte.ts';

  const { showDoubt } = $derived(preferences.current);
</script>

<button
  class="button quiet small"
  aria-label="Show doubt"
  aria-pressed={showDoubt}
  title={showDoubt ? 'Hide the tint on doubtful words' : 'Tint doubtful words'}
  onclick={() => preferences.change({ showDoubt: !showDoubt })}
>
  <span class={{ tinted: showDoubt }}>Doubt</span>
</button>

<style>
  span {
    padding: 0 0.2rem;
  }
</style>
