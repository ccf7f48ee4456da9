<!-- @component The answer with a switch to its other versions, or the draft beside a revision. -->
<script lang="ts">
  import Check from '@lucide/svelte/icons/check';
  import type { Snippet } from 'svelte';
  import { displayName } from '../../../engine/catalogue.ts';
  import type { Alternative } from '../../../engine/model.ts';
  import { guessIn, reusesTokens, nameOf, proposedRevisionOf } from '../../../reflection/stages.ts';
  import { fullText, versionsOf, type Stage, type Trace } from '../../../reflection/trace.ts';
  import Segmented from '../Segmented.svelte';
  import StageName, { hueOf } from './StageName.svelte';
  import Version from './Version.svelte';

  interface Props {
    trace: Trace;
    question: string;
    showDoubt: boolean;
    chosenId?: string | null;
    onChoose?: (stageId: string) => void;
    onBranch?: (stage: Stage, index: number, alternative: Alternative) => void;
    actions?: Snippet<[Stage]>;
  }

  let { trace, question, showDoubt, chosenId, onChoose, onBranch, actions }: Props = $props();

  // When the draft's own path wins a search, its copy of the draft is not a new version.
  const versions = $derived(
    versionsOf(trace).filter(
      (stage, index, [draft]) =>
        !index || !reusesTokens(stage) || fullText(stage) !== fullText(draft),
    ),
  );
  const revision = $derived(proposedRevisionOf(trace));
  const isDone = $derived(trace.outcome !== null);
  const answerId = $derived(chosenId ?? trace.answerId);
  const isUndecided = $derived(trace.outcome?.kind === 'offered' && !chosenId);

  let viewed = $state<{ traceId: string; stageId: string } | null>(null);
  /** The version that a revision is shown against: the draft, or an accepted repair of it. */
  const baseline = $derived(
    versions.find((v) => v.id === trace.answerId && v !== revision) ?? versions[0],
  );
  const switchable = $derived(revision ? versions.filter((v) => v !== baseline) : versions);
  const front = $derived.by(() => {
    const find = (id?: string | null): Stage | undefined => switchable.find((v) => v.id === id);
    const wanted = viewed?.traceId === trace.id ? find(viewed.stageId) : undefined;
    return wanted ?? (isDone ? find(answerId) : undefined) ?? revision ?? versions.at(0);
  });
  /** Unless the user has chosen it, a guess stays behind its button. */
  const guess = $derived(answerId === trace.answerId ? guessIn(trace) : undefined);
  let openedGuess = $state<string>();
  const isGuessOpen = $derived(openedGuess === trace.id);
  const shown = $derived.by(() => {
    if (guess) return [versions.at(-1)!, ...(isGuessOpen ? [guess] : [])];
    return revision ? [baseline, front!] : front ? [front] : [];
  });
</script>

{#snippet choice(stage: Stage)}
  {const isAnswer = $derived(stage.id === answerId && !isUndecided)}
  {#if onChoose && fullText(stage).trim()}
    <!-- One button serves both states, so that it keeps the focus when it is pressed. -->
    <button
      type="button"
      class={['button small choice', { answer: isAnswer }]}
      aria-disabled={isAnswer}
      onclick={() => isAnswer || onChoose(stage.id)}
    >
      {#if isAnswer}
        <Check size={14} /> The answer
      {:else}
        {stage === guess
          ? 'Use it anyway'
          : stage.stage === 'draft'
            ? 'Keep the draft'
            : 'Use this revision'}
      {/if}
    </button>
  {:else if isAnswer}
    <span class="choice answer"><Check size={14} /> The answer</span>
  {/if}
{/snippet}

<div class={['versions', { pair: shown.length > 1 }]}>
  {#each shown as stage, index (index)}
    <div class="version" style:--hue={hueOf(stage)}>
      {#if stage === guess}
        <div class="head hstack wrap">
          <strong class="text-sm">A guess, probably wrong</strong>
          {@render choice(stage)}
        </div>
      {:else if versions.length > 1 && !guess}
        <div class="head hstack wrap">
          {#if isDone && stage === front && switchable.length > 1}
            <Segmented
              label="Version"
              options={switchable.map((v) => ({ id: v.id, label: nameOf(v, trace) }))}
              value={stage.id}
              onChange={(stageId) => (viewed = { traceId: trace.id, stageId })}
            />
          {:else}
            <StageName {stage} {trace} />
          {/if}
          {#if stage.model && stage.model.id !== versions[0].model?.id}
            <small class="muted">by {displayName(stage.model.id)}</small>
          {/if}
          {#if isDone}{@render choice(stage)}{/if}
        </div>
      {/if}
      <div class="body">
        <Version
          {stage}
          stages={trace.stages}
          name={nameOf(stage, trace)}
          findings={trace.findings}
          sources={trace.sources}
          isAnswer={stage.id === trace.answerId}
          doubtful={stage.id === trace.answerId ? trace.confidence?.doubtful : undefined}
          {question}
          {showDoubt}
          {onBranch}
        />
      </div>
      {#if guess && stage !== guess}
        <div>
          <button
            class="button small"
            aria-expanded={isGuessOpen}
            onclick={() => (openedGuess = isGuessOpen ? undefined : trace.id)}
          >
            {isGuessOpen ? 'Hide' : 'Show'} the guess
          </button>
        </div>
      {/if}
      {#if actions}<div class="actions">{@render actions(stage)}</div>{/if}
    </div>
  {/each}
</div>

<style>
  .versions {
    display: grid;
    grid-template-columns: repeat(auto-fit, minmax(min(19rem, 100%), 1fr));
    gap: 0.75rem;
  }

  .version {
    display: flex;
    flex-direction: column;
    gap: 0.4rem;
    min-width: 0;
  }

  .pair .version {
    padding: 0.6rem 0.9rem;
    border: 1px solid var(--line);
    border-radius: var(--radius);
    background: var(--card);

    &:has(.answer) {
      border-color: var(--hue);
    }
  }

  .head {
    gap: 0.4rem 0.6rem;
    min-height: 1.875rem;

    :global([role='radiogroup']) {
      flex-wrap: wrap;
      max-width: 100%;
    }

    :global(label:has(:checked)) {
      color: var(--hue);
    }
  }

  .pair .head {
    justify-content: space-between;
  }

  .body {
    flex: 1;
  }

  .choice.answer,
  .choice.answer:hover:not(:disabled) {
    display: inline-flex;
    align-items: center;
    gap: 0.3rem;
    padding: 0;
    border-color: transparent;
    background: none;
    color: var(--hue);
    font-size: 0.8125rem;
    font-weight: 500;
    cursor: default;
  }

  .actions {
    margin-left: -0.45rem;

    &:not(:has(:global(*))) {
      display: none;
    }
  }
</style>
