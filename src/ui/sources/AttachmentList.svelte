<!-- @component A conversation's files, above the message field: attached, being read, or refused. -->
<script lang="ts">
  import FileText from '@lucide/svelte/icons/file-text';
  import Info from '@lucide/svelte/icons/info';
  import TriangleAlert from '@lucide/svelte/icons/triangle-alert';
  import X from '@lucide/svelte/icons/x';
  import { untrack } from 'svelte';
  import { indexSource } from '../../store/sources/search.ts';
  import { listSources, removeSource } from '../../store/sources/sources.ts';
  import { runs } from '../chat/state.svelte.ts';
  import FaultCard from '../components/FaultCard.svelte';
  import IconButton from '../components/IconButton.svelte';
  import Spinner from '../components/Spinner.svelte';
  import { embedder } from '../memory/embedder.svelte.ts';
  import { attempt, reportFailure } from '../notices.svelte.ts';
  import { stored } from '../stored.svelte.ts';
  import About from './About.svelte';
  import { attachingsOf } from './attachments.svelte.ts';
  import FileDialog from './FileDialog.svelte';

  let { conversationId }: { conversationId: string } = $props();

  const found = stored(() => {
    const id = conversationId;
    return () => listSources(id);
  });
  const sources = $derived(found.current ?? []);
  const attachings = $derived(attachingsOf(conversationId));

  let openId = $state<string>();
  let isExplaining = $state(false);
  let indexed = $state(0);
  const open = $derived(sources.find(({ id }) => id === openId));

  const canEmbed = $derived(embedder.isStored && embedder.state.status !== 'failed');
  const indexingId = $derived(canEmbed ? sources.find(({ vectors }) => !vectors)?.id : undefined);
  const search = $derived.by(() => {
    if (indexingId) return `Indexing, ${Math.floor(100 * indexed)}%`;
    if (canEmbed || embedder.isStored === null) return 'Sources';
    return embedder.state.status === 'loading'
      ? 'Fetching the search model'
      : 'Search by words only';
  });

  $effect(() => {
    if (!indexingId) return;
    const stopper = new AbortController();
    const source = untrack(() => sources.find(({ id }) => id === indexingId)!);
    untrack(() => indexSource(source, (share) => (indexed = share), stopper.signal, () => runs.size > 0)).catch(
      (error: unknown) => canEmbed && reportFailure(`index ${source.name}`, error),
    );
    return () => stopper.abort();
  });

  function remove(id: string): void {
    document.querySelector<HTMLElement>('[data-main-field]')?.focus();
    void attempt('remove this file', removeSource(id));
  }
</script>

<div class="shelf">
  {#each attachings.filter(({ fault }) => fault) as refused (refused)}
    <FaultCard message={refused.fault}>
      <button class="button small" onclick={() => refused.dismiss()}>Dismiss</button>
    </FaultCard>
  {/each}
  <div class="row">
    <ul aria-label="Attached files" aria-live="polite">
      {#each sources as { id, name, warning } (id)}
        <li>
          <button
            class="button quiet small name"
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
      {#each attachings.filter(({ fault }) => !fault) as reading (reading)}
        <li>
          <span class="name reading">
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
      <button class="button quiet small about" onclick={() => (isExplaining = true)}>
        <Info size={14} />
        {search}
      </button>
    {/if}
  </div>
</div>

{#if open}<FileDialog source={open} onClose={() => (openId = undefined)} />{/if}
{#if isExplaining}<About onClose={() => (isExplaining = false)} />{/if}

<style>
  .shelf {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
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
    display: flex;
    flex-wrap: wrap;
    gap: 0.35rem;
    min-width: 0;
    margin: 0;
    padding: 0;
  }

  li {
    display: flex;
    max-width: min(20rem, 100%);
    border: 1px solid var(--line);
    border-radius: var(--radius-small);
    background: var(--panel);
  }

  li .name {
    display: flex;
    align-items: center;
    gap: 0.4rem;
    min-width: 0;
    padding: 0 0.2rem 0 0.5rem;
    color: var(--ink);
    font-size: 0.8125rem;

    :global(svg) {
      flex: none;
    }
  }

  small {
    color: var(--ink-soft);
    white-space: nowrap;
  }

  .about {
    margin-left: auto;
    font-weight: 400;
  }
</style>
