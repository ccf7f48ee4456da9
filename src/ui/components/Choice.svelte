<!-- @component A radio button or checkbox as a card. -->
<script lang="ts">
  import type { Snippet } from 'svelte';
  import type { HTMLInputAttributes } from 'svelte/elements';

  interface Props extends HTMLInputAttributes {
    label: string;
    children: Snippet;
  }

  let { label, children, ...input }: Props = $props();
  const id = $props.id();
</script>

<label>
  <input type="checkbox" aria-labelledby={id} aria-describedby="{id}-help" {...input} />
  <strong {id}>{label}</strong>
  <span id="{id}-help">{@render children()}</span>
</label>

<style>
  label {
    display: grid;
    grid-template-columns: auto minmax(0, 1fr);
    align-content: start;
    gap: 0.1rem 0.55rem;
    padding: 0.65rem 0.8rem;
    border: 1px solid var(--line);
    border-radius: var(--radius);
    background: var(--card);
    overflow-wrap: anywhere;

    &:has(:enabled) {
      cursor: pointer;

      &:hover {
        border-color: var(--line-strong);
      }

      &:has(:checked) {
        border-color: var(--accent);
      }
    }
  }

  input {
    align-self: center;
    margin: 0;
  }

  strong {
    font-size: 0.875rem;
    font-weight: 600;
  }

  span {
    grid-column: 2;
    color: var(--ink-soft);
    font-size: 0.8125rem;
    line-height: 1.4;
  }
</style>
