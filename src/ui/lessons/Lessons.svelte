<script lang="ts">
  import { messageOf } from '../../engine/fault.ts';
  import FaultCard from '../components/FaultCard.svelte';
  import Intro from '../components/Intro.svelte';
  import Page from '../components/Page.svelte';
  import { hrefOf } from '../shell/navigation.svelte.ts';
  import LessonPage from './LessonPage.svelte';
  import { LESSONS, loadMaterial } from './lessons.ts';
  import { LESSON_IDS, LESSON_TITLES } from './titles.ts';

  let { item }: { item: string | null } = $props();

  const loading = loadMaterial();
  const id = $derived(LESSON_IDS.find((each) => each === item));
</script>

{#key id}
  <Page title={id ? `Lesson: ${LESSON_TITLES[id]}` : 'Lessons'}>
    {#await loading then material}
      {#if id}
        <LessonPage {id} lesson={LESSONS[id](material)} />
      {:else}
        <Intro question="Can a model tell when it is wrong?">
          Each lesson takes a few minutes. They use real runs that were recorded earlier, so there
          is nothing to download, and each ends on the live screen where you can try it yourself.
        </Intro>

        <ol class="plain-list" aria-label="Lessons">
          {#each LESSON_IDS as each, index (each)}
            <li>
              <a class="surface" href={hrefOf('lessons', each)}>
                <span class="muted" aria-hidden="true">{index + 1}</span>
                <strong>{LESSON_TITLES[each]}</strong>
                <small class="muted">{LESSONS[each](material).summary}</small>
              </a>
            </li>
          {/each}
        </ol>
      {/if}
    {:catch error}
      <FaultCard message="The lessons did not load ({messageOf(error)}). Reload to try again." />
    {/await}
  </Page>
{/key}

<style>
  ol {
    display: grid;
    grid-template-columns: repeat(auto-fit, minmax(min(19rem, 100%), 1fr));
    gap: 0.6rem;
    margin: 0.5rem 0 0;
  }

  a {
    display: grid;
    grid-template-columns: auto 1fr;
    align-content: start;
    align-items: baseline;
    gap: 0.15rem 0.8rem;
    height: 100%;
    padding: 0.9rem 1rem;
    color: inherit;
    font: 1.125rem var(--serif);
    text-decoration: none;

    &:hover {
      border-color: var(--line-strong);
    }
  }

  small {
    grid-column: 2;
    font: 0.875rem/1.45 var(--sans);
  }
</style>
