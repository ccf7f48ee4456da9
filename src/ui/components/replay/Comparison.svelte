<!-- @component A replay beside its original: what became of the answer, then stage by stage. -->
<script lang="ts">
  import { differs, pairStages } from '../../../reflection/replay.ts';
  import { activityOf } from '../../../reflection/stages.ts';
  import { plural } from '../../../reflection/text/words.ts';
  import { answerOf, fullText, offeredIn, type Trace } from '../../../reflection/trace.ts';
  import FaultCard from '../FaultCard.svelte';
  import Note from '../Note.svelte';
  import Spinner from '../Spinner.svelte';
  import { describeCost } from '../trace/captions.ts';
  import StageComparison from './StageComparison.svelte';

  interface Props {
    original: Trace;
    replay: Trace;
    takenIds: string[];
  }

  let { original, replay, takenIds }: Props = $props();

  const pairs = $derived(pairStages(original, replay));
  const { outcome } = $derived(replay);
  const ran = $derived(replay.stages.filter(({ id }) => !takenIds.includes(id)));

  function findingOf(): string {
    if (outcome?.kind === 'stopped') return 'You stopped this replay.';
    const { length } = pairs.filter(differs);
    if (length === 0) return 'Nothing changed: every stage came out as it did before.';
    const changed = `${plural(length, 'stage')} changed`;
    if (original.strategy === 'probe') return `${changed}.`;
    if (answerOf(original) !== answerOf(replay)) return `${changed}, and so did the answer.`;
    const [before, after] = [original, replay].map(offeredIn).map((one) => one && fullText(one));
    return `${changed}, ${before === after ? 'but the answer is the same' : 'and so did the revision on offer'}.`;
  }
</script>

<div role="status">
  {#if !outcome}
    <p><Spinner size={15} /> {activityOf(replay)}…</p>
  {:else if outcome.kind !== 'failed'}
    <p>{findingOf()}</p>
    <Note>
      {plural(takenIds.length, 'stage')} from the record, {ran.length} run again ({describeCost(
        ran,
      )}).
      {#if outcome.kind !== 'stopped' && outcome.reason !== original.outcome?.reason}
        {outcome.reason}
      {/if}
    </Note>
  {/if}
</div>
{#if outcome?.kind === 'failed'}<FaultCard message={outcome.reason} />{/if}
<ol aria-label="Original and replay">
  {#each pairs as pair (pair.original?.id ?? `new ${pair.replayed!.id}`)}
    {const isTaken = $derived(takenIds.some((id) => id === pair.replayed?.id))}
    <StageComparison {pair} {original} {replay} {isTaken} />
  {/each}
</ol>

<style>
  p {
    display: flex;
    align-items: center;
    gap: 0.5rem;
    margin: 0;
    font: 1.125rem/1.4 var(--serif);
  }

  ol {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    gap: 0.9rem;
    margin: 0;
    padding: 0;
    list-style: none;
  }
</style>
