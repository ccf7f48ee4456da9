<!-- @component Asks before stored data goes for good, and offers to back it up first. -->
<script lang="ts">
  import type { Snippet } from 'svelte';
  import Modal from '../../components/Modal.svelte';
  import { backUp } from './back-up.ts';
  import { Job } from '../job.svelte.ts';
  import JobStatus from './JobStatus.svelte';

  interface Props {
    title: string;
    /** The label of the button that goes ahead. */
    action: string;
    onConfirm: () => void;
    onClose: () => void;
    children: Snippet;
  }

  let { title, action, onConfirm, onClose, children }: Props = $props();

  const backup = new Job();

  function confirm(): void {
    onConfirm();
    onClose();
  }
</script>

<Modal {title} shape="narrow" {onClose}>
  <div class="words">{@render children()}</div>
  <JobStatus job={backup} />
  <div class="button-row">
    <button class="button" onclick={() => backUp(backup)}>Back up first</button>
    <button class="button" onclick={onClose}>Cancel</button>
    <button class="button primary" disabled={backup.isWorking} onclick={confirm}>{action}</button>
  </div>
</Modal>

<style>
  .words {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    gap: 0.75rem;
    font-size: 0.875rem;
    overflow-wrap: anywhere;

    :global(p) {
      margin: 0;
    }
  }

  .button-row {
    --accent: var(--danger);
    justify-content: end;

    /* So that all three fit in one row on a phone. */
    button {
      padding-inline: 0.65rem;
    }

    :first-child {
      margin-right: auto;
    }
  }
</style>
