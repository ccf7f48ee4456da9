<script lang="ts">
  import Pencil from '@lucide/svelte/icons/pencil';
  import { selectionOf, SELECTIONS } from '../../lab/tuning/difficulty.ts';
  import {
    instructionOf,
    isCutOff,
    withUserPreference,
    type Difficulty,
    type Row,
  } from '../../lab/tuning/row.ts';
  import { plural } from '../../reflection/text/words.ts';
  import Note from '../components/Note.svelte';

  interface Props {
    row: Row;
    onChange: (how: (row: Row) => Row) => void;
    onEdit: () => void;
  }

  let { row, onChange, onEdit }: Props = $props();

  const SAYERS = { person: 'you', check: 'a check', scorer: 'the scorer' };
  const sayers = $derived(new Intl.ListFormat('en').format(row.betterBy.map((one) => SAYERS[one])));
  const earlier = $derived(row.prompt.length - 1);
</script>

{#snippet part(
  voice: string,
  title: string,
  text: string,
  good?: boolean | null,
  scores?: Difficulty | null,
)}
  <div class={['part', voice]}>
    <h4 class="eyebrow">
      {title}
      {#if typeof good === 'boolean'}<span>· {good ? 'good' : 'bad'}</span>{/if}
      {#if scores}
        {#if scores.ifd !== undefined}<span>· IFD {scores.ifd?.toFixed(2) ?? '–'}</span>{/if}
        <span>· r-IFD {scores.reverseIfd?.toFixed(2) ?? '–'}</span>
      {/if}
    </h4>
    <!-- svelte-ignore a11y_no_noninteractive_tabindex (it scrolls) -->
    <p dir="auto" tabindex="0">{text}</p>
  </div>
{/snippet}

<li>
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
  <div class="foot">
    {#if row.improved !== null}
      <label>
        <input
          type="checkbox"
          checked={row.betterBy.length > 0}
          onchange={({ currentTarget: { checked } }) =>
            onChange((now) => withUserPreference(now, checked))}
        />
        {sayers ? `Better, according to ${sayers}` : 'The improved answer is better'}
      </label>
    {/if}
    {#if row.scores}<Note>{SELECTIONS[selectionOf(row)]}</Note>{/if}
    <div class="actions">
      <button class="button quiet small" onclick={onEdit}><Pencil size={14} /> Edit</button>
      <button
        class="button quiet small"
        onclick={() => onChange((now) => ({ ...now, dropped: !now.dropped }))}
      >
        {row.dropped ? 'Put back' : 'Drop'}
      </button>
    </div>
  </div>
</li>

<style>
  li {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    gap: 0.6rem;
    padding: 0.8rem 1rem 0.45rem;
    border: 1px solid var(--line);
    border-radius: var(--radius);
    background: var(--card);
    overflow-wrap: anywhere;
  }

  h3 {
    display: -webkit-box;
    margin: 0;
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
    border-left: 2px solid var(--voice);
  }

  .draft {
    --voice: var(--draft);
  }

  .critique {
    --voice: var(--critique);
  }

  .revision {
    --voice: var(--revision);
  }

  h4 {
    color: var(--voice);
  }

  span {
    color: var(--ink-soft);
    font-weight: 400;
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

  .foot,
  label {
    display: flex;
    align-items: center;
    gap: 0.25rem;
    font-size: 0.8125rem;
  }

  .foot {
    flex-wrap: wrap;
    column-gap: 1rem;
  }

  .actions {
    display: flex;
    margin-inline: auto -0.6rem;
  }
</style>
