<script lang="ts">
  import { onMount } from 'svelte';
  import { displayName } from '../../../engine/hosts/browser/catalogue.ts';
  import type { Judgement } from '../../../lab/insights/judging/judgement.ts';
  import { deleteJudgements, loadJudgements, loadRatings, unjudgedIds } from '../../../store/insights/judgements.ts';
  import Choice from '../../components/Choice.svelte';
  import FaultCard from '../../components/FaultCard.svelte';
  import Note from '../../components/Note.svelte';
  import Section from '../../components/Section.svelte';
  import { formatCount } from '../../format.ts';
  import { attempt } from '../../notices.svelte.ts';
  import { preferences } from '../../preferences.svelte.ts';
  import { layout } from '../../shell/navigation.svelte.ts';
  import { stored } from '../../stored.svelte.ts';
  import { idleJudge } from './idle-judge.svelte.ts';
  import JudgeFigures from './JudgeFigures.svelte';

  interface Props {
    traceIds: string[];
    onOpen: (title: string, traceIds: string[]) => void;
  }

  let { traceIds, onOpen }: Props = $props();

  const saved = stored(() => {
    const ids = [...traceIds];
    return () => Promise.all([loadJudgements(ids), loadRatings(ids), unjudgedIds(ids)]);
  });
  const [judgements, thumbs, waiting] = $derived(saved.current ?? [[], [], []]);

  const nameOf = ({ id }: Judgement['judge']): string => displayName(id);
  /** The figures of two judges say nothing of either, so each has its own. */
  const names = $derived([...new Set(judgements.map(({ judge }) => nameOf(judge)))]);
  const isOn = $derived(preferences.current.judgeWhenIdle);
  const judgeName = $derived(idleJudge.model && nameOf(idleJudge.model.info));
  const byOthers = $derived(judgements.filter(({ judge }) => nameOf(judge) !== judgeName));

  const status = $derived.by(() => {
    const { length } = waiting;
    if (length === 0) {
      return judgements.length > 0
        ? 'Every reply here with a revision has been judged.'
        : 'No reply here has a revision yet, so there is nothing to judge.';
    }
    const count = length === 1 ? '1 reply waits' : `${formatCount(length)} replies wait`;
    if (!isOn) return `${count} to be judged.`;
    if (!judgeName) return `${count} for a model to be loaded.`;
    if (idleJudge.activity === 'giving-way') return `${count} until your other work is done.`;
    return `${idleJudge.activity === 'judging' ? `${judgeName} is judging. ` : ''}${count}.`;
  });

  // Replies may have been imported since it last looked.
  onMount(() => {
    if (idleJudge.activity === 'idle') idleJudge.wake();
  });

  async function judgeAgain(): Promise<void> {
    await attempt('clear the verdicts', deleteJudgements(byOthers.map(({ traceId }) => traceId)));
    idleJudge.wake();
  }
</script>

<Section
  title="Judge"
  help="A model compares each draft with its revision twice, with the order swapped. Only a pick that survives the swap is a verdict."
>
  <Choice
    label="Judge replies in idle time"
    checked={isOn}
    onchange={({ currentTarget }) => preferences.change({ judgeWhenIdle: currentTarget.checked })}
  >
    Uses your critic, or else the chat model{judgeName ? `: now ${judgeName}` : ''}. It stops when
    you chat, and downloads nothing.
  </Choice>
  {#if saved.current}
    <div class="status">
      <div role="status"><Note>{status}</Note></div>
      <button class="button small" onclick={() => (layout.dialog = 'critic')}>
        Choose the critic
      </button>
      {#if isOn && judgeName && byOthers.length > 0}
        <button class="button small" onclick={judgeAgain}>Replace other judges’ verdicts</button>
      {/if}
    </div>
  {/if}
  {#if idleJudge.fault}
    <FaultCard message="The judge stopped. {idleJudge.fault}">
      <button class="button small" onclick={() => idleJudge.retry()}>Try again</button>
    </FaultCard>
  {/if}
  {#each names as name (name)}
    {const own = $derived(judgements.filter(({ judge }) => nameOf(judge) === name))}
    <JudgeFigures {name} judgements={own} {thumbs} {onOpen} />
  {/each}
</Section>

<style>
  .status {
    display: flex;
    flex-wrap: wrap;
    align-items: center;
    gap: 0.4rem 0.5rem;

    > div {
      flex: 1 1 14rem;
    }
  }
</style>
