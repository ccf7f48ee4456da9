<script lang="ts">
  import { TINT_STEPS, tintClass } from './doubt.ts';
  import './tint.css';
</script>

<p>
  <span>Entropy</span>
  {#each TINT_STEPS as bits, index (bits)}
    <span class={['swatch', tintClass(index + 1, true)]}>{bits}+</span>
  {/each}
  <span>bits; fainter on mere wording</span>
</p>

<style>
  p {
    display: flex;
    flex-wrap: wrap;
    align-items: baseline;
    gap: 0.25rem;
    margin: 0;
    color: var(--ink-soft);
    font-size: 0.75rem;
  }

  .swatch {
    padding: 0 0.3rem;
    color: var(--ink);
    font-size: 0.6875rem;
  }
</style>
