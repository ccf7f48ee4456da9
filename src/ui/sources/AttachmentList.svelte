<!-- @component A conversation's files, above the message field: attached, being read, or refused. -->
<script lang="ts">
  import FileText from '@lucide/svelte/icons/file-text';
  import Info from '@lucide/svelte/icons/info';
  import TriangleAlert from '@lucide/svelte/icons/triangle-alert';
  import X from '@lucide/svelte/icons/x';
  import { untrack } from 'svelte';
  import { SOURCE_LIMITS } from '../../reflection/retrieval/documents/document.ts';
  import { indexSource } from '../../store/sources/search.ts';
  import { listSources, removeSource } from '../../store/sources/sources.ts';
  import { pendingReplies } from '../chat/state.svelte.ts';
  import FaultCard from '../components/FaultCard.svelte';
  import IconButton from '../components/IconButton.svelte';
  import Modal from '../components/Modal.svelte';
  import Spinner from '../components/Spinner.svelte';
  import { formatCount } from '../format.ts';
  import { embedder } from '../memory/embedder.svelte.ts';
  import EmbedderStatus from '../memory/EmbedderStatus.svelte';
  import { attempt, reportFailure } from '../notices.svelte.ts';
  import { stored } from '../stored.svelte.ts';
  import { pendingAttachmentsOf } from './attachments.svelte.ts';
  import FileDialog from './FileDialog.svelte';

  let { conversationId }: { conversationId: string } = $props();

  const found = stored(() => listSources.bind(null, conversationId));
  const sources = $derived(found.current ?? []);
  const attachments = $derived(pendingAttachmentsOf(conversationId));

  let openId = $state<string>();
  let isExplaining = $state(false);
  let indexed = $state(0);
  const open = $derived(sources.find(({ id }) => id === openId));

  const canEmbed = $derived(embedder.isStored && embedder.state.status !== 'failed');
  const indexingId = $derived(canEmbed ? sources.find(({ vectors }) => !vectors)?.id : undefined);
  const searchStatus = $derived.by(() => {
    if (indexingId) return `Indexing, ${Math.floor(100 * indexed)}%`;
    if (canEmbed || embedder.isStored === null) return 'Sources';
    return embedder.state.status === 'loading'
      ? 'Fetching the search model'
      : 'Search by words only';
  });

  $effect(() => {
    if (!indexingId) return;
    const controller = new AbortController();
    const source = untrack(() => sources.find(({ id }) => id === indexingId)!);
    untrack(() =>
      indexSource(
        source,
        (share) => (indexed = share),
        controller.signal,
        () => pendingReplies.size > 0,
      ),
    ).catch((error: unknown) => canEmbed && reportFailure(`index ${source.name}`, error));
    return () => controller.abort();
  });

  function remove(id: string): void {
    document.querySelector<HTMLElement>('[data-main-field]')?.focus();
    void attempt('remove this file', removeSource(id));
  }
</script>

<div class="attachments vstack">
  {#each attachments.filter(({ fault }) => fault) as refused (refused)}
    <FaultCard message={refused.fault}>
      <button class="button small" onclick={() => refused.dismiss()}>Dismiss</button>
    </FaultCard>
  {/each}
  <div class="row hstack wrap">
    <ul class="hstack wrap" aria-label="Attached files" aria-live="polite">
      {#each sources as { id, name, warning } (id)}
        <li>
          <button
            class="button quiet small name hstack"
            title={warning ?? name}
            onclick={() => (openId = id)}
          >
            {#if warning}<TriangleAlert size={14} color="var(--doubt)" />{:else}<FileText
                size={14}
              />{/if}
            <span class="truncated">{name}</span>
            {#if warning}<small>partly read</small>{/if}
          </button>
          <IconButton icon={X} label="Remove {name}" onclick={() => remove(id)} />
        </li>
      {/each}
      {#each attachments.filter(({ fault }) => !fault) as reading (reading)}
        <li>
          <span class="name hstack">
            <Spinner size={14} />
            <span class="truncated">Reading {reading.file.name}</span>
            <small aria-hidden="true">{reading.progress}</small>
          </span>
          <IconButton
            icon={X}
            label="Cancel {reading.file.name}"
            onclick={() => reading.dismiss()}
          />
        </li>
      {/each}
    </ul>
    {#if sources.length > 0}
      <button class="button quiet small about push-end" onclick={() => (isExplaining = true)}>
        <Info size={14} />
        {searchStatus}
      </button>
    {/if}
  </div>
</div>

{#if open}<FileDialog source={open} onClose={() => (openId = undefined)} />{/if}
{#if isExplaining}
  {const { megabytes, pages, files, characters } = SOURCE_LIMITS}
  <Modal title="How sources work" onClose={() => (isExplaining = false)}>
    <p>
      For each question, the model is given the few passages of your files that match it best. A
      summary reads all of them. Each sentence of the answer is then checked against its passage,
      and cited or marked. The check can be wrong, so open a citation before you rely on it.
    </p>
    <p>
      The text stays on this device, goes into backups, and is deleted with this chat. A file may
      have
      {megabytes} MB and {formatCount(pages)} pages; a chat, {files} files and {characters / 1e6} million
      characters.
    </p>
    <EmbedderStatus neededFor="Finding passages by their meaning, and not only by their words," />
  </Modal>
{/if}

<style>
  .attachments {
    gap: 0.4rem;
    max-height: 35dvh;
    margin: -0.25rem 0 0.5rem -0.35rem;
    overflow-y: auto;

    :global(:focus-visible) {
      outline-offset: -2px;
    }
  }

  .row,
  ul {
    gap: 0.35rem;
  }

  li {
    display: flex;
    max-width: min(20rem, 100%);
    border: 1px solid var(--line);
    border-radius: var(--radius-small);
    background: var(--panel);
  }

  li .name {
    gap: 0.4rem;
    min-width: 0;
    padding: 0 0.2rem 0 0.5rem;
    color: var(--ink);
    font-size: 0.8125rem;
  }

  small {
    color: var(--ink-soft);
    white-space: nowrap;
  }

  .about {
    font-weight: 400;
  }

  p {
    margin: 0;
  }
</style>
