<script lang="ts">
  import { untrack } from 'svelte';
  import { ruledOn, type Row } from '../../lab/tuning/row.ts';
  import { tally, VIEWS, type View } from '../../lab/tuning/tally.ts';
  import { changeRows } from '../../store/tuning/sets.ts';
  import { hasDraft } from '../drafts.svelte.ts';
  import Note from '../components/Note.svelte';
  import Pager from '../components/Pager.svelte';
  import Picker from '../components/Picker.svelte';
  import Section from '../components/Section.svelte';
  import { formatCount } from '../format.ts';
  import { attempt } from '../notices.svelte.ts';
  import RowCard from './RowCard.svelte';
  import RowEditor from './RowEditor.svelte';

  let { id, rows }: { id: string; rows: Row[] } = $props();

  const PAGE = 4;

  let view = $state<View>('rows');
  let asked = $state(0);
  const draftKeyOf = (row: Row): string => `row:${id}:${row.id}`;
  let editing = $state.raw(untrack(() => rows.find((row) => hasDraft(draftKeyOf(row)))));

  const views = $derived(Object.entries(tally(rows)) as [View, number][]);
  const listed = $derived(rows.filter(VIEWS[view].has));
  const start = $derived(Math.min(asked, Math.max(0, Math.ceil(listed.length / PAGE) - 1) * PAGE));

  function change(changed: Row[], how: (row: Row) => Row): Promise<boolean> {
    return attempt(
      'save this change',
      changeRows(
        id,
        changed.map((row) => row.id),
        how,
      ),
    );
  }
</script>

<Section
  title="Review"
  help="A revision is trained on only if you, a check or a scorer said that it is better."
>
  {#snippet control()}
    <Picker
      label="Rows to show"
      options={views.map(
        ([each, count]) => [each, `${VIEWS[each].label} (${formatCount(count)})`] as const,
      )}
      value={view}
      onChange={(next) => ([view, asked] = [next, 0])}
    />
  {/snippet}
  {#if listed.length === 0}
    <Note>There are no such rows.</Note>
  {:else}
    {const page = $derived(listed.slice(start, start + PAGE))}
    <ul aria-label="Rows">
      {#each page as row (row.id)}
        <RowCard {row} onChange={(how) => change([row], how)} onEdit={() => (editing = row)} />
      {/each}
    </ul>
    <div class="foot">
      {#if view === 'unconfirmed'}
        <button class="button small" onclick={() => change(page, (row) => ruledOn(row, true))}>
          All on this page are better
        </button>
      {/if}
      {#if listed.length > PAGE}
        <Pager
          unit="rows"
          {start}
          size={PAGE}
          count={listed.length}
          onMove={(to) => (asked = to)}
        />
      {/if}
    </div>
  {/if}
</Section>

{#if editing}
  <RowEditor
    row={editing}
    draftKey={draftKeyOf(editing)}
    onSave={(how) => change([editing!], how)}
    onClose={() => (editing = undefined)}
  />
{/if}

<style>
  ul {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    gap: 0.75rem;
    margin: 0;
    padding: 0;
  }

  .foot {
    display: flex;
    flex-wrap: wrap;
    align-items: center;
    justify-content: end;
    gap: 0.5rem;
  }

  button {
    margin-right: auto;
  }
</style>
