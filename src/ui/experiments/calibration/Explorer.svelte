<!-- @component One threshold, shared by the figures and by every chart. -->
<script lang="ts">
  import { untrack } from 'svelte';
  import type * as Charts from '../../../lab/charts/calibration.ts';
  import type { Arm } from '../../../lab/experiments/arms.ts';
  import { estimateText, type Assessment } from '../../../lab/experiments/calibration/assess.ts';
  import type { RunDraft } from '../../../lab/experiments/calibration/calibrate.ts';
  import {
    isGated,
    replay,
    sweep,
    type ThresholdPoint,
  } from '../../../lab/experiments/calibration/curves.ts';
  import Chart from '../../components/Chart.svelte';
  import Fields from '../../components/Fields.svelte';
  import Note from '../../components/Note.svelte';
  import Select from '../../components/Select.svelte';
  import { percent, signedPoints } from '../../../lab/runs/labels.ts';
  import { preferences } from '../../preferences.svelte.ts';
  import ChosenPoint from './ChosenPoint.svelte';
  import ThresholdSlider, { nearestIndex } from './ThresholdSlider.svelte';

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

  /** The threshold is kept as a share too, so that new scores leave it at about the same place. */
  let share = preferences.current.budget;
  let step = $derived.by(() => {
    const known = untrack(() => replayed?.points) ?? [];
    const choices = known.length > 1 ? cuts.slice(0, known.length) : cuts;
    return nearestIndex(
      choices.map(({ activation }) => activation),
      share,
    );
  });

  function choose(index: number): void {
    [step, share] = [index, cuts[index].activation];
  }

  function describeCut({ threshold, activation }: ThresholdPoint): string {
    return `${threshold.toFixed(2)} bits, reflecting on ${percent(activation)}`;
  }

  const load = (): Promise<typeof Charts> => import('../../../lab/charts/calibration.ts');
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
<Fields minWidth="24rem">
  {#if replayed && replayed.points.length > 1}
    {const { points, random } = $derived(replayed)}
    {const arm = $derived(arms[armIndex!].id)}
    {const index = $derived(Math.min(step, points.length - 1))}
    <Chart
      title="Gain against cost"
      subtitle={random
        ? arm
        : `${arm}, known up to ${percent(points.at(-1)!.activation)} of replies`}
      caption={random
        ? 'Drag the threshold: the further the curve is above the dashed line of a random gate, the better the gate spends.'
        : 'Drag the threshold: the steeper the curve, the more each further reflection gains.'}
      {load}
      draw={({ gainChart }, options) => gainChart(replayed, step, options)}
    >
      {#snippet overlay(frame)}
        <ThresholdSlider
          label="Threshold, by cost"
          {frame}
          stops={points.map(({ cost }) => cost)}
          {index}
          valueText="{describeCut(points[index])}, for {signedPoints(points[index].gain)} points"
          onMove={choose}
        />
      {/snippet}
    </Chart>
  {/if}
  {#if assessment.roc}
    {const { curve, auroc } = $derived(assessment.roc)}
    {const chosen = $derived(
      curve.findLast(({ threshold }) => threshold >= cuts[step].threshold) ?? curve[0],
    )}
    <Chart
      title="ROC curve"
      subtitle="AUROC {estimateText(auroc)}"
      caption={`Nearer the top left is better: at the dot, doubt alone catches ${percent(chosen.caught)} of wrong drafts and flags ${percent(chosen.falseAlarms)} of right ones.`}
      {load}
      draw={({ rocChart }, options) => rocChart(curve, chosen, options)}
    />
  {/if}
  <Chart
    title="Spread of scores"
    subtitle={drafts.some(({ wrong }) => wrong) ? 'Wrong drafts in orange, right ones in blue' : ''}
    caption="Drag the threshold: the gate fires on every draft to its right, and on any that fails a check."
    {load}
    draw={({ scoreChart }, options) => scoreChart(scored, options)}
  >
    {#snippet overlay(frame)}
      <!-- The cuts run from the highest threshold down, which is from right to left here. -->
      <ThresholdSlider
        label="Threshold, by doubt"
        {frame}
        stops={cuts.map(({ threshold }) => threshold).reverse()}
        index={cuts.length - 1 - step}
        valueText={describeCut(cuts[step])}
        onMove={(index) => choose(cuts.length - 1 - index)}
      />
    {/snippet}
  </Chart>
  {#if assessment.reliability}
    {const { bins, ece, brier } = $derived(assessment.reliability)}
    <Chart
      title="Reliability"
      subtitle="Calibration error {ece.toFixed(3)}, Brier {brier.toFixed(3)}"
      caption="Each dot is a group of drafts; on the dashed line, they were wrong just as often as the gate said."
      {load}
      draw={({ reliabilityChart }, options) => reliabilityChart(bins, options)}
    />
  {/if}
</Fields>

<style>
  .arm {
    max-width: 24rem;
  }
</style>
