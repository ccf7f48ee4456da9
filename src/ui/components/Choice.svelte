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

<label class="surface break-words">
  <input type="checkbox" aria-labelledby={id} aria-describedby="{id}-help" {...input} />
  <strong class="text-md" {id}>{label}</strong>
  <span class="muted text-sm" id="{id}-help">{@render children()}</span>
</label>

<style>
  label {
    display: grid;
    grid-template-columns: auto minmax(0, 1fr);
    align-content: start;
    gap: 0.1rem 0.55rem;
    padding: 0.65rem 0.8rem;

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

  span {
    grid-column: 2;
    line-height: 1.4;
  }
</style>
