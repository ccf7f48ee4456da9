<script lang="ts">
  import type { Snippet } from 'svelte';
  import Note from './Note.svelte';

  interface Props {
    title: string;
    help?: string;
    /** A control to show beside the title. */
    control?: Snippet;
    children: Snippet;
  }

  let { title, help, control, children }: Props = $props();
  const id = $props.id();
</script>

<section class="vstack" aria-labelledby={id}>
  <div class="heading hstack wrap">
    <div>
      <h2 {id}>{title}</h2>
      {#if help}<Note>{help}</Note>{/if}
    </div>
    {@render control?.()}
  </div>
  {@render children()}
</section>

<style>
  section {
    gap: 0.85rem;
    padding-top: 1.1rem;
    border-top: 1px solid var(--line);
  }

  .heading {
    gap: 0.5rem 1rem;

    > div {
      flex: 1 1 16rem;
    }
  }

  h2 {
    margin: 0 0 0.1rem;
    font: 600 1.1875rem var(--serif);
  }
</style>
