<!-- @component The key to the tint on tokens. -->
<script lang="ts">
  import { SURPRISE_STEPS, TINT_STEPS, tintClass } from './doubt.ts';
  import './trace.css';

  let {
    ofSurprise = false,
    isLowerBound = false,
  }: { ofSurprise?: boolean; isLowerBound?: boolean } = $props();
</script>

<p class="hstack wrap baseline gap-xs caption">
  <span>{ofSurprise ? 'Surprise' : isLowerBound ? 'Entropy (a lower bound)' : 'Entropy'}</span>
  {#each ofSurprise ? SURPRISE_STEPS : TINT_STEPS as bits, index (bits)}
    <span class={['swatch', tintClass(index + 1, ofSurprise ? 'carries surprise' : 'carries')]}>
      {bits}+
    </span>
  {/each}
  <span>bits{ofSurprise ? '' : '; fainter on mere wording'}</span>
</p>

<style>
  p {
    margin: 0;
  }

  .swatch {
    padding: 0 0.3rem;
    color: var(--ink);
    font-size: 0.6875rem;
  }
</style>
