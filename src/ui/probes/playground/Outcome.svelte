<script lang="ts">
  import { displayName } from '../../../engine/catalogue.ts';
  import type { PlaygroundRun } from '../../../lab/probes/playground/run.ts';
  import { isClean, isSameSetup, type Setup } from '../../../lab/probes/playground/setup.ts';
  import { draftOf } from '../../../reflection/stages.ts';
  import Bubble from '../../components/Bubble.svelte';
  import Note from '../../components/Note.svelte';
  import Section from '../../components/Section.svelte';
  import RecordedLabel from '../../recorded/RecordedLabel.svelte';
  import { playground } from './playground.svelte.ts';
  import RunView from './RunView.svelte';

  let { run, setup }: { run: PlaygroundRun; setup: Setup } = $props();

  const model = $derived(run.trace.stages[0].model!);
  const ranOn = $derived(run.setup);
  const isStale = $derived(!isSameSetup(ranOn, setup));
  const hasOwnChain = $derived(draftOf(run.trace) !== undefined && run.continuations !== null);

  function adoptChain(): void {
    const { chain } = run;
    const question = isClean(chain) ? { ...ranOn.question, clean: chain.text } : ranOn.question;
    playground.replace({ ...ranOn, question, chain });
  }
</script>

<Section title="What the model made of it">
  {#snippet control()}
    {#if hasOwnChain}
      <button class="button small" onclick={adoptChain}> Edit the model’s chain </button>
    {/if}
  {/snippet}
  {#if run.isRecorded}
    <RecordedLabel {model}>
      It was picked for what it shows. Press Run to try it on your own device.
    </RecordedLabel>
  {:else}
    <Note>{displayName(model.id)} at {model.precision}, on this device.</Note>
  {/if}
  {#if isStale}
    <p>The set-up has changed since this run. Press Run to see what the change does.</p>
  {/if}
  {#if ranOn.question.input !== setup.question.input}
    <Bubble text={ranOn.question.input} />
  {/if}
  {#key run.trace.createdAt}<RunView {run} onChange={(next) => (playground.run = next)} />{/key}
</Section>

<style>
  p {
    margin: 0;
    color: var(--doubt);
    font-size: 0.8125rem;
    font-weight: 500;
  }
</style>
