<!-- @component A replay beside its original: what became of the answer, then stage by stage. -->
<script lang="ts">
  import { differs, pairStages, type StagePair } from '../../../reflection/replay.ts';
  import { activityOf } from '../../../reflection/stages.ts';
  import { plural } from '../../../reflection/text/words.ts';
  import { answerOf, fullText, offeredIn, type Trace } from '../../../reflection/trace.ts';
  import FaultCard from '../FaultCard.svelte';
  import Note from '../Note.svelte';
  import Spinner from '../Spinner.svelte';
  import { describeCost } from '../trace/captions.ts';
  import Disclosure from '../Disclosure.svelte';
  import StageName from '../trace/StageName.svelte';
  import WordDiff from '../trace/WordDiff.svelte';
  import '../trace/trace.css';

  type Diff = { label: string; from: string; to: string };

  interface Props {
    original: Trace;
    replay: Trace;
    /** The ids of the stages that the replay reused from the record. */
    reusedIds: string[];
  }

  let { original, replay, reusedIds }: Props = $props();

  const pairs = $derived(pairStages(original, replay));
  const { outcome } = $derived(replay);
  const ran = $derived(replay.stages.filter(({ id }) => !reusedIds.includes(id)));

  function summarise(): string {
    if (outcome?.kind === 'stopped') return 'You stopped this replay.';
    const { length } = pairs.filter(differs);
    if (length === 0) return 'Nothing changed: every stage came out as it did before.';
    const changed = `${plural(length, 'stage')} changed`;
    if (original.strategy === 'probe') return `${changed}.`;
    if (answerOf(original) !== answerOf(replay)) return `${changed}, and so did the answer.`;
    const [before, after] = [original, replay].map(offeredIn).map((one) => one && fullText(one));
    return `${changed}, ${before === after ? 'but the answer is the same' : 'and so did the revision on offer'}.`;
  }

  function statusOf(pair: StagePair, isReused: boolean): string {
    if (isReused) return 'From the record';
    if (!pair.replayed) return outcome ? 'Only in the original' : '';
    if (!pair.original) return 'Only in the replay';
    if (!pair.replayed.endReason) return 'Running';
    return differs(pair) ? 'Changed' : 'Ran again, and is the same';
  }

  function diffsOf({ original: before, replayed: after }: StagePair): Diff[] {
    if (!before || !after?.endReason) return [];
    return [
      { label: 'Changes to the output', from: fullText(before), to: fullText(after) },
      { label: 'Changes to the input', from: before.input, to: after.input },
    ].filter(({ from, to }) => from !== to);
  }
</script>

<div role="status">
  {#if !outcome}
    <p class="summary hstack"><Spinner size={15} /> {activityOf(replay)}…</p>
  {:else if outcome.kind !== 'failed'}
    <p class="summary">{summarise()}</p>
    <Note>
      {plural(reusedIds.length, 'stage')} from the record, {ran.length} run again ({describeCost(
        ran,
      )}).
      {#if outcome.kind !== 'stopped' && outcome.reason !== original.outcome?.reason}
        {outcome.reason}
      {/if}
    </Note>
  {/if}
</div>
{#if outcome?.kind === 'failed'}<FaultCard message={outcome.reason} />{/if}
<ol class="vstack gap-lg" aria-label="Original and replay">
  {#each pairs as pair (pair.original?.id ?? `new ${pair.replayed!.id}`)}
    {const isReused = $derived(reusedIds.some((id) => id === pair.replayed?.id))}
    {const { original: before, replayed: after } = $derived(pair)}
    {const isChanged = $derived(!isReused && after?.endReason && differs(pair))}
    {const toggled = $state<Record<string, boolean>>({ 'Changes to the output': true })}
    <li class="vstack gap-xs">
      <div class="hstack baseline">
        {#if before}<StageName stage={before} trace={original} />
        {:else if after}<StageName stage={after} trace={replay} />{/if}
        <span class={['caption', { changed: isChanged }]}>{statusOf(pair, isReused)}</span>
      </div>
      {#if isReused}
        <p class="reused caption truncated" dir="auto">{fullText(after!)}</p>
      {:else}
        <div class="sides">
          {#each [['Original', before], ['Replay', after]] as const as [label, stage] (label)}
            <div class={['stage-box', { absent: !stage }]} role="group" aria-label={label}>
              <small class="caption">{label}</small>
              {#if stage}<p class="stage-text verbatim" dir="auto">{fullText(stage).trim()}</p>{/if}
            </div>
          {/each}
        </div>
        {#each diffsOf(pair) as { label, from, to } (label)}
          <div>
            <Disclosure
              {label}
              open={toggled[label] ?? false}
              onToggle={() => (toggled[label] = !toggled[label])}
            />
            {#if toggled[label]}
              <div class="stage-box" role="group" aria-label={label}>
                <WordDiff before={from} after={to} />
              </div>
            {/if}
          </div>
        {/each}
      {/if}
    </li>
  {/each}
</ol>

<style>
  .summary {
    margin: 0;
    font: 1.125rem/1.4 var(--serif);
  }

  .changed {
    color: var(--ink);
    font-weight: 600;
  }

  .reused {
    padding-left: 0.95rem;
  }

  .sides {
    display: grid;
    gap: 0.3rem 0.6rem;

    @media (width > 40rem) {
      grid-template-columns: 1fr 1fr;
    }
  }

  .absent {
    border-style: dashed;
    background: none;
  }
</style>
