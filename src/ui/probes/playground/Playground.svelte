<!-- @component One problem, its chain of thought and its triggers, all open to editing. -->
<script lang="ts">
  import ArrowDown from '@lucide/svelte/icons/arrow-down';
  import Undo from '@lucide/svelte/icons/undo-2';
  import { messageOf } from '../../../engine/fault.ts';
  import { isEdited, originalOf, withProblem } from '../../../lab/probes/playground/problems.ts';
  import { isSameSetup } from '../../../lab/probes/playground/setup.ts';
  import FaultCard from '../../components/FaultCard.svelte';
  import Fields from '../../components/Fields.svelte';
  import Page from '../../components/Page.svelte';
  import Section from '../../components/Section.svelte';
  import LessonLinks from '../../lessons/LessonLinks.svelte';
  import { loadProbeRecordings } from '../../recorded/load.ts';
  import ShareButton from '../classroom/ShareButton.svelte';
  import ChainFields from './ChainFields.svelte';
  import MistakePicker from './MistakePicker.svelte';
  import Outcome from './Outcome.svelte';
  import { playground } from './playground.svelte.ts';
  import ProblemPicker from './ProblemPicker.svelte';
  import QuestionFields from './QuestionFields.svelte';
  import RunControls from './RunControls.svelte';
  import { runner } from './runner.svelte.ts';
  import TriggerFields from './TriggerFields.svelte';

  const { setup, setAside, run } = $derived(playground);
  const isRunning = $derived(runner.status === 'running');
  let controls = $state<HTMLElement>();
  let failure = $state('');

  /** A first visit opens on a recording, and a set-up that has one shows it until it is run. */
  async function showRecording(): Promise<void> {
    const { runs } = await loadProbeRecordings();
    const shown = (playground.setup ??= runs.wait.setup);
    if (runner.status === 'running') return;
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
  <div class="stack">
    <p>
      Plant a chain of thought, add a few words such as “Wait,” and see whether the model finds its
      way back. You can edit all of it.
    </p>
    <div class="ways">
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
      <ProblemPicker {setup} />
      <Fields minWidth="21rem">
        <div class="stack"><QuestionFields {setup} /></div>
        <div class="stack"><MistakePicker {setup} /><ChainFields {setup} /></div>
      </Fields>
      <TriggerFields {setup} />
    </Section>
    <div
      bind:this={controls}
      class={['stack', 'run', { live: isRunning || (run && !run.isRecorded) }]}
    >
      <RunControls {setup} />
      {#if run}<Outcome {run} {setup} />{/if}
    </div>
  {:else if failure}
    <FaultCard message="The example did not load ({failure}). Reload to try again." />
  {/if}
</Page>

<style>
  .stack {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    align-content: start;
    gap: 0.6rem;
  }

  .ways {
    display: flex;
    flex-wrap: wrap;
    align-items: center;
    justify-content: space-between;
    gap: 0.5rem;
    min-height: 1.875rem;
  }

  .run {
    gap: 1rem;
    scroll-margin: 0.5rem;
  }

  /* Room for the continuations, so that the page need not move again as they stream. */
  .live {
    min-height: calc(100dvh - 7rem);
  }

  p {
    margin: 0;
    color: var(--ink-soft);
  }
</style>
