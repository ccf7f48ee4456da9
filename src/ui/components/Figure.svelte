<!-- @component A number that opens the items behind it. -->
<script lang="ts">
  interface Props {
    text: string;
    interval?: string;
    onOpen: () => void;
  }

  let { text, interval, onOpen }: Props = $props();
</script>

<button class="bare-button numeric" aria-haspopup="dialog" title="Show the items" onclick={onOpen}>
  <span>{text}</span>
  {#if interval}<small>{interval}</small>{/if}
</button>

<style>
  button {
    display: inline-grid;
    min-width: 1.75rem;
    padding: 0.15rem 0.35rem;
    border-radius: var(--radius-small);
    text-align: inherit;
    white-space: nowrap;
    outline-offset: -2px;

    &:hover {
      background: var(--hover);
    }

    &:has(small) span {
      font-weight: 600;
    }
  }

  span {
    text-decoration: underline var(--line);
    text-underline-offset: 3px;
  }

  small {
    color: var(--ink-soft);
    font-size: 0.6875rem;
  }
</style>
