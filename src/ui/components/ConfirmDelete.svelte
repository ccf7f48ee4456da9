<script lang="ts">
  import type { Snippet } from 'svelte';
  import Modal from './Modal.svelte';

  interface Props {
    title: string;
    onClose: () => void;
    onDelete: () => void;
    /** What would be lost. */
    children: Snippet;
    /** Checkboxes for anything else that can be deleted with it. */
    options?: Snippet;
  }

  let { title, onClose, onDelete, children, options }: Props = $props();
</script>

<Modal {title} shape="narrow" {onClose}>
  <p class="break-words">{@render children()}</p>
  {@render options?.()}
  <div class="button-row">
    <button class="button" onclick={onClose}>Keep it</button>
    <button class="button primary" onclick={onDelete}>Delete</button>
  </div>
</Modal>

<style>
  .button-row {
    --accent: var(--danger);
    justify-content: end;
  }
</style>
