<!-- @component Sampled attempts side by side, then how code counted or compared them. -->
<script lang="ts">
  import { displayName } from '../../../engine/catalogue.ts';
  import { attemptsOf, draftOf, nameOf, stagesOf } from '../../../reflection/stages.ts';
  import { fullText, type Trace } from '../../../reflection/trace.ts';
  import StageName from './StageName.svelte';
  import Tail from './Tail.svelte';
  import Version from './Version.svelte';
  import WordDiff from './WordDiff.svelte';
  import './trace.css';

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
    <div class="stage-box">
      <p class="head hstack baseline muted">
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
  <div class="result vstack gap-xs" role="group" aria-label={nameOf(stage, trace)}>
    <StageName {stage} {trace} />
    <p class="verbatim text-sm numeric">{stage.text}</p>
    {#if stage === comparison && compared.model?.id !== draft.model?.id}
      <p class="text-sm muted">
        The draft’s words are struck out, and the critic’s are underlined.
      </p>
      <div class="stage-box"><WordDiff before={fullText(draft)} after={fullText(compared)} /></div>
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

  .head {
    margin: 0 0 0.2rem;
  }

  .result {
    margin-top: 0.7rem;

    p {
      margin-left: 0.95rem;
    }
  }
</style>
