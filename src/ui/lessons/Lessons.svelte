<script lang="ts">
  import { messageOf } from '../../engine/fault.ts';
  import FaultCard from '../components/FaultCard.svelte';
  import Page from '../components/Page.svelte';
  import LessonList from './LessonList.svelte';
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
        <LessonList {material} />
      {/if}
    {:catch error}
      <FaultCard message="The lessons did not load ({messageOf(error)}). Reload to try again." />
    {/await}
  </Page>
{/key}
