<!-- @component One row of the settings: a label and its help, beside or above a control. -->
<script lang="ts">
  import type { Snippet } from 'svelte';

  interface Props {
    label: string;
    help?: string;
    /** Puts a wide control under its label. */
    stacked?: boolean;
    /** The control, which needs its own `aria-label`. */
    children: Snippet;
  }

  let { label, help, stacked = false, children }: Props = $props();
</script>

<div class={['field hstack spread gap-lg text-md', { stacked }]}>
  <div>
    {label}
    {#if help}<small class="caption">{help}</small>{/if}
  </div>
  {@render children()}
</div>

<style>
  .field {
    font-weight: 500;

    > :global([type='checkbox']) {
      flex: none;
      width: 1.25rem;
      height: 1.25rem;
    }

    > :global(textarea) {
      font-weight: 400;
      resize: vertical;
    }
  }

  .stacked {
    flex-direction: column;
    align-items: stretch;
    gap: 0.35rem;
  }

  small {
    display: block;
  }
</style>
