<!-- @component How much reflection the person will pay for, said as they would say it. -->
<script lang="ts">
  import Segmented from '../components/Segmented.svelte';
  import { preferences } from '../preferences.svelte.ts';
  import Field from './Field.svelte';
  import NumberField from './NumberField.svelte';
  import { THRESHOLD_SETTING } from './numbers.ts';

  const LIMITS = [
    { id: 'replies', label: 'Replies', description: 'A share of the replies' },
    { id: 'time', label: 'Time', description: 'A limit on extra time' },
    { id: 'fixed', label: 'Threshold', description: 'Advanced: a fixed threshold of doubt' },
  ] as const;
  const MOST_PERCENT = { replies: 100, time: 300 };
  const EVEN_ODDS_BITS = 1;

  const { budget, budgetOf, threshold } = $derived(preferences.current);
  const percent = $derived(Math.round(budget * 100));
  const wish = $derived(
    budgetOf === 'replies'
      ? `Reflect on about ${percent}% of replies`
      : `Spend at most ${percent}% extra time`,
  );

  function limitBy(limit: (typeof LIMITS)[number]['id']): void {
    if (limit === 'fixed') return preferences.change({ threshold: EVEN_ODDS_BITS });
    const within = Math.min(budget, MOST_PERCENT[limit] / 100);
    preferences.change({ threshold: null, budgetOf: limit, budget: within });
  }
</script>

<Field label="Budget">
  <Segmented
    label="Budget"
    options={LIMITS}
    value={threshold === null ? budgetOf : 'fixed'}
    onChange={limitBy}
  />
</Field>
{#if threshold === null}
  <Field
    label={wish}
    help="The most doubtful come first. Faults that code finds are mended whatever the budget."
    stacked
  >
    <input
      type="range"
      aria-label="Budget in per cent"
      aria-valuetext={wish}
      min="0"
      max={Math.max(percent, MOST_PERCENT[budgetOf])}
      value={percent}
      oninput={({ currentTarget }) =>
        preferences.change({ budget: currentTarget.valueAsNumber / 100 })}
    />
  </Field>
{:else}
  <NumberField setting={THRESHOLD_SETTING} />
{/if}

<style>
  input {
    height: 1.5rem;
    margin: 0;
  }
</style>
