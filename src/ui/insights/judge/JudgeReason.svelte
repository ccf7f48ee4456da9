<!-- @component What the judge said of one reply, if it has read it. -->
<script lang="ts">
  import { verdictOf, type Judgement } from '../../../lab/insights/judging/judgement.ts';
  import { displayName } from '../../../engine/hosts/browser/catalogue.ts';
  import { loadJudgements } from '../../../store/insights/judgements.ts';
  import { stored } from '../../stored.svelte.ts';

  let { traceId }: { traceId: string } = $props();

  const saved = stored(() => loadJudgements.bind(null, [traceId]));
  const judgement = $derived(saved.current?.find((row) => row.traceId === traceId));

  function summaryOf(row: Judgement): string {
    if (row.obstacle === 'same') return 'was not asked: the two versions are the same.';
    if (row.obstacle === 'too-long') return 'has no room to read both versions.';
    const verdict = verdictOf(row);
    return verdict
      ? `picked the ${verdict} in both orders.`
      : 'changed its pick with the order, so there is no verdict.';
  }
</script>

{#if judgement}
  <div role="group" aria-label="The judge’s reasons">
    <strong>The judge, {displayName(judgement.judge.id)}, {summaryOf(judgement)}</strong>
    {#each judgement.readings as { first, winner, reason } (first)}
      <p>
        <small>With the {first} as A, it picked the {winner}</small>
        <span dir="auto">{reason}</span>
      </p>
    {/each}
  </div>
{/if}

<style>
  div {
    padding: 0.7rem 0.9rem;
    border-left: 2px solid var(--critique);
    border-radius: 0 var(--radius) var(--radius) 0;
    background: var(--panel);
    overflow-wrap: anywhere;
  }

  strong {
    font-size: 0.8125rem;
    font-weight: 600;
  }

  p {
    display: grid;
    margin: 0.45rem 0 0;
  }

  small {
    color: var(--ink-soft);
    font-size: 0.75rem;
  }

  span {
    font-family: var(--serif);
  }
</style>
