<script lang="ts">
  import X from '@lucide/svelte/icons/x';
  import { Dialog } from 'bits-ui';
  import type { Snippet } from 'svelte';
  import { isComposing } from '../keys.ts';
  import IconButton from './IconButton.svelte';

  interface Props {
    title: string;
    shape?: 'wide' | 'tall' | 'narrow' | 'drawer';
    /** The dialog stays until its owner removes it, so the owner may ask something first. */
    onClose: () => void;
    children: Snippet;
  }

  let { title, shape = 'wide', onClose, children }: Props = $props();
</script>

<Dialog.Root bind:open={() => true, () => onClose()}>
  <Dialog.Portal>
    <Dialog.Overlay>
      {#snippet child({ props })}<div {...props} class="overlay"></div>{/snippet}
    </Dialog.Overlay>
    <Dialog.Content onEscapeKeydown={(event) => isComposing(event) && event.preventDefault()}>
      {#snippet child({ props })}
        <div {...props} class={['modal', shape]} aria-label={title}>
          {#if shape === 'drawer'}
            {@render children()}
          {:else}
            <div class="heading hstack spread">
              <h2>{title}</h2>
              <IconButton icon={X} label="Close" large onclick={onClose} />
            </div>
            <div class="body vstack">{@render children()}</div>
          {/if}
        </div>
      {/snippet}
    </Dialog.Content>
  </Dialog.Portal>
</Dialog.Root>

<style>
  .overlay,
  .modal {
    position: fixed;
    z-index: 40;
    inset: 0;
  }

  .overlay {
    background: light-dark(rgb(31 30 28 / 0.35), rgb(0 0 0 / 0.6));
  }

  .modal {
    display: flex;
    flex-direction: column;
    width: min(36rem, 100vw - 1rem);
    height: fit-content;
    max-height: min(50rem, 100dvh - 2rem);
    margin: auto;
    border: 1px solid var(--line);
    border-radius: 14px;
    background: var(--page);
    box-shadow: var(--shadow);
    outline: none;
    animation: rise 0.14s ease-out;
  }

  .narrow {
    max-width: 26rem;
  }

  /* A fixed height keeps tabs from jumping as their content changes. */
  .tall {
    height: 46rem;
  }

  .drawer {
    width: min(19rem, 86vw);
    height: 100dvh;
    max-height: none;
    margin: 0;
    border: 0;
    border-radius: 0;
    animation-name: slide;
  }

  .heading {
    padding: 0.85rem 0.85rem 0.35rem 1.25rem;
  }

  h2 {
    font: 600 1.25rem var(--serif);
    overflow-wrap: anywhere;
  }

  .body {
    gap: 1.1rem;
    padding: 0.35rem 1.25rem 1.25rem;
    overflow-y: auto;
  }

  @keyframes rise {
    from {
      translate: 0 0.5rem;
    }
  }

  @keyframes slide {
    from {
      translate: -100% 0;
    }
  }
</style>
