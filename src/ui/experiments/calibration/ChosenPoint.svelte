<script lang="ts">
  import Check from '@lucide/svelte/icons/check';
  import type { ThresholdPoint, ReplayPoint } from '../../../lab/experiments/calibration/curves.ts';
  import { percent, signedPoints } from '../../../lab/runs/labels.ts';
  import type { Preferences } from '../../../store/settings/preferences.ts';
  import { preferences } from '../../preferences.svelte.ts';

  /** There is no point where the run does not show what reflecting would do. */
  let { cut, point, graded }: { cut: ThresholdPoint; point?: ReplayPoint; graded: boolean } =
    $props();

  const figures = $derived({
    Threshold: `${cut.threshold.toFixed(2)} bits`,
    'Reflects on': percent(cut.activation),
    'Points gained': point && signedPoints(point.gain),
    ...(!graded && { Fixes: point?.fixes, Breaks: point?.breaks }),
    Cost: point && `${point.cost.toFixed(2)}×`,
  });

  const percentage = $derived(Math.max(1, Math.round(cut.activation * 100)));
  const setting = $derived({
    strategy: 'auto',
    budget: percentage / 100,
    budgetOf: 'replies',
    threshold: null,
  } satisfies Partial<Preferences>);
  const inUse = $derived(
    Object.entries(setting).every(
      ([name, value]) => preferences.current[name as keyof Preferences] === value,
    ),
  );
</script>

<div class="point" role="group" aria-label="At this threshold">
  <dl>
    {#each Object.entries(figures) as [name, value] (name)}
      <div>
        <dt class="eyebrow">{name}</dt>
        <dd class={{ unknown: value === undefined }}>{value ?? 'Not known'}</dd>
      </div>
    {/each}
  </dl>
  <button
    class="button"
    title="Sets chat to Auto, with a budget of {percentage}% of replies"
    onclick={() => preferences.change(setting)}
  >
    {#if inUse}
      <Check size={15} /> Chat's budget is {percentage}%
    {:else}
      Use {percentage}% as chat's budget
    {/if}
  </button>
</div>

<style>
  .point {
    display: flex;
    flex-wrap: wrap;
    align-items: center;
    gap: 0.6rem 1rem;
    padding: 0.65rem 0.75rem;
    border-radius: var(--radius);
    background: var(--panel);
    font-variant-numeric: tabular-nums;
  }

  dl {
    display: grid;
    flex: 1 1 34rem;
    grid-template-columns: repeat(auto-fit, minmax(5.25rem, 1fr));
    gap: 0.4rem 0.5rem;
    margin: 0;
  }

  dd {
    margin: 0;
    font: 600 1.0625rem / 1.6rem var(--sans);
    font-variant-numeric: inherit;
    white-space: nowrap;
  }

  .unknown {
    color: var(--ink-soft);
    font-size: 0.8125rem;
    font-weight: 400;
  }

  button {
    flex: 0 1 14.5rem;
  }
</style>
