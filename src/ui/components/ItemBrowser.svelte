<!-- @component A dialog that lists items a page at a time, and opens one after another. -->
<script lang="ts" generics="Entry extends { item: { id: string } }">
  import ArrowLeft from '@lucide/svelte/icons/arrow-left';
  import { tick, type Snippet } from 'svelte';
  import Modal from './Modal.svelte';
  import Fields from './Fields.svelte';
  import Labelled from './Labelled.svelte';
  import Note from './Note.svelte';
  import Pager from './Pager.svelte';

  interface Props {
    /** Replaces the default title, which is "Items" or the open item's name. */
    title?: string;
    entries: Entry[];
    search: string;
    /** Fields that narrow or order the list. */
    controls: Snippet;
    row: Snippet<[Entry]>;
    detail: Snippet<[Entry]>;
    onOpen?: () => void;
    onClose: () => void;
  }

  let {
    title,
    entries,
    search = $bindable(),
    controls,
    row,
    detail,
    onOpen,
    onClose,
  }: Props = $props();

  const PAGE_SIZE = 10;

  let start = $state(0);
  /** An index into `entries`, while an item is open. */
  let position = $state<number | null>(null);
  let root: HTMLElement;

  async function open(index: number): Promise<void> {
    position = index;
    onOpen?.();
    await tick();
    root.querySelector('button')!.focus();
  }

  async function backToList(index: number): Promise<void> {
    [position, start] = [null, index - (index % PAGE_SIZE)];
    await tick();
    root.querySelectorAll<HTMLElement>('li button')[index % PAGE_SIZE].focus();
  }
</script>

<Modal
  title={title ?? (position === null ? 'Items' : `Item ${entries[position].item.id}`)}
  {onClose}
>
  <div class="items vstack" bind:this={root}>
    {#if position === null}
      <div oninput={() => (start = 0)}>
        <Fields minWidth="9rem">
          {@render controls()}
          <Labelled label="Search">
            {#snippet children(control)}
              <input {...control} type="search" bind:value={search} />
            {/snippet}
          </Labelled>
        </Fields>
      </div>
      {#if entries.length === 0}
        <Note>There is no such item.</Note>
      {:else}
        <Pager
          unit="page"
          {start}
          size={PAGE_SIZE}
          count={entries.length}
          onMove={(to) => (start = to)}
        />
        <ul class="plain-list surface divided" aria-label="Items">
          {#each entries.slice(start, start + PAGE_SIZE) as entry, index (entry.item.id)}
            <li>
              <button class="bare-button text-sm" onclick={() => open(start + index)}>
                {@render row(entry)}
              </button>
            </li>
          {/each}
        </ul>
      {/if}
    {:else}
      <div class="bar hstack spread">
        <button class="button quiet small" onclick={() => backToList(position!)}>
          <ArrowLeft size={14} /> Back to the list
        </button>
        <Pager
          unit="item"
          start={position}
          size={1}
          count={entries.length}
          onMove={(to) => (position = to)}
        />
      </div>
      {@render detail(entries[position])}
    {/if}
  </div>
</Modal>

<style>
  /* Room for a draft beside its revision, and a size that stays put as the content changes. */
  :global(.modal):has(.items) {
    width: min(66rem, 100vw - 1rem);
    height: 100%;
    max-height: min(54rem, 100dvh - 2rem);
  }

  .bar {
    margin-left: -0.6rem;
  }

  ul {
    overflow: clip;
  }

  li button {
    display: grid;
    grid-template-columns: minmax(0, 1fr) auto;
    gap: 0.1rem 0.75rem;
    width: 100%;
    padding: 0.5rem 0.8rem;
    outline-offset: -2px;

    &:hover {
      background: var(--panel);
    }
  }
</style>
