<!-- @component The "One problem" tab: a question, its chain and its triggers, to edit and run. -->
<script lang="ts">
  import ArrowDown from '@lucide/svelte/icons/arrow-down';
  import Undo from '@lucide/svelte/icons/undo-2';
  import { messageOf } from '../../../engine/fault.ts';
  import { isEdited, originalOf, withProblem } from '../../../lab/probes/playground/problems.ts';
  import { isSameSetup } from '../../../lab/probes/playground/setup.ts';
  import FaultCard from '../../components/FaultCard.svelte';
  import Page from '../../components/Page.svelte';
  import Section from '../../components/Section.svelte';
  import LessonLinks from '../../lessons/LessonLinks.svelte';
  import { loadProbeRecordings } from '../../recorded/load.ts';
  import ShareButton from '../classroom/ShareButton.svelte';
  import { playground } from './playground.svelte.ts';
  import ProblemEditor from './ProblemEditor.svelte';
  import RunPanel from './RunPanel.svelte';

  const { setup, setAside, run } = $derived(playground);
  const isRunning = $derived(playground.status === 'running');
  let controls = $state<HTMLElement>();
  let failure = $state('');

  /** A first visit opens on a recording, and a set-up that has one shows it until it is run. */
  async function showRecording(): Promise<void> {
    const { runs } = await loadProbeRecordings();
    const shown = (playground.setup ??= runs.wait.setup);
    if (playground.status === 'running') return;
    playground.run ??= Object.values(runs).find((each) => isSameSetup(each.setup, shown)) ?? null;
  }

  showRecording().catch((error: unknown) => (failure = messageOf(error)));

  function showRun(): void {
    controls?.scrollIntoView({ block: 'start' });
  }

  $effect(() => {
    if (isRunning) showRun();
  });
</script>

<Page title="Probes" wide>
  <div class="vstack">
    <p class="muted">
      Plant a chain of thought, add a few words such as “Wait,” and see whether the model finds its
      way back. You can edit all of it.
    </p>
    <div class="ways hstack wrap spread">
      <LessonLinks ids={['surprise', 'wait', 'explicit', 'hurts']} />
      {#if run?.isRecorded}
        <button class="button small" onclick={showRun}>
          <ArrowDown size={14} /> See the recorded run
        </button>
      {/if}
    </div>
  </div>

  {#if setup}
    <Section title="Problem and chain">
      {#snippet control()}
        {#if setAside}
          <button class="button small" onclick={() => playground.replace(setAside)}>
            <Undo size={14} /> Bring back my edits
          </button>
        {/if}
        <button
          class="button small"
          disabled={!originalOf(setup.source) || !isEdited(setup)}
          onclick={() => playground.replace(withProblem(setup, setup.source))}
        >
          Reset this problem
        </button>
        <ShareButton small prepare={() => ({ kind: 'hand', problem: setup })} />
      {/snippet}
      <ProblemEditor {setup} />
    </Section>
    <div
      bind:this={controls}
      class={['run vstack gap-lg', { live: isRunning || (run && !run.isRecorded) }]}
    >
      <RunPanel {setup} />
    </div>
  {:else if failure}
    <FaultCard message="The example did not load ({failure}). Reload to try again." />
  {/if}
</Page>

<style>
  .ways {
    min-height: 1.875rem;
  }

  .run {
    scroll-margin: 0.5rem;
  }

  /* Room for the continuations, so that the page need not move again as they stream. */
  .live {
    min-height: calc(100dvh - 7rem);
  }
</style>
