<script lang="ts">
  import type { Selection } from '../../../lab/experiments/selection.ts';
  import { modelLabels } from '../../../lab/runs/labels.ts';
  import Explained from '../../components/Explained.svelte';
  import Figure from '../../components/Figure.svelte';
  import FigureTable from '../../components/FigureTable.svelte';
  import Note from '../../components/Note.svelte';
  import Verdict from '../../runs/Verdict.svelte';
  import Calibrate from '../calibration/Calibrate.svelte';
  import type { ExperimentSnapshot } from '../../runs/experiment-kind.ts';
  import Budget from './Budget.svelte';
  import Charts from './Charts.svelte';
  import { columnsOf } from './columns.ts';
  import ExperimentItems from './ExperimentItems.svelte';

  let { snapshot }: { snapshot: ExperimentSnapshot } = $props();

  const ALPHA = 0.05;

  /** The dialog keeps the results that it opened with, so that its list does not shift. */
  let browsing = $state.raw<{ snapshot: ExperimentSnapshot; opened: Selection } | null>(null);

  const { experiment, results, summary } = $derived(snapshot);
  const names = $derived(modelLabels(experiment.models));
  const isPartial = $derived(results.length < experiment.items.length * experiment.models.length);

  const subject = $derived(
    summary.arms.find(({ label }) => label === summary.verdict.arm) ?? summary.arms[0],
  );
  const isSignificantUncorrected = $derived.by(() => {
    if (summary.verdict.kind !== 'too-small' || !subject.comparison) return false;
    const { pValue, interval } = subject.comparison;
    return pValue < ALPHA && (interval.low > 0 || interval.high < 0);
  });

  function onOpen(opened: Selection): void {
    browsing = { snapshot, opened };
  }

  function openVerdict(): void {
    onOpen({ arm: summary.arms.indexOf(subject) });
  }
</script>

<Verdict title="Verdict" sentence={summary.verdict.sentence} {isPartial} onOpen={openVerdict}>
  {#if isSignificantUncorrected}
    <Note>
      Its p is below {ALPHA}, but the more arms there are, the likelier one gets there by luck, so
      the verdict asks for more.
    </Note>
  {/if}
</Verdict>
<section class="vstack" aria-label="Table">
  <FigureTable
    label="Results"
    corner={{
      term: 'Arm',
      meaning:
        'One strategy with one choice of settings. The arm none is the plain draft, from which all others start.',
    }}
    columns={columnsOf(summary)}
    rows={summary.arms}
    nameOf={({ label }) => label}
    hasWon={({ label }) => summary.verdict.kind === 'arm-won' && summary.verdict.arm === label}
    onOpen={(arm, opens) => onOpen({ arm: summary.arms.indexOf(arm), ...opens })}
  />

  {#each summary.graded ? [] : summary.arms as { armIndex, modelIndex }, index (index)}
    {#if armIndex === 0}
      {const auroc = $derived(summary.gate.byModel[modelIndex])}
      <div class="gate muted text-sm">
        Does {names.length > 1 ? names[modelIndex] : 'the model'} doubt its wrong drafts more than its
        right ones?
        <Explained
          term="Gate AUROC"
          meaning="The chance that a wrong draft shows more doubt than a right one. 0.5 is a coin toss, and 1 is perfect. The strategy auto relies on this."
        />
        {#if auroc === null}
          needs both right and wrong drafts.
        {:else}
          <Figure text={auroc.toFixed(2)} onOpen={() => onOpen({ arm: index, order: 'doubt' })} />
        {/if}
      </div>
    {/if}
  {/each}
</section>

<Charts {summary} {onOpen} />
<Budget {snapshot} {onOpen} />
<Calibrate {snapshot} />

{#if browsing}<ExperimentItems {...browsing} onClose={() => (browsing = null)} />{/if}

<style>
  .gate :global([title]) {
    color: var(--ink);
    font-weight: 600;
  }
</style>
