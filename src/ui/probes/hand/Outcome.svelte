<script lang="ts">
  import { displayName } from '../../../models/catalogue.ts';
  import Note from '../../experiments/parts/Note.svelte';
  import Section from '../../experiments/parts/Section.svelte';
  import RecordedLabel from '../../recorded/RecordedLabel.svelte';
  import { draftOf } from '../../trace/stages.ts';
  import { desk } from './desk.svelte.ts';
  import type { HandRun } from './run.ts';
  import RunView from './RunView.svelte';
  import { isSameSetup, type Setup } from './setup.ts';

  let { run, setup }: { run: HandRun; setup: Setup } = $props();

  const model = $derived(run.trace.stages[0].model!);
  const ranOn = $derived(run.setup);
  const isStale = $derived(!isSameSetup(ranOn, setup));
  const hasOwnChain = $derived(draftOf(run.trace) !== undefined && run.continuations !== null);
</script>

<Section title="What the model made of it">
  {#snippet control()}
    {#if hasOwnChain}
      <button class="button small" onclick={() => desk.replace({ ...ranOn, chain: run.chain })}>
        Edit the model’s chain
      </button>
    {/if}
  {/snippet}
  {#if run.isRecorded}
    <RecordedLabel {model}>Press Run to try it on your own device.</RecordedLabel>
  {:else}
    <Note>{displayName(model.id)} at {model.precision}, on this device.</Note>
  {/if}
  {#if isStale}
    <p>The set-up has changed since this run. Press Run to see what the change does.</p>
  {/if}
  {#key run.trace.createdAt}<RunView {run} onChange={(next) => (desk.run = next)} />{/key}
</Section>

<style>
  p {
    margin: 0;
    color: var(--doubt);
    font-size: 0.8125rem;
    font-weight: 500;
  }
</style>
