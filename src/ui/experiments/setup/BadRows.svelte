<script lang="ts">
  import { describeProblem, plural, type Problem } from '../../../formats/questions/table.ts';
  import Pager from '../parts/Pager.svelte';
  import { withoutFlags } from './wording.ts';

  let { problems, skipped = $bindable() }: { problems: Problem[]; skipped: boolean } = $props();

  const PAGE = 8;
  let start = $state(0);
</script>

<div role="group" aria-label="Bad rows">
  <strong>{plural(problems.length, 'row')} cannot be used</strong>
  <ul>
    {#each problems.slice(start, start + PAGE) as problem (problem)}
      <li>{withoutFlags(describeProblem(problem))}</li>
    {/each}
  </ul>
  {#if problems.length > PAGE}
    <Pager unit="rows" {start} size={PAGE} count={problems.length} onMove={(to) => (start = to)} />
  {/if}
  <label>
    <input type="checkbox" bind:checked={skipped} />
    Go on without {problems.length === 1 ? 'this row' : 'these rows'}
  </label>
</div>

<style>
  div {
    display: grid;
    gap: 0.4rem;
    padding: 0.75rem 1rem;
    border: 1px solid color-mix(in srgb, var(--doubt) 35%, var(--line));
    border-radius: var(--radius);
    background: color-mix(in srgb, var(--doubt) 5%, var(--card));
    font-size: 0.875rem;
  }

  strong {
    font-weight: 600;
  }

  ul {
    margin: 0;
    padding-left: 1.1rem;
    font-size: 0.8125rem;
    overflow-wrap: anywhere;
  }

  label {
    font-weight: 500;
  }
</style>
