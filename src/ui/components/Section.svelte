<script lang="ts">
  import type { Snippet } from 'svelte';
  import Note from './Note.svelte';

  interface Props {
    title: string;
    help?: string;
    /** Stands beside the title. */
    control?: Snippet;
    children: Snippet;
  }

  let { title, help, control, children }: Props = $props();
  const id = $props.id();
</script>

<section aria-labelledby={id}>
  <div class="heading">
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
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    align-content: start;
    gap: 0.85rem;
    padding-top: 1.1rem;
    border-top: 1px solid var(--line);
  }

  .heading {
    display: flex;
    flex-wrap: wrap;
    align-items: center;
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
