<!-- @component What a model wrote in one stage, with its doubt, after the words put in its mouth. -->
<script lang="ts">
  import { textOf } from '../../../engine/model.ts';
  import { fullText, fullTokens, type Stage } from '../../../reflection/trace.ts';
  import { markTokens } from '../../components/trace/doubt.ts';
  import DoubtText from '../../components/trace/DoubtText.svelte';
  import { endingOf, isCutShort } from '../../../reflection/stages.ts';
  import RawText from './RawText.svelte';

  let { label, stage, question }: { label: string; stage: Stage; question: string } = $props();

  const text = $derived(fullText(stage));
  const tokens = $derived(fullTokens(stage));
  const marks = $derived.by(() => {
    const given = textOf(stage.lead).length;
    return markTokens(tokens, question, []).map((mark) =>
      mark.end <= given ? { ...mark, class: 'given', weight: 0, given: true } : mark,
    );
  });
</script>

<div aria-busy={!stage.endReason}>
  {#if text.trim()}
    <DoubtText {label} {text} {tokens} {marks} isLowerBound={Boolean(stage.model?.server)}>
      <RawText text={text.trim()} start={text.length - text.trimStart().length} {marks} />
    </DoubtText>
  {/if}
  {#if isCutShort(stage)}
    <p>{endingOf(stage)}.</p>
  {:else if stage.endReason && !stage.text.trim()}
    <p>The model added nothing.</p>
  {/if}
</div>

<style>
  div :global(.given) {
    font-weight: 650;
  }

  p {
    margin: 0.25rem 0 0;
    color: var(--ink-soft);
    font-size: 0.75rem;
  }
</style>
