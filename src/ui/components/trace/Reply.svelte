<!--
@component The one view of a trace. Without its callbacks it is read-only. While a trace runs, pass
copies in which each stage that changed is a new object: only those are redrawn.
-->
<script lang="ts">
  import type { ComponentProps } from 'svelte';
  import { fullTokens } from '../../../reflection/trace.ts';
  import Lazy from '../Lazy.svelte';
  import Attempts from './Attempts.svelte';
  import { describeCost } from './captions.ts';
  import Critique from './Critique.svelte';
  import Fold from './Fold.svelte';
  import GatePanel from './GatePanel.svelte';
  import Legend from './Legend.svelte';
  import { draftOf, rivalOf, stagesOf } from '../../../reflection/stages.ts';
  import StepTree from './StepTree.svelte';
  import Summary from './Summary.svelte';
  import Thinking from './Thinking.svelte';
  import Timeline from './Timeline.svelte';
  import Versions from './Versions.svelte';

  type Props = ComponentProps<typeof Versions> & Omit<ComponentProps<typeof GatePanel>, 'tokens'>;

  let { trace, question, showDoubt, threshold, onThreshold, isLesson, ...rest }: Props = $props();

  const draft = $derived(draftOf(trace));
  const draftTokens = $derived(draft ? fullTokens(draft) : []);
  const hasTokens = $derived(trace.stages.some(({ tokens }) => tokens.length > 0));

  /** Shown while it is written, and when the person must weigh the revision that it led to. */
  const critique = $derived(
    trace.stages.findLast(
      ({ id, stage }) =>
        (stage === 'critique' || stage === 'judge') &&
        (!trace.outcome || id === rivalOf(trace)?.parentId),
    ),
  );

  const toggled = $state<Record<string, boolean>>({});
  /** A live panel is open while the trace runs, and then makes way for the answer. */
  const panels = $derived(
    [
      { label: 'Attempts', body: attempts, has: stagesOf(trace, 'sample'), isLive: true },
      { label: 'Tree', body: tree, has: stagesOf(trace, 'step'), isLive: true },
      { label: 'Steps', body: steps, has: trace.stages, isLive: false },
      { label: 'Entropy chart', body: chart, has: draftTokens, isLive: false },
    ]
      .filter(({ has }) => has.length > 0)
      .map((panel) => ({
        ...panel,
        open:
          toggled[panel.label] ??
          (isLesson ? panel.body === chart : panel.isLive && !trace.outcome),
      })),
  );
</script>

{#snippet attempts()}<Attempts {trace} {question} />{/snippet}
{#snippet tree()}<StepTree {trace} />{/snippet}
{#snippet steps()}<Timeline {trace} />{/snippet}
{#snippet chart()}
  <GatePanel {trace} {question} tokens={draftTokens} {threshold} {onThreshold} {isLesson} />
{/snippet}

<div class="reply" data-outcome={trace.outcome?.kind ?? 'running'}>
  <Thinking {trace} {showDoubt} onBranch={rest.onBranch} />
  {#if draft}<Versions {trace} {question} {showDoubt} {...rest} />{/if}
  {#if critique}<Critique stage={critique} {trace} />{/if}
  <div>
    {#if trace.memory}<Lazy
        load={() => import('../../memory/MemoryUsed.svelte')}
        props={{ memory: trace.memory }}
      />{/if}
    <Summary {trace} />
    <div class="tools">
      <div>
        {#each panels as { label, open } (label)}
          <Fold {label} {open} onToggle={() => (toggled[label] = !open)} />
        {/each}
      </div>
      {#if hasTokens}<span class="cost">{describeCost(trace.stages)}</span>{/if}
      {#if showDoubt && draftTokens.length > 0}<Legend />{/if}
    </div>
  </div>
  {#each panels.filter(({ open }) => open) as { label, body } (label)}
    <!-- One that the person is using does not close under them. -->
    <div class="panel" onfocusin={() => (toggled[label] = true)}>{@render body()}</div>
  {/each}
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
    padding: 0.8rem 0.9rem;
    border-radius: var(--radius);
    background: var(--panel);
  }
</style>
