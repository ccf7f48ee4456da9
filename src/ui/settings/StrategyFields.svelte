<script lang="ts">
  import { findStrategy, STRATEGIES } from '../../reflection/strategies/index.ts';
  import Segmented from '../parts/Segmented.svelte';
  import { preferences } from '../preferences.svelte.ts';
  import Field from './Field.svelte';

  const FEEDBACKS = [
    { id: 'none', label: 'None' },
    { id: 'judge', label: 'A judge' },
  ] as const;

  const strategy = $derived(findStrategy(preferences.current.strategy));
</script>

<Field label="Strategy" help={strategy.description}>
  <select
    class="input"
    aria-label="Strategy"
    bind:value={() => strategy.id, (id) => preferences.change({ strategy: id })}
  >
    {#each STRATEGIES as { id, label } (id)}<option value={id}>{label}</option>{/each}
  </select>
</Field>
{#if strategy.uses.includes('feedback')}
  <Field label="Feedback" help="What the model hears between rounds. The judge is the critic.">
    <Segmented
      label="Feedback"
      options={FEEDBACKS}
      value={preferences.current.feedback}
      onChange={(feedback) => preferences.change({ feedback })}
    />
  </Field>
{/if}

<style>
  select {
    flex: none;
    min-width: 5.75rem;
    font-weight: 400;
  }
</style>
