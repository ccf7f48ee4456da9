<!-- @component One threshold, shared by the figures and by every chart. -->
<script lang="ts">
  import { untrack } from 'svelte';
  import type { Arm } from '../../../lab/experiments/arms.ts';
  import type { Assessment } from '../../../lab/experiments/calibration/assess.ts';
  import type { RunDraft } from '../../../lab/experiments/calibration/calibrate.ts';
  import { isGated, replay, sweep } from '../../../lab/experiments/calibration/curves.ts';
  import Fields from '../../components/Fields.svelte';
  import Note from '../../components/Note.svelte';
  import Select from '../../components/Select.svelte';
  import { preferences } from '../../preferences.svelte.ts';
  import ChosenPoint from './ChosenPoint.svelte';
  import GainChart from './GainChart.svelte';
  import ReliabilityChart from './ReliabilityChart.svelte';
  import RocChart from './RocChart.svelte';
  import ScoreChart from './ScoreChart.svelte';
  import { nearest } from './stops.ts';

  interface Props {
    drafts: RunDraft[];
    assessment: Assessment;
    arms: Arm[];
    graded: boolean;
  }

  let { drafts, assessment, arms, graded }: Props = $props();

  const scored = $derived(drafts.map((draft, at) => ({ ...draft, score: assessment.scores[at] })));
  const cuts = $derived(sweep(scored));

  const rivals = $derived([...arms.entries()].slice(1));
  let armIndex = $derived.by(() => {
    const ungated = rivals.filter(([, arm]) => !isGated(arm));
    return (ungated.find(([, arm]) => arm.strategy === 'auto') ?? ungated[0] ?? rivals.at(0))?.[0];
  });
  const replayed = $derived(armIndex ? replay(scored, arms, armIndex) : null);

  /** Kept as a share too, so that new scores leave the threshold at about the same place. */
  let share = preferences.current.budget;
  let step = $derived.by(() => {
    const known = untrack(() => replayed?.points) ?? [];
    const choices = known.length > 1 ? cuts.slice(0, known.length) : cuts;
    return nearest(
      choices.map(({ activation }) => activation),
      share,
    );
  });

  function onPick(picked: number): void {
    [step, share] = [picked, cuts[picked].activation];
  }
</script>

{#if rivals.length > 1}
  <div class="arm">
    <Select
      label="Where the gate fires, reflect as in"
      options={rivals.map(([index, { id }]) => [index, id])}
      value={armIndex}
      onChange={(index) => (armIndex = index)}
    />
  </div>
{/if}
{#if !replayed?.random}
  <Note>
    {#if replayed}
      This arm had a gate of its own, so the run cannot say what reflecting would have done for the
      drafts that it left alone.
    {:else}
      This run has only plain drafts, so it cannot say what reflecting would gain.
    {/if}
    For the whole curve of gain against cost, run again with auto at a threshold of 0, or with a strategy
    that has no gate.
  </Note>
{/if}
<ChosenPoint cut={cuts[step]} point={replayed?.points.at(step)} {graded} />
<Fields least="24rem">
  {#if replayed && replayed.points.length > 1}
    <GainChart {replayed} arm={arms[armIndex!].id} {step} {onPick} />
  {/if}
  {#if assessment.roc}<RocChart roc={assessment.roc} threshold={cuts[step].threshold} />{/if}
  <ScoreChart drafts={scored} {cuts} {step} {onPick} />
  {#if assessment.reliability}<ReliabilityChart reliability={assessment.reliability} />{/if}
</Fields>

<style>
  .arm {
    max-width: 24rem;
  }
</style>
