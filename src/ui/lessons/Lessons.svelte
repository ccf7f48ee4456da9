<script lang="ts">
  import { messageOf } from '../../engine/fault.ts';
  import Page from '../components/Page.svelte';
  import FaultCard from '../components/FaultCard.svelte';
  import { LESSONS } from './content/index.ts';
  import LessonList from './LessonList.svelte';
  import LessonPage from './LessonPage.svelte';
  import { loadMaterial } from './material.ts';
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
        <LessonList {material} />
      {/if}
    {:catch error}
      <FaultCard message="The lessons did not load ({messageOf(error)}). Reload to try again." />
    {/await}
  </Page>
{/key}
