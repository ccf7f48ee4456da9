<!-- @component One stage of the original beside the same stage of its replay. -->
<script lang="ts">
  import { differs, type StagePair } from '../../../reflection/replay.ts';
  import { fullText, type Trace } from '../../../reflection/trace.ts';
  import Fold from '../trace/Fold.svelte';
  import StageName from '../trace/StageName.svelte';
  import WordDiff from '../trace/WordDiff.svelte';

  interface Props {
    pair: StagePair;
    original: Trace;
    replay: Trace;
    /** Whether the replay took this stage from the record. */
    isTaken: boolean;
  }

  let { pair, original, replay, isTaken }: Props = $props();

  const { original: before, replayed: after } = $derived(pair);
  const hasEnded = $derived(Boolean(before && after?.endReason));
  const status = $derived.by(() => {
    if (isTaken) return 'From the record';
    if (!after) return replay.outcome ? 'Only in the original' : '';
    if (!before) return 'Only in the replay';
    if (!hasEnded) return 'Running';
    return differs(pair) ? 'Changed' : 'Ran again, and is the same';
  });
  const diffs = $derived(
    hasEnded && !isTaken
      ? [
          { label: 'Changes to the output', from: fullText(before!), to: fullText(after!) },
          { label: 'Changes to the input', from: before!.input, to: after!.input },
        ].filter(({ from, to }) => from !== to)
      : [],
  );
  const toggled = $state<Record<string, boolean>>({ 'Changes to the output': true });
</script>

<li>
  <div class="head">
    {#if before}<StageName stage={before} trace={original} />
    {:else if after}<StageName stage={after} trace={replay} />{/if}
    <span class={{ changed: !isTaken && after?.endReason && differs(pair) }}>{status}</span>
  </div>
  {#if isTaken}
    <p class="taken truncated" dir="auto">{fullText(after!)}</p>
  {:else}
    <div class="sides">
      {#each [['Original', before], ['Replay', after]] as const as [label, stage] (label)}
        <div class={['sheet', { absent: !stage }]} role="group" aria-label={label}>
          <small>{label}</small>
          {#if stage}<p dir="auto">{fullText(stage).trim()}</p>{/if}
        </div>
      {/each}
    </div>
    {#each diffs as { label, from, to } (label)}
      <div>
        <Fold
          {label}
          open={toggled[label] ?? false}
          onToggle={() => (toggled[label] = !toggled[label])}
        />
        {#if toggled[label]}
          <div class="sheet" role="group" aria-label={label}>
            <WordDiff before={from} after={to} />
          </div>
        {/if}
      </div>
    {/each}
  {/if}
</li>

<style>
  li,
  .sides {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    gap: 0.3rem 0.6rem;
  }

  @media (width > 40rem) {
    .sides {
      grid-template-columns: repeat(2, minmax(0, 1fr));
    }
  }

  .head {
    display: flex;
    align-items: baseline;
    gap: 0.6rem;
  }

  .head span,
  small,
  .taken {
    color: var(--ink-soft);
    font-size: 0.75rem;
  }

  .head .changed {
    color: var(--ink);
    font-weight: 600;
  }

  .sheet {
    padding: 0.45rem 0.75rem 0.55rem;
    border: 1px solid var(--line);
    border-radius: var(--radius-small);
    background: var(--card);

    p {
      font: 0.9375rem/1.55 var(--serif);
      overflow-wrap: anywhere;
      white-space: pre-wrap;
    }
  }

  .absent {
    border-style: dashed;
    background: none;
  }

  p {
    margin: 0;
  }

  .taken {
    padding-left: 0.95rem;
  }
</style>
