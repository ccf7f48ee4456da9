<script lang="ts">
  import Trash2 from '@lucide/svelte/icons/trash-2';
  import { laterThan, type Baseline } from '../../lab/insights/baseline.ts';
  import { finished, type Reply } from '../../lab/insights/replies.ts';
  import { displayName } from '../../engine/hosts/browser/catalogue.ts';
  import { deleteBaseline, saveBaseline } from '../../store/insights/replies.ts';
  import FigureTable from '../components/FigureTable.svelte';
  import Note from '../components/Note.svelte';
  import Picker from '../components/Picker.svelte';
  import Section from '../components/Section.svelte';
  import { attempt } from '../notices.svelte.ts';
  import ConfirmDelete from '../components/ConfirmDelete.svelte';
  import IconButton from '../components/IconButton.svelte';
  import { preferences } from '../preferences.svelte.ts';
  import { BASELINE_COLUMNS, baselineRows, type BaselineRow } from './baseline-rows.ts';
  import { opener } from './opening.ts';
  import type { View } from './period.ts';
  import { daysText, replyCount, strategyName } from './wording.ts';

  interface Props {
    /** The newest first. */
    baselines: Baseline[];
    all: Reply[];
    /** Those in view. */
    replies: Reply[];
    view: View;
  }

  let { baselines, all, replies, view }: Props = $props();

  const open = opener();
  let chosenId = $state<string | null>(null);
  let isDeleting = $state(false);
  const baseline = $derived(baselines.find(({ id }) => id === chosenId) ?? baselines.at(0));
  const later = $derived(baseline ? laterThan(baseline, replies) : []);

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

  function openRow({ label, openingFor }: BaselineRow, side: 'before' | 'now'): void {
    if (side === 'now') return open(openingFor(later, `${label}, since the baseline`));
    const saved = new Set(baseline!.traceIds);
    const remaining = all.filter(({ id }) => saved.has(id));
    open(openingFor(remaining, `${label}: the baseline’s replies as they are now`));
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
      <Picker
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
      rows={baselineRows(baseline, replies)}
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
