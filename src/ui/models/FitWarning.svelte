<!-- @component Explains, before any download, why the chosen model does not fit, and offers one that does. -->
<script lang="ts">
  import { displayName } from '../../engine/catalogue.ts';
  import Modal from '../components/Modal.svelte';
  import type { Chooser, PendingChoice } from './chooser.svelte.ts';
  import { describePair } from '../../store/models/offers.ts';

  let { chooser, pending }: { chooser: Chooser; pending: PendingChoice } = $props();

  const { slot, spec, obstacle, instead } = $derived(pending);
  const verdict = $derived(obstacle.isBlocking ? 'cannot run here' : 'is not advised here');
  const close = (): void => void (chooser.pending = null);
</script>

<Modal title="{displayName(spec.id)} {verdict}" onClose={close}>
  <p>{obstacle.reason} Nothing has been downloaded.</p>
  {#if instead}<p>This would fit: <strong>{describePair(instead)}</strong>.</p>{/if}
  <div class="button-row">
    <button class="button quiet" onclick={close}>Go back</button>
    {#if !obstacle.isBlocking}
      <button class="button" onclick={() => chooser.load(slot, spec)}>Load it anyway</button>
    {/if}
    {#if instead}
      <button class="button primary" onclick={() => chooser.loadPair(instead)}>
        Use what fits
      </button>
    {/if}
  </div>
</Modal>

<style>
  p {
    margin: 0;
    overflow-wrap: anywhere;
  }

  .button-row {
    justify-content: end;
  }
</style>
