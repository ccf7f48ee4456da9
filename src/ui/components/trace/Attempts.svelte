<!-- @component Fresh attempts side by side, then how code counted or compared them. -->
<script lang="ts">
  import { displayName } from '../../../engine/catalogue.ts';
  import { fullText, type Trace } from '../../../reflection/trace.ts';
  import StageName from './StageName.svelte';
  import { attemptsOf, draftOf, nameOf, stagesOf } from '../../../reflection/stages.ts';
  import Tail from './Tail.svelte';
  import Version from './Version.svelte';
  import WordDiff from './WordDiff.svelte';

  let { trace, question }: { trace: Trace; question: string } = $props();

  const draft = $derived(draftOf(trace)!);
  const attempts = $derived(attemptsOf(trace));
  const tally = $derived(stagesOf(trace, 'tally').at(-1));
  const comparison = $derived(stagesOf(trace, 'compare').at(-1));
  const compared = $derived(
    attempts.find(({ id }) => id === comparison?.parentId) ?? attempts.at(-1)!,
  );
</script>

<div class="attempts">
  {#each attempts as stage, index (index)}
    {const name = $derived(nameOf(stage, trace))}
    <div class="sheet">
      <p class="head">
        <StageName {stage} {trace} />
        {#if stage.model && stage.model.id !== draft.model?.id}
          <small class="truncated">by {displayName(stage.model.id)}</small>
        {/if}
      </p>
      <Tail label={name} live={!stage.endReason} height="10rem">
        <Version {stage} {name} {question} findings={trace.findings} showDoubt={false} />
      </Tail>
    </div>
  {/each}
</div>
{#each [tally, comparison].filter((stage) => stage !== undefined) as stage (stage.id)}
  <div class="result" role="group" aria-label={nameOf(stage, trace)}>
    <StageName {stage} {trace} />
    <p>{stage.text}</p>
    {#if stage === comparison && compared.model?.id !== draft.model?.id}
      <p class="key">The draft’s words are struck out, and the critic’s are underlined.</p>
      <div class="sheet"><WordDiff before={fullText(draft)} after={fullText(compared)} /></div>
    {/if}
  </div>
{/each}

<style>
  .attempts {
    --prose-size: 0.875rem;

    display: grid;
    grid-template-columns: repeat(auto-fit, minmax(min(17rem, 100%), 1fr));
    gap: 0.5rem;
  }

  .sheet {
    min-width: 0;
    padding: 0.5rem 0.75rem;
    border: 1px solid var(--line);
    border-radius: var(--radius-small);
    background: var(--card);
  }

  .head {
    display: flex;
    align-items: baseline;
    gap: 0.6rem;
    margin: 0 0 0.2rem;
    color: var(--ink-soft);
  }

  .key {
    color: var(--ink-soft);
  }

  .result {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    gap: 0.2rem;
    margin-top: 0.7rem;

    p {
      margin: 0 0 0 0.95rem;
      font-size: 0.8125rem;
      font-variant-numeric: tabular-nums;
      overflow-wrap: anywhere;
      white-space: pre-wrap;
    }
  }
</style>
