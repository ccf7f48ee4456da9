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
    /** None until the model has read it. */
    tokens: Token[];
    surprise: Surprise | null;
  }

  let { title, chain, tokens, surprise }: Props = $props();

  const marks = $derived(markGiven(tokens));
  // The first token may begin before the chain, and a stop may have cut the reading short.
  const start = $derived(Math.max(0, textOf(tokens).length - chain.text.length));
  const notice = $derived(surprise && tokens.length > 0 && noticeOf(tokens, chain, surprise));
</script>

<div class="chain">
  <div class="head">
    <strong>{title}</strong>
    {#if chain.mistake}
      <span class="mistake">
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
    <p><strong>{notice.headline}</strong> {notice.evidence}</p>
  {:else if tokens.length > 0 && !chain.mistake}
    <p>No mistake is marked here. The tint shows what the model did not expect to read.</p>
  {/if}
</div>

<style>
  .chain {
    padding: 0.7rem 0.9rem 0.8rem;
    border: 1px solid var(--line);
    border-top: 2px solid var(--draft);
    border-radius: var(--radius);
    background: var(--card);
  }

  .head {
    display: flex;
    flex-wrap: wrap;
    align-items: baseline;
    gap: 0.35rem 0.75rem;
    margin-bottom: 0.5rem;
    color: var(--draft);
    font-size: 0.8125rem;

    > :global(p) {
      margin-left: auto;
    }
  }

  strong {
    font-weight: 600;
  }

  .mistake {
    padding: 0 0.35rem;
    border: 1.5px solid;
    border-radius: 5px;
    color: var(--danger);
    font-size: 0.75rem;
    overflow-wrap: anywhere;
  }

  p {
    margin: 0.7rem 0 0;
    color: var(--ink-soft);
    font-size: 0.8125rem;

    strong {
      color: var(--ink);
    }
  }
</style>
