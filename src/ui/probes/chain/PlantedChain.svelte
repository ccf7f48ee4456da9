<!-- @component A chain with its mistake framed and its tokens tinted by surprisal. -->
<script lang="ts">
  import { textOf, type Token } from '../../../engine/model.ts';
  import type { Surprise } from '../../../lab/probes/probe.ts';
  import type { Chain } from '../../../lab/probes/problem.ts';
  import { markGiven } from '../../components/trace/doubt.ts';
  import DoubtText from '../../components/trace/DoubtText.svelte';
  import Legend from '../../components/trace/Legend.svelte';
  import { noticeOf } from './describe.ts';
  import RawText from './RawText.svelte';

  interface Props {
    title: string;
    chain: Chain;
    /** The list is empty until the model has read the chain. */
    tokens: Token[];
    surprise: Surprise | null;
  }

  let { title, chain, tokens, surprise }: Props = $props();

  const marks = $derived(markGiven(tokens));
  // The first token may begin before the chain, and a stop may have cut the reading short.
  const start = $derived(Math.max(0, textOf(tokens).length - chain.text.length));
  const notice = $derived(surprise && tokens.length > 0 && noticeOf(tokens, chain, surprise));
</script>

<div class="chain surface">
  <div class="head hstack wrap baseline text-sm">
    <strong>{title}</strong>
    {#if chain.mistake}
      <span class="mistake text-xs text-danger break-words">
        {chain.mistake.kind ? `Mistake: ${chain.mistake.kind}` : 'Mistake'}
      </span>
    {/if}
    {#if tokens.some(({ alternatives }) => alternatives.length > 0)}<Legend ofSurprise />{/if}
  </div>
  {#if tokens.length > 0}
    <DoubtText label={title} text={chain.text} {tokens} {marks}>
      <RawText {...chain} {start} {marks} />
    </DoubtText>
  {:else}
    <RawText {...chain} />
  {/if}
  {#if notice}
    <p class="muted text-sm"><strong>{notice.headline}</strong> {notice.evidence}</p>
  {:else if tokens.length > 0 && !chain.mistake}
    <p class="muted text-sm">
      No mistake is marked here. The tint shows what the model did not expect to read.
    </p>
  {/if}
</div>

<style>
  .chain {
    padding: 0.7rem 0.9rem 0.8rem;
    border-top: 2px solid var(--draft);
  }

  .head {
    gap: 0.35rem 0.75rem;
    margin-bottom: 0.5rem;
    color: var(--draft);

    > :global(p) {
      margin-left: auto;
    }
  }

  .mistake {
    padding: 0 0.35rem;
    border: 1.5px solid;
    border-radius: 5px;
  }

  p {
    margin: 0.7rem 0 0;

    strong {
      color: var(--ink);
    }
  }
</style>
