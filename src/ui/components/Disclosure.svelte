<!-- @component The button that opens and closes a panel. -->
<script lang="ts">
  import ChevronRight from '@lucide/svelte/icons/chevron-right';

  interface Props {
    label: string;
    open: boolean;
    onToggle: () => void;
  }

  let { label, open, onToggle }: Props = $props();
</script>

<button type="button" class="button quiet small" aria-expanded={open} onclick={onToggle}>
  <ChevronRight size={13} />
  {label}
</button>

<style>
  button.button.small {
    gap: 0.2rem;
    padding: 0 0.5rem 0 0.3rem;
    font-size: 0.75rem;

    :global(svg) {
      transition: rotate 0.15s;
    }

    &[aria-expanded='true'] {
      color: var(--ink);

      :global(svg) {
        rotate: 90deg;
      }
    }
  }
</style>
