<script lang="ts">
  import Play from '@lucide/svelte/icons/play';
  import Square from '@lucide/svelte/icons/square';
  import type { Reflection } from '../../../lab/probes/probe.ts';
  import { displayName } from '../../../engine/catalogue.ts';
  import { messageOf } from '../../../engine/fault.ts';
  import Note from '../../components/Note.svelte';
  import { generator } from '../../models/slots.svelte.ts';
  import SlotStatus from '../../models/SlotStatus.svelte';
  import { layout } from '../../shell/navigation.svelte.ts';
  import { checkSetup } from '../../../lab/probes/playground/run.ts';
  import { runner } from './runner.svelte.ts';
  import type { Setup } from '../../../lab/probes/playground/setup.ts';

  let { setup }: { setup: Setup } = $props();

  let refusal = $state.raw<{ setup: Setup; message: string }>();

  const isIdle = $derived(runner.status === 'idle');
  const { spec } = $derived(generator.state);
  const isAwaited = $derived(runner.status === 'waiting' && generator.blocksReplies);

  function start(reflection: Reflection): void {
    try {
      checkSetup(setup, reflection);
    } catch (error) {
      refusal = { setup, message: messageOf(error) };
      return;
    }
    refusal = undefined;
    void runner.start(setup, reflection);
  }
</script>

<div class="button-row">
  <!-- One button for both states, so that running keeps the focus. -->
  <button class="button primary" onclick={() => (isIdle ? start('situational') : runner.stop())}>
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

<style>
  .primary {
    min-width: 6rem;
  }

  [aria-disabled='true'] {
    opacity: 0.5;
    cursor: default;
  }
</style>
