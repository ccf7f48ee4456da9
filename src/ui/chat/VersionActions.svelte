<!-- @component Copies and rates one version of a reply, and takes a note with the rating. -->
<script lang="ts">
  import ThumbsDown from '@lucide/svelte/icons/thumbs-down';
  import ThumbsUp from '@lucide/svelte/icons/thumbs-up';
  import { tick } from 'svelte';
  import { fullText, type Stage } from '../../reflection/trace.ts';
  import { deleteRating, loadRating, saveRating } from '../../store/chat/ratings.ts';
  import type { Rating } from '../../store/database.ts';
  import { copyThumbToRows } from '../../store/tuning/sets.ts';
  import CopyButton from '../components/CopyButton.svelte';
  import IconButton from '../components/IconButton.svelte';
  import Lazy from '../components/Lazy.svelte';
  import { fieldKeys } from '../keys.ts';
  import { attempt } from '../notices.svelte.ts';
  import { stored } from '../stored.svelte.ts';
  import { syncMemory } from './actions.ts';

  let { traceId, version }: { traceId: string; version: Stage } = $props();

  const THUMBS = [
    { thumb: 'up', icon: ThumbsUp, label: 'Good answer' },
    { thumb: 'down', icon: ThumbsDown, label: 'Bad answer' },
  ] as const;

  // These are derived, so that the query does not run again with each frame of a streaming trace.
  const [ratedTraceId, stageId] = $derived([traceId, version.id]);
  const saved = stored(() => loadRating.bind(null, ratedTraceId, stageId));
  const rating = $derived(saved.current);
  const isCorrected = $derived(rating?.thumb === 'down' && rating.note !== '');

  /** The note being edited, or null if none is. */
  let note = $state<string | null>(null);
  let noteButton = $state<HTMLElement>();

  /** A note belongs to its thumb, since praise is not a correction. It returns if the thumb does. */
  const notesByThumb: Record<string, string> = {};

  async function rate(thumb: Rating['thumb']): Promise<void> {
    const isUndone = rating?.thumb === thumb;
    const earlier = (note ?? rating?.note ?? '').trim();
    const hadNote = Boolean(earlier || rating?.note);
    if (rating) notesByThumb[`${stageId}:${rating.thumb}`] = earlier;
    note = null;
    const restored = isUndone ? '' : (notesByThumb[`${stageId}:${thumb}`] ?? '');
    const given = { traceId, stageId, thumb, note: restored };
    const change = isUndone ? deleteRating(traceId, stageId) : saveRating(given);
    if (!(await attempt('save your rating', change))) return;
    void attempt('update your data sets', copyThumbToRows(given.traceId, given.stageId));
    if (hadNote || restored) await syncMemory(given);
  }

  async function saveNote(): Promise<void> {
    if (!rating || note === null) return;
    const noted = { ...rating, note: note.trim() };
    const isNew = noted.note !== rating.note;
    if (!(await attempt('save your note', saveRating(noted))) || note === null) return;
    note = null;
    if (isNew) void syncMemory(noted);
  }

  async function leave(keep: boolean): Promise<void> {
    if (keep) await saveNote();
    else note = null;
    await tick();
    noteButton?.focus();
  }
</script>

<div class="actions">
  <CopyButton text={fullText(version)} label="Copy answer" />
  {#each THUMBS as { thumb, icon, label } (thumb)}
    <IconButton {icon} {label} aria-pressed={rating?.thumb === thumb} onclick={() => rate(thumb)} />
  {/each}
  {#if rating && note !== null}
    <input
      class="input"
      aria-label="Note"
      placeholder={rating.thumb === 'down' ? 'What should it have said?' : 'What was good?'}
      bind:value={note}
      onblur={saveNote}
      onkeydown={fieldKeys(
        () => leave(true),
        () => leave(false),
      )}
      {@attach (field) => field.focus()}
    />
  {:else if rating}
    <button bind:this={noteButton} class="button quiet small" onclick={() => (note = rating.note)}>
      <span class="truncated">{rating.note ? `Note: ${rating.note}` : 'Add a note'}</span>
    </button>
  {/if}
</div>
{#if isCorrected}
  <Lazy
    load={() => import('../memory/Remembered.svelte')}
    props={{ traceId: ratedTraceId, stageId }}
  />
{/if}

<style>
  .actions {
    display: flex;
    align-items: center;
    min-width: 0;
  }

  button {
    min-width: 0;
    font-weight: 400;
  }

  input {
    flex: 0 1 22rem;
    min-width: 0;
    min-height: 1.875rem;
    margin-left: 0.4rem;
    padding-block: 0;
    font-size: 0.8125rem;
    outline-offset: -1px;
  }
</style>
