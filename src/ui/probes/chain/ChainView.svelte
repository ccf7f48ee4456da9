<!--
@component One chain as a model read it, and what it wrote after each trigger. While the trace runs,
pass snapshots of it, and no continuations.
-->
<script lang="ts">
  import { explainExplicit } from '../../../lab/probes/explicit/classifier.ts';
  import type { Continuation, Surprise } from '../../../lab/probes/probe.ts';
  import type { Chain } from '../../../lab/probes/problem.ts';
  import { triggerLabel } from '../../../lab/probes/triggers.ts';
  import { activityOf, draftOf, stagesOf } from '../../../reflection/stages.ts';
  import type { Trace } from '../../../reflection/trace.ts';
  import FaultCard from '../../components/FaultCard.svelte';
  import Spinner from '../../components/Spinner.svelte';
  import { describeCost } from '../../components/trace/captions.ts';
  import Disclosure from '../../components/Disclosure.svelte';
  import Legend from '../../components/trace/Legend.svelte';
  import Timeline from '../../components/trace/Timeline.svelte';
  import Judgement from './Judgement.svelte';
  import PlantedChain from './PlantedChain.svelte';
  import Written from './Written.svelte';

  interface Props {
    trace: Trace;
    chain: Chain;
    triggers: string[];
    continuations: Continuation[] | null;
    surprise: Surprise | null;
    /** As the classifier saw it. */
    question?: string;
    /** After a right chain, a right answer is no reflection. */
    isClean?: boolean;
    /** For a chain that is not the model's own, where `isClean` does not say enough. */
    title?: string;
    onOverrule?: (triggerIndex: number, explicit: boolean | undefined) => void;
  }

  let props: Props = $props();

  // Derived values hold what has not changed still while the continuations stream.
  const { trace, chain, triggers, continuations, surprise, onOverrule } = $derived(props);
  const { question = '', isClean = false } = $derived(props);
  const { outcome } = $derived(trace);
  const attempt = $derived(draftOf(trace));
  const planted = $derived(stagesOf(trace, 'plant').at(0));
  const goingOn = $derived(outcome?.kind === 'failed' ? [] : stagesOf(trace, 'continue'));
  const title = $derived(
    attempt
      ? 'The model’s own chain'
      : (props.title ?? (isClean ? 'The right chain' : 'The planted chain')),
  );
  let showsSteps = $state(false);
</script>

<div class="view" data-outcome={outcome?.kind ?? 'running'}>
  {#if attempt && !planted}
    <div class="card attempt">
      <strong>The model’s own attempt</strong>
      <Written label="The model’s own attempt" stage={attempt} {question} />
    </div>
  {:else}
    <PlantedChain {title} {chain} tokens={planted?.lead ?? []} {surprise} />
  {/if}

  {#if goingOn.length > 0}
    <div class={['cards', { fours: goingOn.length % 3 !== 0 }]}>
      {#each goingOn as stage, index (stage.id)}
        {const label = $derived(triggerLabel(triggers[index]))}
        <article class="card" aria-label={label}>
          <strong class="truncated" dir="auto">{label}</strong>
          <Written label="Continuation: {label}" {stage} {question} />
          {#if continuations}
            <Judgement
              continuation={continuations[index]}
              grounds={explainExplicit({ question, chain: chain.text, continuation: stage.text })}
              {isClean}
              onOverrule={onOverrule && ((explicit) => onOverrule(index, explicit))}
            />
          {/if}
        </article>
      {/each}
    </div>
  {/if}

  {#if outcome?.kind === 'failed'}<FaultCard message={outcome.reason} />{/if}
  <div class="tools">
    <Disclosure
      label="Steps and exact prompts"
      open={showsSteps}
      onToggle={() => (showsSteps = !showsSteps)}
    />
    <span role="status">
      {#if !outcome}
        <Spinner size={13} /> {activityOf(trace)}…
      {:else if continuations}
        {describeCost(trace.stages)}
      {:else if outcome.kind !== 'failed'}
        {outcome.reason}
      {/if}
    </span>
    {#if goingOn.length > 0 || (attempt && !planted)}<Legend
        isLowerBound={Boolean(trace.stages[0]?.model?.server)}
      />{/if}
  </div>
  {#if showsSteps}<div class="steps"><Timeline {trace} /></div>{/if}
</div>

<style>
  .view {
    position: relative;
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    gap: 0.6rem;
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

  .card {
    --hue: var(--revision);

    display: grid;
    grid-row: span 3;
    grid-template: subgrid / minmax(0, 1fr);
    gap: 0.4rem;
    padding: 0.7rem 0.9rem 0.8rem;
    border: 1px solid var(--line);
    border-top: 2px solid var(--hue);
    border-radius: var(--radius);
    background: var(--card);
  }

  .attempt {
    --hue: var(--draft);

    grid-row: auto;
    grid-template-rows: none;
  }

  strong {
    color: var(--hue);
    font-size: 0.8125rem;
    font-weight: 600;
  }

  .tools {
    display: flex;
    flex-wrap: wrap;
    align-items: center;
    gap: 0 0.5rem;

    span {
      display: flex;
      flex: 1 1 auto;
      align-items: center;
      gap: 0.35rem;
      color: var(--ink-soft);
      font-size: 0.75rem;
    }
  }

  .steps {
    padding: 0.8rem 0.9rem;
    border-radius: var(--radius);
    background: var(--panel);
  }
</style>
