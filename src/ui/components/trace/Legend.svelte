<script lang="ts">
  import { SURPRISE_STEPS, surpriseClass, TINT_STEPS, tintClass } from './doubt.ts';
  import './tint.css';

  let { ofSurprise = false }: { ofSurprise?: boolean } = $props();
</script>

<p>
  <span>{ofSurprise ? 'Surprise' : 'Entropy'}</span>
  {#each ofSurprise ? SURPRISE_STEPS : TINT_STEPS as bits, index (bits)}
    <span class={['swatch', ofSurprise ? surpriseClass(index + 1) : tintClass(index + 1, true)]}>
      {bits}+
    </span>
  {/each}
  <span>bits{ofSurprise ? '' : '; fainter on mere wording'}</span>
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
