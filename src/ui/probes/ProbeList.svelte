<script lang="ts">
  import RunList from '../runs/RunList.svelte';
  import Intro from '../components/Intro.svelte';
  import Page from '../components/Page.svelte';
  import LessonLinks from '../lessons/LessonLinks.svelte';
  import { hrefOf } from '../shell/navigation.svelte.ts';
  import { kind } from './kind.ts';
</script>

<Page title="Probes" wide>
  <Intro question="Can a model recover from a wrong turn?">
    A probe plants a wrong chain of thought, adds a word such as “Wait,”, and lets the model go on.
    <a href={hrefOf(kind.screen, 'hand')}>Watch it happen once</a>, or run many problems to learn
    how often the model recovers, and whether it says so. The method is that of “Rethinking
    Reflection in Pre-Training” (arXiv 2504.04022), and it all runs on this device.
  </Intro>
  <LessonLinks ids={['wait', 'explicit', 'hurts']} />
  <RunList {kind} label="Saved probes" />
</Page>
