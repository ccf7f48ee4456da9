<!-- @component The playground's Run button, and the newest run below it. -->
<script lang="ts">
  import Play from '@lucide/svelte/icons/play';
  import Square from '@lucide/svelte/icons/square';
  import { displayName } from '../../../engine/catalogue.ts';
  import { messageOf } from '../../../engine/fault.ts';
  import { checkSetup, type PlaygroundRun } from '../../../lab/probes/playground/run.ts';
  import { isClean, isSameSetup, type Setup } from '../../../lab/probes/playground/setup.ts';
  import type { Reflection } from '../../../lab/probes/probe.ts';
  import { draftOf } from '../../../reflection/stages.ts';
  import Bubble from '../../components/Bubble.svelte';
  import Note from '../../components/Note.svelte';
  import Section from '../../components/Section.svelte';
  import { generator } from '../../models/slots.svelte.ts';
  import SlotStatus from '../../models/SlotStatus.svelte';
  import RecordedLabel from '../../recorded/RecordedLabel.svelte';
  import { layout } from '../../shell/navigation.svelte.ts';
  import { playground } from './playground.svelte.ts';
  import RunView from './RunView.svelte';

  let { setup }: { setup: Setup } = $props();

  let refusal = $state.raw<{ setup: Setup; message: string }>();

  const { run } = $derived(playground);
  const isIdle = $derived(playground.status === 'idle');
  const { spec } = $derived(generator.state);
  const isAwaited = $derived(playground.status === 'waiting' && generator.blocksReplies);

  function start(reflection: Reflection): void {
    try {
      checkSetup(setup, reflection);
    } catch (error) {
      refusal = { setup, message: messageOf(error) };
      return;
    }
    refusal = undefined;
    void playground.start(setup, reflection);
  }

  function adoptChain({ chain, setup: ranOn }: PlaygroundRun): void {
    const question = isClean(chain) ? { ...ranOn.question, clean: chain.text } : ranOn.question;
    playground.replace({ ...ranOn, question, chain });
  }
</script>

<div class="button-row">
  <!-- One button for both states, so that running keeps the focus. -->
  <button
    class="button primary"
    onclick={() => (isIdle ? start('situational') : playground.stop())}
  >
    {#if isIdle}<Play size={15} /> Run{:else}<Square size={13} /> Stop{/if}
  </button>
  <button class="button" aria-disabled={!isIdle} onclick={() => isIdle && start('self')}>
    Let the model try it itself
  </button>
  <button class="button quiet" aria-haspopup="dialog" onclick={() => (layout.dialog = 'models')}>
    {spec ? `On ${displayName(spec.id)}; change` : 'Pick a model to run it on'}
  </button>
</div>
{#if refusal?.setup === setup}<Note mistake>{refusal.message}</Note>{/if}
{#if isAwaited}<Note>The run starts as soon as a model is ready.</Note>{/if}
{#if isAwaited || (spec && generator.needsAttention)}<SlotStatus target={generator} />{/if}

{#if run}
  {const model = $derived(run.trace.stages[0].model!)}
  <Section title="What the model made of it">
    {#snippet control()}
      {#if draftOf(run.trace) && run.continuations}
        <button class="button small" onclick={() => adoptChain(run)}>Edit the model’s chain</button>
      {/if}
    {/snippet}
    {#if run.isRecorded}
      <RecordedLabel {model}>
        It was picked for what it shows. Press Run to try it on your own device.
      </RecordedLabel>
    {:else}
      <Note>{displayName(model.id)} at {model.precision}, on this device.</Note>
    {/if}
    {#if !isSameSetup(run.setup, setup)}
      <p class="text-sm">
        The set-up has changed since this run. Press Run to see what the change does.
      </p>
    {/if}
    {#if run.setup.question.input !== setup.question.input}
      <Bubble text={run.setup.question.input} />
    {/if}
    {#key run.trace.createdAt}<RunView {run} onChange={(next) => (playground.run = next)} />{/key}
  </Section>
{/if}

<style>
  .primary {
    min-width: 6rem;
  }

  [aria-disabled='true'] {
    opacity: 0.5;
    cursor: default;
  }

  p {
    color: var(--doubt);
    font-weight: 500;
  }
</style>
