<script lang="ts">
  import { passageOpener } from '../components/markdown/marks.ts';

  let { passage }: { passage: number } = $props();

  const open = passageOpener();
</script>

<button type="button" aria-label="Source {passage + 1}" onclick={() => open(passage)}>
  {passage + 1}
</button>

<style>
  button {
    position: relative;
    top: -0.25em;
    min-width: 1.1rem;
    margin-inline: 0.2rem 0.05rem;
    padding: 0 0.25rem;
    border: 0;
    border-radius: 4px;
    background: color-mix(in srgb, var(--revision) 12%, transparent);
    color: var(--revision);
    font: 600 0.6875rem/1.1rem var(--sans);
    cursor: pointer;
    user-select: none;

    /* Room for a finger, which does not move the text. */
    &::after {
      content: '';
      position: absolute;
      inset: -0.4rem -0.2rem;
    }

    &:hover {
      background: color-mix(in srgb, var(--revision) 24%, transparent);
    }
  }
</style>
