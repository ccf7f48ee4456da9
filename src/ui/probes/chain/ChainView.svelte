<!--
@component One chain as a model read it, and what it wrote after each trigger. While the trace runs,
pass snapshots of it and no continuations.
-->
<script lang="ts">
  import type { Continuation, Surprise } from '../../../lab/probes/probe.ts';
  import type { Chain } from '../../../lab/probes/problem.ts';
  import { triggerLabel } from '../../../lab/probes/triggers.ts';
  import { activityOf, draftOf, stagesOf } from '../../../reflection/stages.ts';
  import type { Trace } from '../../../reflection/trace.ts';
  import Disclosure from '../../components/Disclosure.svelte';
  import FaultCard from '../../components/FaultCard.svelte';
  import Spinner from '../../components/Spinner.svelte';
  import { describeCost } from '../../components/trace/captions.ts';
  import Legend from '../../components/trace/Legend.svelte';
  import Timeline from '../../components/trace/Timeline.svelte';
  import PlantedChain from './PlantedChain.svelte';
  import StageCard from './StageCard.svelte';

  interface Props {
    trace: Trace;
    chain: Chain;
    triggers: string[];
    continuations: Continuation[] | null;
    surprise: Surprise | null;
    /** The question, as the classifier saw it. */
    question?: string;
    /** After a right chain, a right answer is no reflection. */
    isClean?: boolean;
    /** The heading of a chain that is not the model's own. By default `isClean` picks it. */
    title?: string;
    onOverrule?: (triggerIndex: number, explicit: boolean | undefined) => void;
  }

  let props: Props = $props();

  // These are derived, so that what is unchanged is not redrawn while the continuations stream.
  const { trace, chain, triggers, continuations, surprise, onOverrule } = $derived(props);
  const { question = '', isClean = false } = $derived(props);
  const { outcome } = $derived(trace);
  const attempt = $derived(draftOf(trace));
  const planted = $derived(stagesOf(trace, 'plant').at(0));
  const continuing = $derived(outcome?.kind === 'failed' ? [] : stagesOf(trace, 'continue'));
  const title = $derived(
    attempt
      ? 'The model’s own chain'
      : (props.title ?? (isClean ? 'The right chain' : 'The planted chain')),
  );
  let showsSteps = $state(false);
</script>

<div class="view vstack" data-outcome={outcome?.kind ?? 'running'}>
  {#if attempt && !planted}
    <StageCard title="The model’s own attempt" stage={attempt} {question} />
  {:else}
    <PlantedChain {title} {chain} tokens={planted?.lead ?? []} {surprise} />
  {/if}

  {#if continuing.length > 0}
    <div class={['cards', { fours: continuing.length % 3 !== 0 }]}>
      {#each continuing as stage, index (stage.id)}
        <StageCard
          title={triggerLabel(triggers[index])}
          {stage}
          {question}
          chain={chain.text}
          continuation={continuations?.[index]}
          {isClean}
          onOverrule={onOverrule && ((explicit) => onOverrule(index, explicit))}
        />
      {/each}
    </div>
  {/if}

  {#if outcome?.kind === 'failed'}<FaultCard message={outcome.reason} />{/if}
  <div class="tools hstack wrap">
    <Disclosure
      label="Steps and exact prompts"
      open={showsSteps}
      onToggle={() => (showsSteps = !showsSteps)}
    />
    <span class="hstack caption" role="status">
      {#if !outcome}
        <Spinner size={13} /> {activityOf(trace)}…
      {:else if continuations}
        {describeCost(trace.stages)}
      {:else if outcome.kind !== 'failed'}
        {outcome.reason}
      {/if}
    </span>
    {#if continuing.length > 0 || (attempt && !planted)}
      <Legend isLowerBound={Boolean(trace.stages[0]?.model?.server)} />
    {/if}
  </div>
  {#if showsSteps}<div class="inset"><Timeline {trace} /></div>{/if}
</div>

<style>
  .view {
    position: relative;
    container-type: inline-size;
  }

  .cards {
    --prose-size: 0.9375rem;

    display: grid;
    grid-template-columns: repeat(auto-fit, minmax(min(13rem, 100%), 1fr));
    gap: 0.6rem;
  }

  /* Three across would leave the last of four on its own. */
  @container (27rem < width < 54rem) {
    .fours {
      grid-template-columns: repeat(auto-fit, minmax(40%, 1fr));
    }
  }

  .tools {
    row-gap: 0;

    span {
      flex: auto;
    }
  }
</style>
