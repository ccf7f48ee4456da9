<script lang="ts">
  import Pencil from '@lucide/svelte/icons/pencil';
  import { untrack } from 'svelte';
  import {
    countRows,
    instructionOf,
    isCutOff,
    ROW_VIEWS,
    selectionOf,
    SELECTIONS,
    withUserPreference,
    type Difficulty,
    type Row,
    type RowView,
  } from '../../lab/tuning/row.ts';
  import { plural } from '../../reflection/text/words.ts';
  import { changeRows } from '../../store/tuning/sets.ts';
  import Note from '../components/Note.svelte';
  import Pager from '../components/Pager.svelte';
  import Select from '../components/Select.svelte';
  import Section from '../components/Section.svelte';
  import { hasDraft } from '../drafts.svelte.ts';
  import { formatCount } from '../format.ts';
  import { attempt } from '../notices.svelte.ts';
  import RowEditor from './RowEditor.svelte';

  let { id, rows }: { id: string; rows: Row[] } = $props();

  const PAGE = 4;
  const SOURCE_NAMES = { person: 'you', check: 'a check', scorer: 'the scorer' };
  const LIST = new Intl.ListFormat('en');

  let view = $state<RowView>('rows');
  let offset = $state(0);
  const draftKeyOf = (row: Row): string => `row:${id}:${row.id}`;
  let editing = $state.raw(untrack(() => rows.find((row) => hasDraft(draftKeyOf(row)))));

  const views = $derived(Object.entries(countRows(rows)) as [RowView, number][]);
  const listed = $derived(rows.filter(ROW_VIEWS[view].has));
  const start = $derived(Math.min(offset, Math.max(0, Math.ceil(listed.length / PAGE) - 1) * PAGE));

  function change(changed: Row[], how: (row: Row) => Row): Promise<boolean> {
    const ids = changed.map((row) => row.id);
    return attempt('save this change', changeRows(id, ids, how));
  }
</script>

{#snippet part(
  stage: 'draft' | 'critique' | 'revision',
  title: string,
  text: string,
  good?: boolean | null,
  scores?: Difficulty | null,
)}
  <div class="part" style:--stage="var(--{stage})">
    <h4 class="eyebrow">
      {title}
      {#if typeof good === 'boolean'}<span class="caption">· {good ? 'good' : 'bad'}</span>{/if}
      {#if scores}
        {#if scores.ifd !== undefined}<span class="caption">
            · IFD {scores.ifd?.toFixed(2) ?? '–'}
          </span>{/if}
        <span class="caption">· r-IFD {scores.reverseIfd?.toFixed(2) ?? '–'}</span>
      {/if}
    </h4>
    <!-- svelte-ignore a11y_no_noninteractive_tabindex (it scrolls) -->
    <p dir="auto" tabindex="0">{text}</p>
  </div>
{/snippet}

{#snippet card(row: Row)}
  {const sources = $derived(LIST.format(row.betterBy.map((source) => SOURCE_NAMES[source])))}
  {const earlier = $derived(row.prompt.length - 1)}
  <li class="vstack surface break-words">
    <h3 dir="auto">{instructionOf(row)}</h3>
    {#if earlier > 0}<Note>
        After {plural(earlier, 'earlier message')}, which exports include.
      </Note>{/if}
    <div class="answers">
      {@render part('draft', 'Answer', row.answer, row.answerGood, row.scores?.answer)}
      {#if row.improved !== null}
        {@render part('revision', 'Improved', row.improved, row.improvedGood, row.scores?.improved)}
      {/if}
    </div>
    {#if isCutOff(row, 'answer') || isCutOff(row, 'improved')}
      <Note>
        {isCutOff(row, 'improved') ? 'The improved answer' : 'The answer'} was cut off, so no export takes
        it as good. Edit it to give it an ending.
      </Note>
    {/if}
    {#if row.critique}{@render part('critique', 'Critique', row.critique)}{/if}
    <div class="verdict hstack wrap text-sm">
      {#if row.improved !== null}
        <label class="hstack gap-xs">
          <input
            type="checkbox"
            checked={row.betterBy.length > 0}
            onchange={({ currentTarget: { checked } }) =>
              change([row], (now) => withUserPreference(now, checked))}
          />
          {sources ? `Better, according to ${sources}` : 'The improved answer is better'}
        </label>
      {/if}
      {#if row.scores}<Note>{SELECTIONS[selectionOf(row)]}</Note>{/if}
      <div class="actions">
        <button class="button quiet small" onclick={() => (editing = row)}>
          <Pencil size={14} /> Edit
        </button>
        <button
          class="button quiet small"
          onclick={() => change([row], (now) => ({ ...now, dropped: !now.dropped }))}
        >
          {row.dropped ? 'Put back' : 'Drop'}
        </button>
      </div>
    </div>
  </li>
{/snippet}

<Section
  title="Review"
  help="A revision is trained on only if you, a check or a scorer said that it is better."
>
  {#snippet control()}
    <Select
      hideLabel
      label="Rows to show"
      options={views.map(
        ([each, count]) => [each, `${ROW_VIEWS[each].label} (${formatCount(count)})`] as const,
      )}
      value={view}
      onChange={(next) => ([view, offset] = [next, 0])}
    />
  {/snippet}
  {#if listed.length === 0}
    <Note>There are no such rows.</Note>
  {:else}
    {const page = $derived(listed.slice(start, start + PAGE))}
    <ul class="vstack gap-md" aria-label="Rows">
      {#each page as row (row.id)}
        {@render card(row)}
      {/each}
    </ul>
    <div class="foot hstack wrap">
      {#if view === 'unconfirmed'}
        <button
          class="button small"
          onclick={() => change(page, (row) => withUserPreference(row, true))}
        >
          All on this page are better
        </button>
      {/if}
      {#if listed.length > PAGE}
        <Pager
          unit="rows"
          {start}
          size={PAGE}
          count={listed.length}
          onMove={(to) => (offset = to)}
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
  li {
    padding: 0.8rem 1rem 0.45rem;
  }

  h3 {
    display: -webkit-box;
    overflow: hidden;
    font-size: inherit;
    font-weight: 600;
    -webkit-box-orient: vertical;
    -webkit-line-clamp: 3;
    line-clamp: 3;
  }

  .answers {
    display: grid;
    grid-template-columns: repeat(auto-fit, minmax(min(16rem, 100%), 1fr));
    gap: 0.6rem 1rem;
  }

  .part {
    padding-left: 0.65rem;
    border-left: 2px solid var(--stage);
  }

  h4 {
    color: var(--stage);
  }

  p {
    /* Half a line shows that there is more. */
    max-height: 9.8em;
    margin: 0.15rem 0 0;
    overflow-y: auto;
    font: 0.9375rem/1.5 var(--serif);
    white-space: pre-wrap;
    scrollbar-width: thin;
  }

  .actions {
    display: flex;
    margin-inline: auto -0.6rem;
  }

  .verdict {
    gap: 0.25rem 1rem;
  }

  .foot {
    justify-content: end;

    > button {
      margin-right: auto;
    }
  }
</style>
