<script lang="ts">
  import { DEFAULT_PREFERENCES, type Preferences } from '../../store/settings/preferences.ts';
  import { preferences } from '../preferences.svelte.ts';

  let { keys }: { keys: (keyof Preferences)[] } = $props();

  function reset(): void {
    preferences.change(Object.fromEntries(keys.map((key) => [key, DEFAULT_PREFERENCES[key]])));
  }
</script>

<div class="button-row">
  <button class="button small" onclick={reset}>Reset the numbers</button>
</div>
