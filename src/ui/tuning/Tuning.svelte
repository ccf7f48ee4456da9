<script lang="ts">
  import Plus from '@lucide/svelte/icons/plus';
  import { messageOf } from '../../engine/fault.ts';
  import type { UploadedFile } from '../../lab/runs/uploads.ts';
  import { startTuningWorker } from '../../lab/tuning/worker.ts';
  import { plural } from '../../reflection/text/words.ts';
  import { createSet, listSets } from '../../store/tuning/sets.ts';
  import FaultCard from '../components/FaultCard.svelte';
  import FileButton from '../components/FileButton.svelte';
  import Intro from '../components/Intro.svelte';
  import Lazy from '../components/Lazy.svelte';
  import Note from '../components/Note.svelte';
  import Page from '../components/Page.svelte';
  import { attempt } from '../notices.svelte.ts';
  import { hrefOf, navigate } from '../shell/navigation.svelte.ts';
  import { stored } from '../stored.svelte.ts';

  /** `item` is the id of the data set that the address names. */
  let { item }: { item: string | null } = $props();

  const STEPS = [
    ['Gather', 'answers, critiques and improved answers from chats, experiments or a file.'],
    ['Review', 'them, and select those that your model can learn most from.'],
    ['Train', 'a small adapter on the export, with a short Python script.'],
    ['Compare', 'it with the model that it came from, back in this app.'],
  ];

  const sets = stored(() => listSets);
  let isOpening = $state(false);
  let refusal = $state('');

  $effect(() => {
    if (item) refusal = '';
  });

  function showCreated(created: Promise<string>): Promise<boolean> {
    return attempt(
      'save this data set',
      created.then((id) => navigate('tuning', id)),
    );
  }

  async function open([file]: UploadedFile[]): Promise<void> {
    [isOpening, refusal] = [true, ''];
    const thread = startTuningWorker();
    try {
      const rows = await thread.api.readRows(file);
      await showCreated(createSet(file.path.replace(/\.jsonl$/i, ''), rows));
    } catch (error) {
      refusal = `Nothing was opened. ${messageOf(error)}`;
    } finally {
      thread.end();
      isOpening = false;
    }
  }
</script>

{#if item}
  {#key item}<Lazy load={() => import('./SetPage.svelte')} props={{ id: item }} />{/key}
{:else}
  <Page title="Tuning">
    <Intro question="Can it be right the first time?">
      Reflection costs time on every reply. Train a model on the answers that reflection improved,
      and it may write them in one pass.
    </Intro>
    <div class="button-row">
      <button
        class="button primary"
        onclick={() => showCreated(createSet(`Data set ${(sets.current?.length ?? 0) + 1}`))}
      >
        <Plus size={16} /> New data set
      </button>
      <FileButton label="Open a saved data set" takes="file" disabled={isOpening} onPick={open} />
    </div>
    {#if refusal}<FaultCard message={refusal} />{/if}
    {#if sets.current?.length}
      <ul class="vstack" aria-label="Data sets">
        {#each sets.current as { id, name, length, createdAt } (id)}
          <li>
            <a class="vstack gap-xs surface padded" href={hrefOf('tuning', id)}>
              <strong class="truncated">{name}</strong>
              <Note>{plural(length, 'row')} · {new Date(createdAt).toLocaleDateString()}</Note>
            </a>
          </li>
        {/each}
      </ul>
    {:else if sets.current}
      <section class="surface padded" aria-label="How tuning works">
        <h2 class="eyebrow">No data sets yet. It takes four steps:</h2>
        <ol class="vstack">
          {#each STEPS as [verb, rest] (verb)}<li><strong>{verb}</strong> {rest}</li>{/each}
        </ol>
      </section>
    {/if}
  </Page>
{/if}

<style>
  ol {
    margin-top: 0.6rem;
    padding-left: 1.25rem;
    list-style: decimal;
  }

  a {
    color: inherit;
    text-decoration: none;

    &:hover {
      border-color: var(--line-strong);
    }
  }
</style>
