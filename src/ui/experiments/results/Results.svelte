<script lang="ts">
  import Calibrate from '../calibration/Calibrate.svelte';
  import ItemsDialog from '../items/ItemsDialog.svelte';
  import type { Selection } from '../../../lab/experiments/selection.ts';
  import Note from '../../components/Note.svelte';
  import Verdict from '../../runs/Verdict.svelte';
  import Budget from './Budget.svelte';
  import Charts from './Charts.svelte';
  import type { Findings } from '../kind.ts';
  import ResultsTable from './ResultsTable.svelte';

  let { findings }: { findings: Findings } = $props();

  const USUAL_BAR = 0.05;

  /** The list keeps the findings that it opened on, so that it does not shift while it is read. */
  let browsing = $state.raw<{ findings: Findings; opened: Selection } | null>(null);

  const { experiment, results, summary } = $derived(findings);
  const isPartial = $derived(results.length < experiment.items.length * experiment.models.length);

  const subject = $derived(
    summary.arms.find(({ label }) => label === summary.verdict.arm) ?? summary.arms[0],
  );
  const seemsReal = $derived.by(() => {
    if (summary.verdict.kind !== 'too-small' || !subject.comparison) return false;
    const { pValue, interval } = subject.comparison;
    return pValue < USUAL_BAR && (interval.low > 0 || interval.high < 0);
  });

  function onOpen(opened: Selection): void {
    browsing = { findings, opened };
  }

  function openVerdict(): void {
    onOpen({ arm: summary.arms.indexOf(subject) });
  }
</script>

<Verdict title="Verdict" sentence={summary.verdict.sentence} {isPartial} onOpen={openVerdict}>
  {#if seemsReal}
    <Note>
      Its p is below {USUAL_BAR}, but the more arms there are, the likelier one gets there by luck,
      so the verdict asks for more.
    </Note>
  {/if}
</Verdict>
<section aria-label="Table"><ResultsTable {findings} {onOpen} /></section>
<Charts {summary} {onOpen} />
<Budget {findings} {onOpen} />
<Calibrate {findings} />

{#if browsing}<ItemsDialog {...browsing} onClose={() => (browsing = null)} />{/if}

<style>
  section {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    gap: 0.5rem;
  }
</style>
