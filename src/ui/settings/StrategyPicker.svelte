<script lang="ts">
  import { choiceOf, CHOICES } from '../../store/chat/strategy-choices.ts';
  import Segmented from '../components/Segmented.svelte';
  import { preferences } from '../preferences.svelte.ts';

  const chosen = $derived(choiceOf(preferences.current.strategy));
</script>

<h3 class="eyebrow">Strategy</h3>
<div>
  <Segmented
    label="Strategy"
    options={CHOICES}
    value={chosen.id}
    onChange={(strategy) => preferences.change({ strategy })}
  />
</div>
<p aria-live="polite">{chosen.description}</p>

<style>
  div :global([role='radiogroup']) {
    display: grid;
    grid-template-columns: repeat(auto-fill, minmax(5.25rem, 1fr));
    gap: 2px;
    text-align: center;

    :global(label) {
      padding: 0.4rem 0;
    }
  }

  /* Room for the longest, so that what is below holds still. */
  p {
    min-height: 2lh;
    margin: 0;
    font-size: 0.8125rem;
  }
</style>
