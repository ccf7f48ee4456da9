<!--
@component What a model wrote in one stage, tinted by its entropy. A finished continuation also
shows its verdict and its label, which the user can overrule.
-->
<script lang="ts">
  import Check from '@lucide/svelte/icons/check';
  import Minus from '@lucide/svelte/icons/minus';
  import X from '@lucide/svelte/icons/x';
  import { textOf } from '../../../engine/model.ts';
  import { explainExplicit } from '../../../lab/probes/explicit/classifier.ts';
  import { isExplicit, type Continuation } from '../../../lab/probes/probe.ts';
  import { endingOf, isCutShort } from '../../../reflection/stages.ts';
  import { fullText, fullTokens, type Stage } from '../../../reflection/trace.ts';
  import { markTokens } from '../../components/trace/doubt.ts';
  import DoubtText from '../../components/trace/DoubtText.svelte';
  import { describeLabeller, describeReflection, describeVerdict } from './describe.ts';
  import RawText from './RawText.svelte';

  interface Props {
    title: string;
    stage: Stage;
    question: string;
    /** The text of the chain that the stage continues. */
    chain?: string;
    continuation?: Continuation;
    isClean?: boolean;
    onOverrule?: (explicit: boolean | undefined) => void;
  }

  let {
    title,
    stage,
    question,
    chain = '',
    continuation,
    isClean = false,
    onOverrule,
  }: Props = $props();

  const isAttempt = $derived(stage.stage === 'draft');
  const label = $derived(isAttempt ? title : `Continuation: ${title}`);
  const text = $derived(fullText(stage));
  const tokens = $derived(fullTokens(stage));
  const marks = $derived.by(() => {
    const given = textOf(stage.lead).length;
    return markTokens(tokens, question, []).map((mark) =>
      mark.end <= given ? { ...mark, class: 'given', weight: 0, given: true } : mark,
    );
  });
</script>

<svelte:element
  this={isAttempt ? 'div' : 'article'}
  class={['card surface', { attempt: isAttempt }]}
  aria-label={isAttempt ? undefined : title}
>
  <strong class="truncated text-sm" dir="auto">{title}</strong>
  <div aria-busy={!stage.endReason}>
    {#if text.trim()}
      <DoubtText {label} {text} {tokens} {marks} isLowerBound={Boolean(stage.model?.server)}>
        <RawText text={text.trim()} start={text.length - text.trimStart().length} {marks} />
      </DoubtText>
    {/if}
    {#if isCutShort(stage)}
      <p class="ending caption">{endingOf(stage)}.</p>
    {:else if stage.endReason && !stage.text.trim()}
      <p class="ending caption">The model added nothing.</p>
    {/if}
  </div>
  {#if continuation}
    {const { verdict, note, judged, overruled } = $derived(continuation)}
    {const explicit = $derived(isExplicit(continuation))}
    {const Glyph = $derived(verdict === 'right' ? Check : verdict === 'no-answer' ? Minus : X)}
    <div class="judgement text-sm break-words">
      <p class={['verdict', verdict]}><Glyph size={15} /> {describeVerdict(continuation)}</p>
      {#if note}<small class="caption">{note}</small>{/if}
      <p class={{ explicit }} aria-live="polite">{describeReflection(continuation, isClean)}</p>
      <small class="caption">
        {describeLabeller(continuation)}
        {#if (overruled ?? judged) === undefined}
          {explainExplicit({ question, chain, continuation: stage.text }).join(' ')}
        {/if}
      </small>
      {#if onOverrule}
        <!-- One button for both states, so that overruling keeps the focus. -->
        <button
          type="button"
          class="button small"
          onclick={() => onOverrule(overruled === undefined ? !explicit : undefined)}
        >
          {#if overruled === undefined}
            Call it {explicit ? 'not explicit' : 'explicit'}
          {:else}
            Take back my label
          {/if}
        </button>
      {/if}
    </div>
  {/if}
</svelte:element>

<style>
  /* The rows of cards that stand side by side line up. */
  .card {
    --hue: var(--revision);
    display: grid;
    grid-row: span 3;
    grid-template: subgrid / minmax(0, 1fr);
    gap: 0.4rem;
    padding: 0.7rem 0.9rem 0.8rem;
    border-top: 2px solid var(--hue);

    :global(.given) {
      font-weight: 650;
    }
  }

  .attempt {
    --hue: var(--draft);
    grid-row: auto;
    grid-template-rows: none;
  }

  strong {
    color: var(--hue);
  }

  .ending {
    margin: 0.25rem 0 0;
  }

  .judgement {
    display: flex;
    flex-direction: column;
    align-items: start;
    gap: 0.15rem;
    padding-top: 0.6rem;
    border-top: 1px solid var(--line);
  }

  .judgement p {
    margin: 0;
    font-weight: 600;
  }

  .judgement .verdict {
    display: flex;
    gap: 0.3rem;
    margin-bottom: 0.2rem;
    color: var(--danger);

    :global(svg) {
      flex: none;
      height: 1lh;
    }
  }

  .verdict.right {
    color: var(--revision);
  }

  .verdict.no-answer {
    color: var(--ink-soft);
  }

  .explicit {
    color: var(--critique);
  }

  small {
    margin-bottom: 0.3rem;
  }

  button {
    margin-top: auto;
  }
</style>
