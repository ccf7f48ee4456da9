<script lang="ts">
  import { STATE_NAMES, type RunState } from './runs.svelte.ts';

  let { state }: { state: RunState } = $props();
</script>

<span class={state}>{STATE_NAMES[state]}</span>

<style>
  span {
    display: inline-flex;
    flex: none;
    align-items: center;
    gap: 0.4rem;
    color: var(--ink);
    font-size: 0.8125rem;
    font-weight: 500;

    &::before {
      content: '';
      width: 0.45rem;
      height: 0.45rem;
      border-radius: 50%;
      background: var(--dot, var(--line-strong));
    }
  }

  .finished {
    --dot: var(--revision);
  }

  .running,
  .elsewhere {
    --dot: var(--draft);
  }

  .failed {
    --dot: var(--danger);
  }
</style>
