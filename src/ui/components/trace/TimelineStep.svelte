<script lang="ts">
  import {
    describeSampling,
    endingOf,
    isAdopted,
    versionBefore,
  } from '../../../reflection/stages.ts';
  import { plural } from '../../../reflection/text/words.ts';
  import { fullText, type Stage, type Trace } from '../../../reflection/trace.ts';
  import { formatCount, formatDuration } from '../../format.ts';
  import CopyButton from '../CopyButton.svelte';
  import ReplayButton from '../replay/ReplayButton.svelte';
  import Fold from './Fold.svelte';
  import StageName from './StageName.svelte';
  import WordDiff from './WordDiff.svelte';

  let { stage, trace }: { stage: Stage; trace: Trace } = $props();

  const before = $derived(stage.endReason && versionBefore(stage, trace));
  const sampling = $derived(describeSampling(stage));
  const texts = $derived({
    ...(stage.model && !isAdopted(stage) && { Output: stage.text }),
    ...(stage.input && { 'Exact input': stage.input }),
  });
  let open = $state<Record<string, boolean>>({});
</script>

<li>
  <div class="head">
    <StageName {stage} {trace} />
    <span class="truncated">
      {#if stage.model}
        {stage.model.id} · {stage.model.precision} · {stage.model.device}
      {/if}
    </span>
    {#if stage.latencyMs > 0}<span class="time">{formatDuration(stage.latencyMs)}</span>{/if}
  </div>
  <div class="body">
    {#if isAdopted(stage)}
      <p class="facts">
        Took over {plural(stage.lead.length, 'token')} already written, at no cost
      </p>
    {:else if stage.model}
      <p class="facts">
        Tokens:
        {#if stage.endReason}
          {formatCount(stage.promptTokens)} computed, {formatCount(stage.cachedTokens)} cached,
        {/if}
        {formatCount(stage.tokens.length)} written · {endingOf(stage)}
      </p>
      {#if sampling}<p class="facts">Sampling: {sampling}</p>{/if}
    {:else}
      <p class="result">{stage.text}</p>
    {/if}
    {#if stage.endReason === 'failed' && trace.fault}
      <p class="result">{trace.fault.message}</p>
    {/if}
    {#if before}
      <div class="sheet" role="group" aria-label="Changes from the version before">
        <WordDiff before={fullText(before)} after={fullText(stage)} />
      </div>
    {/if}
    <div class="folds">
      {#each Object.keys(texts) as label (label)}
        <Fold {label} open={open[label] ?? false} onToggle={() => (open[label] = !open[label])} />
      {/each}
      <ReplayButton {stage} {trace} />
    </div>
    {#each Object.entries(texts).filter(([label]) => open[label]) as [label, text] (label)}
      <div class="sheet raw" role="group" aria-label={label}>
        <pre>{text}</pre>
        <CopyButton {text} label="Copy the {label.toLowerCase()}" />
      </div>
    {/each}
  </div>
</li>

<style>
  li {
    font-size: 0.8125rem;
  }

  .head {
    display: flex;
    align-items: baseline;
    gap: 0.6rem;
    color: var(--ink-soft);
    font-size: 0.75rem;
  }

  .time {
    flex: none;
    margin-left: auto;
    font-variant-numeric: tabular-nums;
  }

  .body {
    margin-left: calc(0.25rem - 0.5px);
    padding: 0 0 0.7rem 0.7rem;
    border-left: 1px solid color-mix(in srgb, var(--line-strong) 45%, transparent);
  }

  li:last-child .body {
    padding-bottom: 0;
    border-color: transparent;
  }

  p,
  pre {
    margin: 0;
    overflow-wrap: anywhere;
  }

  .result,
  pre {
    white-space: pre-wrap;
  }

  .facts {
    color: var(--ink-soft);
  }

  .folds {
    display: flex;
    flex-wrap: wrap;
    margin-left: -0.45rem;
  }

  .sheet {
    margin: 0.35rem 0;
    padding: 0.55rem 0.75rem;
    border: 1px solid var(--line);
    border-radius: var(--radius-small);
    background: var(--card);
  }

  .raw {
    display: flex;
    align-items: start;
    padding-right: 0.3rem;
  }

  pre {
    flex: 1;
    font: 0.75rem/1.55 var(--mono);
  }
</style>
