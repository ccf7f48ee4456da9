<script lang="ts">
  import { onDestroy, untrack } from 'svelte';
  import { messageOf } from '../../../engine/fault.ts';
  import {
    kindHeading,
    kindSentences,
    type Assessment,
  } from '../../../lab/experiments/calibration/assess.ts';
  import { startExperimentsWorker } from '../../../lab/experiments/worker.ts';
  import { loadCalibrationInput, type CalibrationInput } from '../../../store/runs/calibration.ts';
  import FaultCard from '../../components/FaultCard.svelte';
  import Note from '../../components/Note.svelte';
  import Segmented from '../../components/Segmented.svelte';
  import type { ExperimentSnapshot } from '../../runs/experiment-kind.ts';
  import Actions from './Actions.svelte';
  import Explorer from './Explorer.svelte';

  let { snapshot, modelIndex }: { snapshot: ExperimentSnapshot; modelIndex: number } = $props();

  const METHODS = [
    {
      id: 'labels',
      label: 'With labels',
      description: 'Fits the score to which drafts were wrong, so that it becomes a probability.',
    },
    {
      id: 'rate',
      label: 'No labels',
      description: 'Keeps the score as it is and learns its spread, so that a budget is met.',
    },
  ] as const;

  const { graded } = $derived(snapshot.summary);
  const methods = $derived(graded ? METHODS.slice(1) : METHODS);
  let method = $derived(methods[0].id);
  let shown = $state.raw<(CalibrationInput & { assessment: Assessment }) | null>(null);
  let fault = $state('');

  const thread = startExperimentsWorker();
  const loading = untrack(() => loadCalibrationInput(snapshot, modelIndex));
  onDestroy(() => thread.end());

  // The thread answers in turn, so the last choice is the one that stays.
  async function work(labels: boolean): Promise<void> {
    try {
      const input = await loading;
      const drafts = input.drafts.map(({ result, ...draft }) => draft);
      const assessment = await thread.api.assess(drafts, { ...input.request, labels });
      shown = { ...input, assessment };
    } catch (error) {
      fault = messageOf(error);
    }
  }

  $effect(() => void work(method === 'labels'));
</script>

{#if fault}
  <FaultCard message={fault} />
{:else if shown}
  <div class="method">
    <Segmented label="Method" options={methods} value={method} onChange={(id) => (method = id)} />
    <Note>
      {methods.find(({ id }) => id === method)!.description}
      {#if graded}A graded task has no right or wrong to fit to.{/if}
    </Note>
  </div>
  {const { kinds } = $derived(shown.assessment)}
  <div class="kinds" role="status">
    {#each kinds as report (report.kind)}
      <p><strong>{kindHeading(report)}.</strong> {kindSentences(report).join(' ')}</p>
    {/each}
    {#if kinds.some(({ current }) => current)}
      <Note>
        AUROC is how often a wrong draft scores above a right one: a coin toss gets 0.50. Intervals
        are 95%.
        {#if kinds.some(({ fitted }) => fitted)}Each draft is scored by a fit that never saw it.{/if}
      </Note>
    {/if}
  </div>
  <Explorer
    drafts={shown.drafts}
    assessment={shown.assessment}
    arms={snapshot.experiment.arms}
    {graded}
  />
  <Actions calibration={shown.assessment.calibration} />
{:else}
  <div role="status"><Note>Reading the drafts and fitting…</Note></div>
{/if}

<style>
  .method {
    display: flex;
    flex-wrap: wrap;
    align-items: center;
    gap: 0.4rem 0.75rem;
  }

  .kinds {
    display: grid;
    gap: 0.35rem;
    max-width: 54rem;
  }

  p {
    margin: 0;
  }

  strong {
    font-weight: 600;
  }
</style>
