<!--
@component The one view of a trace. Without its callbacks it is read-only. While a trace runs, pass
copies in which each stage that changed is a new object: only those are redrawn.
-->
<script lang="ts">
  import type { ComponentProps } from 'svelte';
  import { describeCost } from './cost.ts';
  import Critique from './Critique.svelte';
  import Fold from './Fold.svelte';
  import GatePanel from './GatePanel.svelte';
  import Legend from './Legend.svelte';
  import { rivalOf } from './stages.ts';
  import Summary from './Summary.svelte';
  import TimelineStep from './TimelineStep.svelte';
  import Versions from './Versions.svelte';

  type Props = ComponentProps<typeof Versions> & ComponentProps<typeof GatePanel>;

  let { trace, question, showDoubt, threshold, onThreshold, ...rest }: Props = $props();

  const hasTokens = $derived(trace.stages.some(({ tokens }) => tokens.length > 0));

  /** Shown while it is written, and when the person must weigh the revision that it led to. */
  const critique = $derived.by(() => {
    if (trace.outcome) return trace.stages.find(({ id }) => id === rivalOf(trace)?.parentId);
    return trace.stages.findLast(({ stage }) => stage === 'critique' || stage === 'judge');
  });

  let open = $state({ steps: false, chart: false });
</script>

<div class="reply" data-outcome={trace.outcome?.kind ?? 'running'}>
  <Versions {trace} {question} {showDoubt} {...rest} />
  {#if critique}<Critique stage={critique} {trace} />{/if}
  <div>
    <Summary {trace} />
    {#if trace.stages.length > 0}
      <div class="tools">
        <div>
          <Fold label="Steps" open={open.steps} onToggle={() => (open.steps = !open.steps)} />
          {#if hasTokens}
            <Fold
              label="Entropy chart"
              open={open.chart}
              onToggle={() => (open.chart = !open.chart)}
            />
          {/if}
        </div>
        {#if hasTokens}
          <span class="cost">{describeCost(trace.stages)}</span>
          {#if showDoubt}<Legend />{/if}
        {/if}
      </div>
    {/if}
  </div>
  {#if open.steps}
    <ol class="panel" aria-label="Steps">
      {#each trace.stages as stage (stage.id)}<TimelineStep {stage} {trace} />{/each}
    </ol>
  {/if}
  {#if open.chart && hasTokens}
    <div class="panel"><GatePanel {trace} {question} {threshold} {onThreshold} /></div>
  {/if}
</div>

<style>
  .reply {
    position: relative;
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    gap: 0.6rem;
  }

  .tools {
    display: flex;
    flex-wrap: wrap;
    align-items: center;
    gap: 0 0.5rem;

    > div {
      margin-left: -0.25rem;
    }
  }

  .cost {
    flex: 1 0 auto;
    color: var(--ink-soft);
    font-size: 0.75rem;
    font-variant-numeric: tabular-nums;
  }

  .panel {
    margin: 0;
    padding: 0.8rem 0.9rem;
    border-radius: var(--radius);
    background: var(--panel);
    list-style: none;
  }
</style>
