<script lang="ts">
  import type { HTMLTextareaAttributes } from 'svelte/elements';

  let { value = $bindable(), ...rest }: HTMLTextareaAttributes & { value: string } = $props();
  let field: HTMLTextAreaElement;
  let width = $state(0);

  export function focus(): void {
    field.focus();
  }

  $effect(() => {
    void [value, width];
    field.style.height = 'auto';
    field.style.height = `${field.scrollHeight}px`;
  });
</script>

<textarea bind:this={field} bind:value bind:offsetWidth={width} rows="1" dir="auto" {...rest}
></textarea>

<style>
  textarea {
    display: block;
    width: 100%;
    max-height: 40dvh;
    padding: 0;
    border: 0;
    background: none;
    /* Below 16px, iOS zooms in on the field. */
    font-size: 1rem;
    outline: none;
    resize: none;
  }
</style>
