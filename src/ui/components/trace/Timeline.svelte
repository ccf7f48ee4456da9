<!-- @component Every stage in order. The many stages of a tree search fold into one line. -->
<script lang="ts">
  import { endingOf, reusesTokens, stagesOf, versionBefore } from '../../../reflection/stages.ts';
  import { plural } from '../../../reflection/text/words.ts';
  import { fullText, type Stage, type Trace } from '../../../reflection/trace.ts';
  import { formatCount, formatDuration } from '../../format.ts';
  import CopyButton from '../CopyButton.svelte';
  import ReplayButton from '../replay/ReplayButton.svelte';
  import { describeCost, describeSampling } from './captions.ts';
  import Disclosure from '../Disclosure.svelte';
  import { isOfSearch } from './layout.ts';
  import StageName from './StageName.svelte';
  import WordDiff from './WordDiff.svelte';
  import './trace.css';

  let { trace }: { trace: Trace } = $props();

  const search = $derived(trace.stages.filter((stage) => isOfSearch(stage, trace)));
  let isSearchOpen = $state(false);
</script>

{#snippet step(stage: Stage)}
  {const before = $derived(stage.endReason && versionBefore(stage, trace))}
  {const sampling = $derived(describeSampling(stage))}
  {const texts = $derived({
    ...(stage.model && !reusesTokens(stage) && { Output: stage.text }),
    ...(stage.input && { 'Exact input': stage.input }),
  })}
  {const openTexts = $state<Record<string, boolean>>({})}
  <li class="text-sm">
    <div class="hstack baseline caption">
      <StageName {stage} {trace} />
      <span class="truncated">
        {#if stage.model}
          {stage.model.id} · {stage.model.precision} · {stage.model.device}
        {/if}
      </span>
      {#if stage.latencyMs > 0}<span class="time push-end numeric">
          {formatDuration(stage.latencyMs)}
        </span>{/if}
    </div>
    <div class="body break-words">
      {#if reusesTokens(stage)}
        <p class="muted">
          Took over {plural(stage.lead.length, 'token')} already written, at no cost
        </p>
      {:else if stage.model}
        <p class="muted">
          Tokens:
          {#if stage.endReason}
            {formatCount(stage.promptTokens)} computed, {formatCount(stage.cachedTokens)} cached,
          {/if}
          {formatCount(stage.tokens.length)} written · {endingOf(stage)}
        </p>
        {#if sampling}<p class="muted">Sampling: {sampling}</p>{/if}
      {:else}
        <p class="verbatim">{stage.text}</p>
      {/if}
      {#if stage.endReason === 'failed' && stage.stage !== 'output' && trace.fault}
        <p class="verbatim">{trace.fault.message}</p>
      {/if}
      {#if before}
        <div class="stage-box" role="group" aria-label="Changes from the version before">
          <WordDiff before={fullText(before)} after={fullText(stage)} />
        </div>
      {/if}
      <div class="folds">
        {#each Object.keys(texts) as label (label)}
          <Disclosure
            {label}
            open={openTexts[label] ?? false}
            onToggle={() => (openTexts[label] = !openTexts[label])}
          />
        {/each}
        <ReplayButton {stage} {trace} />
      </div>
      {#each Object.entries(texts).filter(([label]) => openTexts[label]) as [label, text] (label)}
        <div class="stage-box raw" role="group" aria-label={label}>
          <pre class="verbatim grow">{text}</pre>
          <CopyButton {text} label="Copy the {label.toLowerCase()}" />
        </div>
      {/each}
    </div>
  </li>
{/snippet}

<ol class="plain-list" aria-label="Steps">
  {#each trace.stages as stage (stage.id)}
    {#if stage === search[0]}
      <li class="search caption">
        <Disclosure
          label="Tree search: {plural(stagesOf(trace, 'step').length, 'step')}"
          open={isSearchOpen}
          onToggle={() => (isSearchOpen = !isSearchOpen)}
        />
        {describeCost(search)}
      </li>
    {/if}
    {#if isSearchOpen || !search.includes(stage)}{@render step(stage)}{/if}
  {/each}
</ol>

<style>
  .search {
    margin: 0 0 0.4rem -0.45rem;
  }

  .time {
    flex: none;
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

  p {
    margin: 0;
  }

  .folds {
    display: flex;
    flex-wrap: wrap;
    margin-left: -0.45rem;
  }

  .stage-box {
    margin: 0.35rem 0;
  }

  .raw {
    display: flex;
    align-items: start;
    padding-right: 0.3rem;
  }

  pre {
    font: 0.75rem/1.55 var(--mono);
  }
</style>
