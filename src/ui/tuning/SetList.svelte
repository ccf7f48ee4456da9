<script lang="ts">
  import Plus from '@lucide/svelte/icons/plus';
  import { messageOf } from '../../engine/fault.ts';
  import { plural } from '../../reflection/text/words.ts';
  import { createSet, listSets } from '../../store/tuning/sets.ts';
  import FaultCard from '../components/FaultCard.svelte';
  import FileButton from '../components/FileButton.svelte';
  import Intro from '../components/Intro.svelte';
  import Note from '../components/Note.svelte';
  import Page from '../components/Page.svelte';
  import type { Picked } from '../../lab/runs/uploads.ts';
  import { attempt } from '../notices.svelte.ts';
  import { hrefOf, navigate } from '../shell/navigation.svelte.ts';
  import { stored } from '../stored.svelte.ts';
  import { startTuningWorker } from '../../lab/tuning/worker.ts';

  const STEPS = [
    ['Gather', 'answers, critiques and improved answers from chats, experiments or a file.'],
    ['Review', 'them, and select those that your model can learn most from.'],
    ['Train', 'a small adapter on the export, with a short Python script.'],
    ['Compare', 'it with the model that it came from, back in this app.'],
  ];

  const sets = stored(() => listSets);
  let opening = $state(false);
  let refusal = $state('');

  function show(made: Promise<string>): Promise<boolean> {
    return attempt(
      'save this data set',
      made.then((id) => navigate('tuning', id)),
    );
  }

  async function open([file]: Picked[]): Promise<void> {
    [opening, refusal] = [true, ''];
    const thread = startTuningWorker();
    try {
      const rows = await thread.api.readRows(file);
      await show(createSet(file.path.replace(/\.jsonl$/i, ''), rows));
    } catch (error) {
      refusal = `Nothing was opened. ${messageOf(error)}`;
    } finally {
      thread.end();
      opening = false;
    }
  }
</script>

<Page title="Tuning">
  <Intro question="Can it be right the first time?">
    Reflection costs time on every reply. Train a model on the answers that reflection improved, and
    it may write them in one pass.
  </Intro>
  <div class="button-row">
    <button
      class="button primary"
      onclick={() => show(createSet(`Data set ${(sets.current?.length ?? 0) + 1}`))}
    >
      <Plus size={16} /> New data set
    </button>
    <FileButton label="Open a saved data set" takes="file" disabled={opening} onPick={open} />
  </div>
  {#if refusal}<FaultCard message={refusal} />{/if}
  {#if sets.current?.length}
    <ul aria-label="Data sets">
      {#each sets.current as { id, name, length, createdAt } (id)}
        <li>
          <a href={hrefOf('tuning', id)}>
            <strong class="truncated">{name}</strong>
            <Note>{plural(length, 'row')} · {new Date(createdAt).toLocaleDateString()}</Note>
          </a>
        </li>
      {/each}
    </ul>
  {:else if sets.current}
    <section aria-label="How tuning works">
      <h2 class="eyebrow">No data sets yet. It takes four steps:</h2>
      <ol>
        {#each STEPS as [verb, rest] (verb)}<li><strong>{verb}</strong> {rest}</li>{/each}
      </ol>
    </section>
  {/if}
</Page>

<style>
  ul,
  ol,
  a {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    gap: 0.5rem;
  }

  ul {
    margin: 0;
    padding: 0;
    list-style: none;
  }

  ol {
    margin: 0.6rem 0 0;
    padding-left: 1.25rem;
  }

  a,
  section {
    gap: 0.2rem;
    padding: 0.8rem 1rem;
    border: 1px solid var(--line);
    border-radius: var(--radius);
    background: var(--card);
    color: inherit;
    text-decoration: none;
  }

  a:hover {
    border-color: var(--line-strong);
  }

  strong {
    font-weight: 600;
  }
</style>
