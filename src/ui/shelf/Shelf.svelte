<script lang="ts">
  import FileUp from '@lucide/svelte/icons/file-up';
  import Trash2 from '@lucide/svelte/icons/trash-2';
  import { sum } from 'simple-statistics';
  import { describeMirror, type SharedFile } from '../../engine/hosts/mirror.ts';
  import { plural, truncate } from '../../reflection/text/words.ts';
  import { formatBytes } from '../../store/bytes.ts';
  import { listArchives, removeArchive } from '../../store/shelf/archives.ts';
  import { listDocumentNames, removeDocuments } from '../../store/shelf/documents.ts';
  import ConfirmDelete from '../components/ConfirmDelete.svelte';
  import FaultCard from '../components/FaultCard.svelte';
  import FileButton from '../components/FileButton.svelte';
  import IconButton from '../components/IconButton.svelte';
  import Intro from '../components/Intro.svelte';
  import Meter from '../components/Meter.svelte';
  import Note from '../components/Note.svelte';
  import Page from '../components/Page.svelte';
  import Section from '../components/Section.svelte';
  import EmbedderStatus from '../memory/EmbedderStatus.svelte';
  import { attempt } from '../notices.svelte.ts';
  import { stored } from '../stored.svelte.ts';
  import { adding, canLink } from './adding.svelte.ts';
  import ArchiveRow from './ArchiveRow.svelte';

  // eslint-disable-next-line no-empty-pattern -- Every screen is given an item, and this one has none.
  let {}: { item: string | null } = $props();

  const MAX_FAULTS = 5;

  const groupOf = (name: string): string => name.replace(/\/.*/s, '/');

  const archives = stored(() => listArchives);
  const names = stored(() => listDocumentNames);
  /** A folder is listed once, with all of its documents. */
  const groups = $derived([...new Set(names.current?.map(groupOf))]);
  const held = $derived([
    ...(archives.current ?? []).map(({ name }) => name),
    ...(names.current ?? []),
  ]);
  const disabled = $derived(adding.progress !== null);

  let shared = $state.raw<SharedFile[]>([]);
  let removing = $state.raw<{ name: string; remove(): Promise<void> } | null>(null);

  void describeMirror().then((mirror) => (shared = mirror?.shelf ?? []));
  void adding.index();

  async function remove(): Promise<void> {
    await attempt('remove this from the shelf', removing!.remove());
    removing = null;
  }
</script>

<Page title="Shelf">
  <Intro question="Give it something to look up">
    Add an offline Wikipedia or your own documents once. From then on, in any chat, Auto looks up
    what the model is unsure of, corrects it and cites the passage. It all stays on this device.
  </Intro>

  {#if adding.progress}
    <div class="surface padded vstack gap-xs">
      <div class="hstack spread">
        <span class="truncated text-md">{adding.progress.label}</span>
        <button class="button small" onclick={() => adding.cancel()}>Cancel</button>
      </div>
      <Meter {...adding.progress} />
    </div>
  {/if}
  {#each adding.faults.slice(0, MAX_FAULTS) as message, at (at)}<FaultCard {message} />{/each}
  {#if adding.faults.length > MAX_FAULTS}
    <details>
      <summary>
        {plural(adding.faults.length - MAX_FAULTS, 'more file')} could not be read in full
      </summary>
      {#each adding.faults.slice(MAX_FAULTS) as message, at (at)}<Note>{message}</Note>{/each}
    </details>
  {/if}

  {#if shared.some(({ name }) => !held.includes(name))}
    <Section
      title="From this server"
      help={truncate(shared.map(({ name }) => name).join(', '), 300)}
    >
      {#snippet control()}
        <button class="button primary" {disabled} onclick={() => adding.download(shared)}>
          Download {formatBytes(sum(shared.map(({ bytes }) => bytes)))}
        </button>
      {/snippet}
      <Note>It is copied to this device, so the server never learns what you look up.</Note>
    </Section>
  {/if}

  <Section
    title="Encyclopedias"
    help="Kiwix packs Wikipedia, Wikivoyage and WikiMed into single .zim files."
  >
    {#snippet control()}
      {#if canLink}
        <button class="button" {disabled} onclick={() => adding.pickArchives()}>
          <FileUp size={16} /> Add an archive
        </button>
      {:else}
        <FileButton
          label="Add an archive"
          takes="files"
          {disabled}
          onPick={(files) => adding.addFiles(files)}
        />
      {/if}
    {/snippet}
    {#if archives.current?.length}
      <ul class="vstack gap-md" aria-label="Archives">
        {#each archives.current as archive (archive.uuid)}
          <li class="surface padded vstack">
            <ArchiveRow
              {archive}
              onRemove={() =>
                (removing = { name: archive.name, remove: () => removeArchive(archive) })}
            />
          </li>
        {/each}
      </ul>
    {/if}
    <Note>
      Download one from <a href="https://library.kiwix.org" target="_blank" rel="noreferrer">
        library.kiwix.org
      </a>. Only text is used, so take a “nopic” file. For a laptop, <b>wikipedia_en_top_nopic</b>
      has the 50,000 main articles in about 2 GB, and <b>wikipedia_en_all_nopic</b> has them all in
      about 50 GB.
      {canLink
        ? 'The file is read where it is.'
        : 'This browser has to keep a copy of the file, which Chrome and Edge do not.'}
    </Note>
  </Section>

  <Section
    title="Your documents"
    help="Text, PDF, Word, Excel and HTML. Add a folder again after its files change."
  >
    {#snippet control()}
      <div class="button-row">
        <FileButton
          label="Add files"
          takes="files"
          {disabled}
          onPick={(files) => adding.addFiles(files)}
        />
        <FileButton
          label="Add a folder"
          takes="folder"
          {disabled}
          onPick={(files) => adding.addFolder(files)}
        />
      </div>
    {/snippet}
    {#if groups.length > 0}
      <ul class="surface padded vstack gap-xs" aria-label="Documents">
        {#each groups as name (name)}
          {const members = $derived(names.current!.filter((each) => groupOf(each) === name))}
          <li class="hstack">
            <span class="grow truncated" dir="auto">{name}</span>
            {#if name.endsWith('/')}<small class="muted">
                {plural(members.length, 'file')}
              </small>{/if}
            <IconButton
              icon={Trash2}
              label="Remove {name}"
              onclick={() => (removing = { name, remove: () => removeDocuments(members) })}
            />
          </li>
        {/each}
      </ul>
    {/if}
    {#if adding.indexed !== null}
      <Note>Indexing, {Math.floor(100 * adding.indexed)}%. They can be searched meanwhile.</Note>
    {/if}
  </Section>

  {#if held.length > 0}
    <EmbedderStatus neededFor="Finding passages by their meaning" onReady={() => adding.index()} />
  {/if}
</Page>

{#if removing}
  <ConfirmDelete
    title="Remove {removing.name} from the shelf?"
    onClose={() => (removing = null)}
    onDelete={remove}
  >
    Your own files stay where they are, and earlier replies keep the passages that they cite.
  </ConfirmDelete>
{/if}

<style>
  small {
    white-space: nowrap;
  }
</style>
