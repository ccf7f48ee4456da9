<script lang="ts">
  import Trash2 from '@lucide/svelte/icons/trash-2';
  import { displayName } from '../../engine/catalogue.ts';
  import {
    compareExtraTime,
    compareRate,
    laterThan,
    type Baseline,
    type Comparison,
    type Drift,
  } from '../../lab/insights/baseline.ts';
  import type { View } from '../../lab/insights/period.ts';
  import { measure, RATE_IDS, RATES, timed } from '../../lab/insights/rates.ts';
  import { finished, type Reply } from '../../lab/insights/replies.ts';
  import { signedPoints } from '../../lab/runs/labels.ts';
  import type { Column } from '../../lab/runs/selection.ts';
  import { deleteBaseline, saveBaseline } from '../../store/insights/replies.ts';
  import ConfirmDelete from '../components/ConfirmDelete.svelte';
  import FigureTable from '../components/FigureTable.svelte';
  import IconButton from '../components/IconButton.svelte';
  import Note from '../components/Note.svelte';
  import Select from '../components/Select.svelte';
  import Section from '../components/Section.svelte';
  import { formatCount } from '../format.ts';
  import { attempt } from '../notices.svelte.ts';
  import { preferences } from '../preferences.svelte.ts';
  import { drillDownOf, rateDrillDown, useDrillDown, type DrillDown } from './drill-down.ts';
  import { daysText, intervalText, replyCount, strategyName, wholePercent } from './format.ts';

  interface Props {
    /** Newest first. */
    baselines: Baseline[];
    all: Reply[];
    /** The replies that pass the filters. */
    replies: Reply[];
    view: View;
  }

  /** One figure, in the baseline and in the replies since. */
  interface BaselineRow extends Comparison {
    label: string;
    isBetter: boolean;
    drillDownFor(replies: Reply[], title: string): DrillDown;
  }

  const DRIFTS: Record<Drift, string> = {
    'too-few': 'Too few to tell',
    unclear: 'No clear change',
    higher: 'Higher',
    lower: 'Lower',
  };

  function sideColumn(
    key: 'before' | 'now',
    heading: string,
    help: string,
  ): Column<BaselineRow, typeof key> {
    return {
      heading,
      help: `${help} Under each figure are its 95% interval and the number of replies that it rests on.`,
      figure: (row) => row[key] && wholePercent(row[key].value),
      interval: (row) => `${intervalText(row[key]!)} · of ${formatCount(row[key]!.count)}`,
      opens: key,
    };
  }

  const BASELINE_COLUMNS: Column<BaselineRow, 'before' | 'now'>[] = [
    sideColumn('before', 'Baseline', 'As it stood when you saved it.'),
    sideColumn('now', 'Since', 'The replies in this view that came after the baseline’s last.'),
    {
      heading: 'Change',
      help: 'The later figure less the baseline’s, with its 95% interval.',
      figure: ({ gap }) => gap && `${signedPoints(gap.value)} points`,
      interval: ({ gap }) => intervalText(gap!, signedPoints),
      opens: 'now',
    },
    {
      heading: 'Reading',
      help: 'A change is called one where its interval leaves out zero and each side has enough replies.',
      figure: ({ drift, gap }) => gap && DRIFTS[drift],
      opens: 'now',
    },
  ];

  let { baselines, all, replies, view }: Props = $props();

  const open = useDrillDown();
  let chosenId = $state<string | null>(null);
  let isDeleting = $state(false);
  const baseline = $derived(baselines.find(({ id }) => id === chosenId) ?? baselines.at(0));
  const later = $derived(baseline ? laterThan(baseline, replies) : []);

  function rowsOf(baseline: Baseline): BaselineRow[] {
    const rates = RATE_IDS.map((id): BaselineRow => {
      const { now, ...comparison } = compareRate(id, baseline, replies);
      return {
        ...comparison,
        label: RATES[id].label,
        now: now.rate,
        isBetter: comparison.drift === RATES[id].better,
        drillDownFor: (some, title) => rateDrillDown(measure(id, some), title),
      };
    });
    const time = compareExtraTime(baseline, replies);
    const timeRow: BaselineRow = {
      ...time,
      label: 'Extra time',
      isBetter: time.drift === 'lower',
      drillDownFor: (some, title) => drillDownOf(title, timed(some)),
    };
    return [...rates, timeRow].filter(({ before, now }) => before ?? now);
  }

  function nameOf({ from, until, label, traceIds }: Baseline): string {
    return `${daysText(from, until)} · ${label} · ${replyCount(traceIds.length)}`;
  }

  async function save(): Promise<void> {
    const model = view.model ? displayName(view.model) : 'All models';
    const label = `${model}, ${view.strategy ? strategyName(view.strategy) : 'all strategies'}`;
    await attempt(
      'save the baseline',
      saveBaseline(replies, label, preferences.current.criticPrompt),
    );
    chosenId = null;
  }

  async function remove({ id }: Baseline): Promise<void> {
    isDeleting = false;
    await attempt('delete the baseline', deleteBaseline(id));
  }

  function openRow({ label, drillDownFor }: BaselineRow, side: 'before' | 'now'): void {
    if (side === 'now') return open(drillDownFor(later, `${label}, since the baseline`));
    const saved = new Set(baseline!.traceIds);
    const remaining = all.filter(({ id }) => saved.has(id));
    open(drillDownFor(remaining, `${label}: the baseline’s replies as they are now`));
  }
</script>

<Section
  title="Baseline"
  help="Save the figures in view, and later replies are compared with them. Alerts use the newest baseline."
>
  {#snippet control()}
    <button class="button" disabled={finished(replies).length === 0} onclick={save}>
      Save this view as a baseline
    </button>
  {/snippet}

  {#if baseline}
    <div class="chosen">
      <Select
        hideLabel
        label="Baseline to compare with"
        options={baselines.map((each) => [each.id, nameOf(each)] as const)}
        value={baseline.id}
        onChange={(id) => (chosenId = id)}
      />
      <IconButton
        icon={Trash2}
        label="Delete this baseline"
        large
        onclick={() => (isDeleting = true)}
      />
    </div>
    {#if later.length === 0}<Note>No reply in this view is later than the baseline yet.</Note>{/if}
    <FigureTable
      label="Against the baseline"
      corner={{ term: 'Figure', meaning: 'A green row has changed for the better.' }}
      columns={later.length > 0 ? BASELINE_COLUMNS : BASELINE_COLUMNS.slice(0, 1)}
      rows={rowsOf(baseline)}
      nameOf={({ label }) => label}
      hasWon={({ isBetter }) => isBetter}
      onOpen={openRow}
    />
    {#if isDeleting}
      <ConfirmDelete
        title="Delete this baseline?"
        onClose={() => (isDeleting = false)}
        onDelete={() => remove(baseline)}
      >
        Its figures, and its copy of the critic’s prompt, will be gone. Your chats stay.
      </ConfirmDelete>
    {/if}
  {/if}
</Section>

<style>
  .chosen {
    display: grid;
    grid-template-columns: minmax(0, max-content) auto;
    justify-content: start;
    gap: 0.25rem;
  }
</style>
